/* Which rows of a distributed set cross to which ranks: all of its halo, or a part of it. */
#ifndef MESH_PATTERN_H
#define MESH_PATTERN_H

#include "array/array.h"
#include "mesh/transport.h"

/* The rows of a packed buffer, neighbour by neighbour. */
typedef struct {
  size_t count;
  size_t *starts, *rows;
  bool is_in_order;     /* the rows are 0, 1, 2 and so on */
  MirroredArray *table; /* the rows for a device's kernel; NULL until pattern_make_tables */
} RowList;

typedef struct {
  uint64_t id;
  size_t neighbours;
  int *ranks;
  RowList shared, ghosts; /* counted from the first owned row, and from the first ghost */
  /* With the tables: for each place in `shared`, twice the next place with the same row (or 0),
   * plus 1 if it is the first with that row. */
  MirroredArray *links;
} Pattern;

MirroredStatus pattern_create(const HaloLists *lists, Pattern **pattern);

/* NULL is fine. */
void pattern_destroy(Pattern *pattern);

/* Does nothing if it has them. owned is the set's size. */
MirroredStatus pattern_make_tables(Pattern *pattern, MirroredContext *context, size_t owned);

/* For packed buffers that go from owners to ghosts, or the other way. */
Parcel pattern_parcel(const Pattern *pattern, bool to_ghosts, size_t row_bytes, const void *sent,
                      void *received);

/* Collective. is_written says which local rows this rank writes; it may be NULL if status, this
 * rank's so far, is a failure. Gives the part of the pattern that carries each row that only others
 * write to its owner, from the first rank that writes it, and marks those rows in is_written. */
MirroredStatus pattern_elect_writers(const Pattern *pattern, Transport *transport,
                                     MirroredStatus status, size_t owned, bool *is_written,
                                     Pattern **elected);

#endif
