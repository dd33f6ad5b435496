/* The program that mpiexec starts for PETSc's own Vec and Mat. For each character on standard
 * input, it solves and prints the residual norm and the seconds. */
#include <stdio.h>

#include "harness/harness.h"
#include "harness/turns.h"
#include "solver.h"

int main(void) {
  CHECK_PEER(PetscInitializeNoArguments());
  Mat mat = assemble_diffusion();
  Solver solver = solver_create(mat);

  Turns turns = turns_begin();
  while (turns_next(&turns) != EOF) {
    CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
    double start = now();
    double residual = solver_run(&solver, ITERATIONS);
    CHECK_PEER(MPI_Barrier(MPI_COMM_WORLD));
    double seconds = now() - start;
    if (turns.rank == 0) printf("%.17g\n%.9f\n", residual, seconds);
  }

  turns_end(&turns);
  solver_destroy(&solver);
  CHECK_PEER(MatDestroy(&mat));
  CHECK_PEER(PetscFinalize());
}
