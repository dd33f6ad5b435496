/* Combining values over all the ranks of a set, on the host and in one collective. */
#ifndef MESH_REDUCTION_H
#define MESH_REDUCTION_H

#include "mesh/set.h"

typedef struct {
  MirroredType type;
  MirroredAccess access; /* INC, MIN or MAX */
  const char *name;
  Span mine;       /* this rank's values; with no storage, the identity */
  Span result;     /* may be the same */
  bool is_located; /* the next term, a MIN, has the place of each value */
} Term;

/* Whether the set's reductions have anybody to talk to. */
static inline bool set_has_other_ranks(const MirroredSet *set) {
  return set->transport && set->transport->size > 1;
}

/* Collective. Each result becomes the combination of every rank's values or, if `accumulates`, is
 * combined with that. status is this rank's so far: a failure on one is a failure on all. */
MirroredStatus reduction_run(const MirroredSet *set, const Term *terms, size_t count,
                             bool accumulates, MirroredStatus status);

#endif
