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
  setenv("OPENBLAS_NUM_THREADS", "1", 1); /* each rank has one core */
  setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 0);
  setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 0);
  setenv("OMPI_MCA_hwloc_base_use_hwthreads_as_cpus", "1", 0);
  setenv("OMPI_MCA_pml", "ob1", 0); /* these three keep Open MPI off the network */
  setenv("OMPI_MCA_btl", "^tcp,openib,ofi,uct", 0);
  setenv("OMPI_MCA_oob_tcp_if_include", "lo", 0);

  Ranks *ranks = allocate(1, sizeof *ranks);
  ranks->base = (Vectors){apply, close_ranks};
  Label number = label("%d", rank_count);
  ranks->mpiexec = child_start((const char *[]){MPIEXEC, "-n", number.text, PETSC_RANKS, NULL});
  if (child_read_number(&ranks->mpiexec) != rank_count)
    fail("PETSc did not start on %d ranks", rank_count);
  return &ranks->base;
}
