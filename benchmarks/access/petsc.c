#include "harness/harness.h"
#include "peers.h"

#ifdef HAVE_PETSC
#include <petscvec.h>
#include <stdlib.h>

static double run(void *state) {
  Vec vector = state;
  size_t ones = 0;
  double start = now();
  for (int i = 0; i < PAIRS; i++) {
    const PetscScalar *values;
    CHECK_PEER(VecGetArrayRead(vector, &values));
    ones += values[0] == 1;
    CHECK_PEER(VecRestoreArrayRead(vector, &values));
  }
  double seconds = now() - start;
  if (ones != PAIRS) fail("PETSc read a wrong value");
  return seconds / PAIRS;
}
#endif

Side petsc_open(void) {
  Side side = {.name = "PETSc"};
#ifdef HAVE_PETSC
  /* One process needs neither Open MPI's daemon nor a network. */
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  Vec vector;
  CHECK_PEER(PetscInitializeNoArguments());
  CHECK_PEER(VecCreateSeq(PETSC_COMM_SELF, LENGTH, &vector));
  CHECK_PEER(VecSet(vector, 1));
  side.run = run;
  side.state = vector;
#endif
  return side;
}

void petsc_close(const Side *side) {
  if (!side->run) return;
#ifdef HAVE_PETSC
  Vec vector = side->state;
  CHECK_PEER(VecDestroy(&vector));
  CHECK_PEER(PetscFinalize());
#endif
}
