/* The program that mpiexec starts for PETSc's side. For each digit on standard input, it does that
 * Operation and prints the result and the seconds. */
#include <petscvec.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/harness.h"
#include "harness/turns.h"
#include "vectors.h"

static double apply(Operation operation, Vec x, Vec y, double *result) {
  PetscScalar *values; /* PETSc forgets its cached norm when the vector may have been written */
  CHECK_PEER(VecGetArray(x, &values));
  CHECK_PEER(VecRestoreArray(x, &values));
  CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
  double start = now();
  switch (operation) {
  case DOT: CHECK_PEER(VecDot(x, y, result)); break;
  case NRM2: CHECK_PEER(VecNorm(x, NORM_2, result)); break;
  case AXPY: CHECK_PEER(VecAXPY(y, ALPHA, x)); break;
  }
  CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
  return now() - start;
}

int main(void) {
  int rank, ranks;
  CHECK_PEER(PetscInitializeNoArguments());
  CHECK_PEER(MPI_Comm_rank(MPI_COMM_WORLD, &rank));
  CHECK_PEER(MPI_Comm_size(MPI_COMM_WORLD, &ranks));
  size_t first = LENGTH * rank / ranks;
  size_t count = LENGTH * (rank + 1) / ranks - first;
  double *x_values = initial_x(first, count), *y_values = initial_y(first, count);
  Vec x, y;
  CHECK_PEER(
      VecCreateMPIWithArray(MPI_COMM_WORLD, 1, (PetscInt)count, (PetscInt)LENGTH, x_values, &x));
  CHECK_PEER(
      VecCreateMPIWithArray(MPI_COMM_WORLD, 1, (PetscInt)count, (PetscInt)LENGTH, y_values, &y));

  Turns turns = turns_begin();
  for (int request; (request = turns_next(&turns)) != EOF;) {
    double result = 0;
    double seconds = apply((Operation)(request - '0'), x, y, &result);
    if (rank == 0) printf("%.17g\n%.9f\n", result, seconds);
  }

  turns_end(&turns);
  CHECK_PEER(VecDestroy(&x));
  CHECK_PEER(VecDestroy(&y));
  free(x_values);
  free(y_values);
  CHECK_PEER(PetscFinalize());
}
