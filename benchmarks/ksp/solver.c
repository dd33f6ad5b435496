#include "solver.h"

#include "harness/harness.h"

/* Of the face between two points, or on the boundary if they are the same. */
static double conductance(PetscInt a, PetscInt b) {
  return 1 + 9 * random_fraction((uint64_t)PetscMin(a, b) * UNKNOWNS + (uint64_t)PetscMax(a, b));
}

static void set_row(Mat mat, PetscInt row) {
  PetscInt columns[7] = {row}, count = 1;
  PetscScalar values[7] = {0};
  for (PetscInt stride = 1; stride < UNKNOWNS; stride *= CUBE_SIDE) {
    for (int step = -1; step <= 1; step += 2) {
      PetscInt place = row / stride % CUBE_SIDE + step;
      PetscInt column = place < 0 || place == CUBE_SIDE ? row : row + step * stride;
      values[0] += conductance(row, column);
      if (column == row) continue;
      columns[count] = column;
      values[count++] = -conductance(row, column);
    }
  }
  CHECK_PEER(MatSetValues(mat, 1, &row, count, columns, values, INSERT_VALUES));
}

Mat assemble_diffusion(void) {
  Mat mat;
  PetscInt first, end;
  CHECK_PEER(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, UNKNOWNS, UNKNOWNS, 7, NULL,
                          6, NULL, &mat));
  CHECK_PEER(MatGetOwnershipRange(mat, &first, &end));
  for (PetscInt row = first; row < end; row++) set_row(mat, row);
  CHECK_PEER(MatAssemblyBegin(mat, MAT_FINAL_ASSEMBLY));
  CHECK_PEER(MatAssemblyEnd(mat, MAT_FINAL_ASSEMBLY));
  return mat;
}

Solver solver_create(Mat mat) {
  Solver solver;
  PC pc;
  PetscInt first, end;
  PetscScalar *b;
  CHECK_PEER(MatCreateVecs(mat, &solver.x, &solver.b));
  CHECK_PEER(VecGetOwnershipRange(solver.b, &first, &end));
  CHECK_PEER(VecGetArrayWrite(solver.b, &b));
  for (PetscInt row = first; row < end; row++) b[row - first] = random_fraction(~(uint64_t)row);
  CHECK_PEER(VecRestoreArrayWrite(solver.b, &b));
  CHECK_PEER(KSPCreate(PETSC_COMM_WORLD, &solver.ksp));
  CHECK_PEER(KSPSetOperators(solver.ksp, mat, mat));
  CHECK_PEER(KSPSetType(solver.ksp, KSPCG));
  CHECK_PEER(KSPGetPC(solver.ksp, &pc));
  CHECK_PEER(PCSetType(pc, PCJACOBI));
  return solver;
}

void solver_destroy(Solver *solver) {
  CHECK_PEER(KSPDestroy(&solver->ksp));
  CHECK_PEER(VecDestroy(&solver->b));
  CHECK_PEER(VecDestroy(&solver->x));
}

double solver_run(const Solver *solver, int iterations) {
  PetscInt done;
  PetscReal residual;
  CHECK_PEER(KSPSetTolerances(solver->ksp, 0, 0, PETSC_DEFAULT, iterations));
  CHECK_PEER(KSPSolve(solver->ksp, solver->b, solver->x));
  CHECK_PEER(KSPGetIterationNumber(solver->ksp, &done));
  CHECK_PEER(KSPGetResidualNorm(solver->ksp, &residual));
  if (done != iterations) fail("CG stopped after %d of %d iterations", (int)done, iterations);
  return residual;
}
