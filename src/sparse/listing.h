/* A matrix's entries as a product visits them: line by line, where a line is a row, or a column for
 * the transpose. One worker sums each line, so a product needs no atomics. */
#ifndef SPARSE_LISTING_H
#define SPARSE_LISTING_H

#include "array/array.h"
#include "sparse/csr.h"

/* A checked structure, and how to make arrays from it. */
typedef struct {
  Csr csr;
  const MirroredArray *starts, *indices; /* where that is from */
  bool is_wide;                          /* an Index has 64 bits, not 32 */
} Origin;

/* Zeros, of the width of an Index, for the caller to free. */
MirroredStatus origin_new_indices(const Origin *origin, size_t count, Integers *indices);

/* Makes an array of them, and frees them even if it fails. */
MirroredStatus origin_keep_indices(const Origin *origin, size_t count, Integers indices,
                                   MirroredArray **array);

/* Some turns of a listing, which one launch takes. */
typedef struct {
  size_t first, count, entries;
  MirroredArray *chunks; /* for a CPU: the first turn of each, and then the end */
} Turns;

enum { PASS_INTERIOR, PASS_GHOSTS, PASSES };

/* Its arrays are of Indices. Line i has the entries from starts[i] up to starts[i + 1]. */
typedef struct {
  MirroredArray *starts, *indices;
  MirroredArray *places; /* of each entry among the values; NULL if they are in that order */
  MirroredArray *order;  /* the line of each turn; NULL if they are in that order */
  Turns passes[PASSES];
} Listing;

/* These two start from a listing of zeros. If they fail, it is to be cleared. The second pass has
 * the rows that name a ghost, or the ghost columns. */
MirroredStatus listing_by_rows(const Origin *origin, Listing *listing);
MirroredStatus listing_by_columns(const Origin *origin, Listing *listing);

void listing_clear(Listing *listing);

/* How many chunks a CPU should make of so much work, counted in lines and entries. */
size_t listing_count_chunks(size_t work);

#endif
