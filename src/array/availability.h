/* Which side holds each byte of a storage. Pure bookkeeping: it knows no memory and no lock.
 *
 * The bytes fall into runs of one state, and neighbouring runs always differ. The boundaries
 * between them are kept in a treap, so each call takes logarithmic time, and a storage in one state
 * has no nodes at all. */
#ifndef ARRAY_AVAILABILITY_H
#define ARRAY_AVAILABILITY_H

#include <mirrored/types.h>

#include "base/numbers.h"

/* MIRRORED_HOST and MIRRORED_DEVICE for each side whose memory has the values, and STATE_ZERO if
 * they are known to be zeros. Never 0. */
typedef unsigned State;
enum { STATE_BOTH = MIRRORED_HOST | MIRRORED_DEVICE, STATE_ZERO = 4 };

/* The bytes from `at` to the next boundary have this state. The tree is ordered by `at`, and is a
 * heap by its hash, which keeps it balanced. */
typedef struct Boundary {
  struct Boundary *left, *right;
  size_t at;
  State state;
} Boundary;

typedef struct Slab Slab;

typedef struct {
  size_t bytes;
  State first; /* up to the first boundary */
  Boundary *root;
  Slab *slabs; /* where the nodes are, the newest first */
  Boundary *spares;
  size_t spare_count, spares_wanted;
} Availability;

typedef struct {
  Range range;
  State state;
} Run;

void availability_init(Availability *availability, size_t bytes, State state);
void availability_free(Availability *availability);

Run availability_search(const Availability *availability, Range range);

/* The longest run that starts range, which is not empty. */
static inline Run availability_run(const Availability *availability, Range range) {
  return availability->root ? availability_search(availability, range)
                            : (Run){range, availability->first};
}

/* The sides on which all of range can be read with no copy. */
State availability_sides(const Availability *availability, Range range);

/* Makes sure that so many calls of availability_set need no memory. False if there is none. */
bool availability_reserve(Availability *availability, size_t calls);

/* Must have been reserved, unless range is all of the bytes. */
void availability_set(Availability *availability, Range range, State state);

#endif
