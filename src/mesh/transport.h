/* How a distributed set reaches the other ranks. libmirrored-mpi supplies it, through the functions
 * at the end, which are tied to one version of the library. One thread uses it at a time. */
#ifndef MESH_TRANSPORT_H
#define MESH_TRANSPORT_H

#include <mirrored/mesh.h>

/* One Dat's share of an exchange. Neighbour n is sent rows send_starts[n] up to send_starts[n + 1]
 * of `sent`, and likewise fills `received`. Equal parcels, byte for byte, mean the same. */
typedef struct {
  uint64_t id; /* of the lists, which are never changed */
  size_t neighbours;
  const int *ranks; /* ascending */
  const size_t *send_starts, *receive_starts;
  size_t row_bytes;
  const char *sent;
  char *received;
} Parcel;

/* Words for, or from, any of the ranks: rank r's are from starts[r] up to starts[r + 1]. */
typedef struct {
  size_t *starts, *words;
} Mail;

typedef struct Transport Transport;
typedef struct Channel Channel;

/* Makes *into the combination of itself and *later, which comes from later ranks. */
typedef void (*Combiner)(const void *user, void *into, const void *later);

/* It outlives every set. All its functions but the first are collective. */
struct Transport {
  int rank, size;
  /* Takes the memory that starting these parcels needs. */
  MirroredStatus (*reserve)(Transport *transport, const Parcel *parcels, size_t count);
  /* Starts one message to and from each neighbour. Ranks start their exchanges in one order. */
  MirroredStatus (*start)(Transport *transport, const Parcel *parcels, size_t count,
                          Channel **channel);
  MirroredStatus (*finish)(Transport *transport, Channel *channel);
  /* Each word becomes the bitwise or of every rank's. */
  MirroredStatus (*unite)(Transport *transport, uint64_t *words, size_t count);
  /* Every rank gets the same combination of the ranks' data; if in_order, folded from rank 0 up.
   * data and scratch have that many bytes, and are aligned for any type. */
  MirroredStatus (*combine)(Transport *transport, void *data, void *scratch, size_t bytes,
                            Combiner combiner, const void *user, bool in_order);
  /* For setting up, since every rank hears from every other. It fails on all if it does on one, or
   * if status, this rank's so far, is a failure. The caller frees both lists of *received, which
   * start as NULL, in any case. */
  MirroredStatus (*deliver)(Transport *transport, MirroredStatus status, const Mail *sent,
                            Mail *received);
};

/* The rows that a rank exchanges. Each list has neighbours + 1 starts. */
typedef struct {
  size_t neighbours;
  const int *ranks; /* ascending */
  const size_t *shared_starts, *ghost_starts;
  const size_t *shared_rows; /* owned rows that are ghosts of that neighbour */
  const size_t *ghost_rows;  /* counted from the first ghost; each of them once */
} HaloLists;

/* Collective: fails on every rank if it does on one. The lists are valid, and are copied. */
MIRRORED_API MirroredStatus mirrored_private_set_create(MirroredContext *context,
                                                        Transport *transport, size_t owned,
                                                        const HaloLists *lists, MirroredSet **set);

/* Collective: OK if every rank's status is. If not, a rank that was well gets the status and the
 * message of the first that was not. */
MIRRORED_API MirroredStatus mirrored_private_agree(Transport *transport, MirroredStatus status);

/* Sets this thread's message, and returns status. */
MIRRORED_API MirroredStatus mirrored_private_fail(MirroredStatus status, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
