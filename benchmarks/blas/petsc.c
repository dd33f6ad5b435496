/* PETSc takes its turns in processes of its own: see petsc_ranks.c. */
#include <stdlib.h>

#include "harness/child.h"
#include "harness/harness.h"
#include "vectors.h"

typedef struct {
  Vectors base;
  Child mpiexec;
} Ranks;

static double apply(Vectors *vectors, Operation operation, double *result) {
  const Child *mpiexec = &((Ranks *)vectors)->mpiexec;
  fputc('0' + (int)operation, mpiexec->input);
  fflush(mpiexec->input);
  *result = child_read_number(mpiexec);
  return child_read_number(mpiexec);
}

static void close_ranks(Vectors *vectors) {
  child_finish(&((Ranks *)vectors)->mpiexec);
  free(vectors);
}

Vectors *open_petsc(int rank_count) {
  Ranks *ranks = allocate(1, sizeof *ranks);
  ranks->base = (Vectors){apply, close_ranks};
  ranks->mpiexec = child_start_ranks(MPIEXEC, PETSC_RANKS, rank_count);
  return &ranks->base;
}
