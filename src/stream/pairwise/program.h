/* Writes and compiles the pairwise kernels. */
#ifndef STREAM_PAIRWISE_PROGRAM_H
#define STREAM_PAIRWISE_PROGRAM_H

#include "stream/pairwise/plan.h"

/* run sums, and finish joins partial sums. A user's formula with large local variables may make the
 * design's group smaller. */
MirroredStatus program_for_sums(Executor *executor, const PairProblem *problem, Design *design,
                                Kernels *kernels);

/* run packs points into a panel, and finish finds their centre. */
MirroredStatus program_for_packing(Executor *executor, MirroredType type, Kernels *kernels);

static inline size_t packing_group_size(const Executor *executor) {
  return size_min(executor->group_size, STRIP);
}

#endif
