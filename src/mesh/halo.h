/* The state of one array's halo, which all the Dats that wrap it on one set share. */
#ifndef MESH_HALO_H
#define MESH_HALO_H

#include "array/ghosts.h"
#include "mesh/dat.h"
#include "mesh/route.h"

struct Halo {
  Ghosts ghosts;     /* first, since the storage's list is of these */
  size_t references; /* under the storage's lock */
  const MirroredSet *set;
  Span local;

  /* The rest changes only in collective calls. */
  Depot depot;
  char *packed; /* host_update.c's rows to send, and then those that cannot land in place */
  MirroredAccess assembly; /* READ outside an assembly */

  /* An exchange that has begun; see exchange.h. */
  bool is_exchanging;
  MirroredAccess access;
  uint64_t writes_at_start;
  Channel *channel; /* between a begin and an end of the application's, until the rows arrive */
};

/* Finds or makes the halo of a new Dat on a distributed set. A new one is stale. */
MirroredStatus halo_attach(MirroredDat *dat);

/* The last Dat to go waits for an exchange that has begun. */
void halo_detach(MirroredDat *dat);

static inline Span halo_ghost_span(const Halo *halo) {
  return (Span){halo->local.storage, halo->ghosts.range};
}

/* These take the storage's lock. */

Ghosts halo_state(const Halo *halo);
void halo_set_state(Halo *halo, bool is_fresh, bool is_kept);
void halo_mark(Halo *halo, bool is_fresh); /* ghosts that were kept stay so, unless fresh */

/* Whether ghosts that are fresh now keep their values if a write makes them stale. */
void halo_keep_if_fresh(Halo *halo, bool is_kept);

/* While it is pinned, stale ghosts keep their values. */
void halo_pin(Halo *halo);
void halo_unpin(Halo *halo);

/* What a collective call is about to do with some Dats. */
typedef struct {
  const MirroredSet *set;
  size_t count;
  MirroredDat *dats[DERIVED_MAX_MAPS];
  MirroredAccess accesses[DERIVED_MAX_MAPS];
  uint64_t shape;      /* of all else that the ranks must have in common */
  bool is_new;         /* this rank has just set up for it; afterwards, whether any rank has */
  uint64_t stale;      /* afterwards, bit i: READ Dat i needs an exchange */
  bool forbids_copies; /* afterwards; the caller must then share any refusal before it acts */
} Intent;

/* Sets up each Dat at its first use, and decides which are stale. The ranks vote only if something
 * is new, a Dat allows uneven writes, the check is on or copies are forbidden, and then a failure
 * on one, `status` included, is a failure on all. */
MirroredStatus halo_consult(Intent *intent, MirroredStatus status);

#endif
