/* The program that mpiexec starts for PETSc's side. It prints its number of ranks when ready. Then,
 * for each digit on standard input, it does that Operation and prints the result and the seconds.
 */
#include <petscvec.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/harness.h"
#include "vectors.h"

/* Ranks that wait inside MPI spin, and would slow the other sides' turns. They sleep on this
 * semaphore instead, in rank 0's part of a shared window. */
static sem_t *share_semaphore(int rank, MPI_Win *window) {
  sem_t *semaphore;
  MPI_Aint bytes = rank == 0 ? sizeof *semaphore : 0;
  int unit;
  CHECK_PEER(MPI_Win_allocate_shared(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &semaphore, window));
  CHECK_PEER(MPI_Win_shared_query(*window, 0, &bytes, &unit, &semaphore));
  if (rank == 0) CHECK_PEER(sem_init(semaphore, 1, 0));
  CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
  return semaphore;
}

static int next_request(int rank, int ranks, sem_t *semaphore) {
  int request = EOF;
  if (rank == 0) {
    request = getchar();
    for (int other = 1; other < ranks; other++) CHECK_PEER(sem_post(semaphore));
  } else {
    while (sem_wait(semaphore) != 0) continue;
  }
  CHECK_PEER(MPI_Bcast(&request, 1, MPI_INT, 0, MPI_COMM_WORLD));
  return request;
}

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
  size_t first = (size_t)LENGTH * rank / ranks;
  size_t count = (size_t)LENGTH * (rank + 1) / ranks - first;
  double *x_values = initial_x(first, count), *y_values = initial_y(first, count);
  Vec x, y;
  CHECK_PEER(VecCreateMPIWithArray(MPI_COMM_WORLD, 1, (PetscInt)count, LENGTH, x_values, &x));
  CHECK_PEER(VecCreateMPIWithArray(MPI_COMM_WORLD, 1, (PetscInt)count, LENGTH, y_values, &y));
  MPI_Win window;
  sem_t *semaphore = share_semaphore(rank, &window);

  setvbuf(stdout, NULL, _IOLBF, 0);
  if (rank == 0) printf("%d\n", ranks);
  for (int request; (request = next_request(rank, ranks, semaphore)) != EOF;) {
    double result = 0;
    double seconds = apply((Operation)(request - '0'), x, y, &result);
    if (rank == 0) printf("%.17g\n%.9f\n", result, seconds);
  }

  CHECK_PEER(MPI_Win_free(&window));
  CHECK_PEER(VecDestroy(&x));
  CHECK_PEER(VecDestroy(&y));
  free(x_values);
  free(y_values);
  CHECK_PEER(PetscFinalize());
}
