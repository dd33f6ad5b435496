/* A program that knows only PETSc: -u'' + u^3 = f on a DMDA, where u = x (1 - x), for which
 * central differences are exact. test_unmodified.py runs it. */
#include <petscdmda.h>
#include <petscsnes.h>

enum { NODES = 33 };

static PetscReal exact(PetscInt node) {
  PetscReal x = (PetscReal)node / (NODES - 1);
  return x * (1 - x);
}

static PetscErrorCode residual(DMDALocalInfo *info, void *in, void *out, void *user) {
  (void)user;
  const PetscScalar *u = in;
  PetscScalar *r = out;
  for (PetscInt i = info->xs; i < info->xs + info->xm; i++) {
    r[i] = u[i];
    if (i == 0 || i == NODES - 1) continue;
    r[i] = (2 * u[i] - u[i - 1] - u[i + 1]) * (NODES - 1) * (NODES - 1) + u[i] * u[i] * u[i] -
           (2 + exact(i) * exact(i) * exact(i));
  }
  return 0;
}

static PetscErrorCode report(SNES snes, Vec u) {
  PetscFunctionBeginUser;
  Vec error;
  PetscInt first, end, steps, linear;
  PetscCall(VecDuplicate(u, &error));
  PetscCall(VecGetOwnershipRange(error, &first, &end));
  for (PetscInt i = first; i < end; i++) PetscCall(VecSetValue(error, i, exact(i), INSERT_VALUES));
  PetscCall(VecAssemblyBegin(error));
  PetscCall(VecAssemblyEnd(error));
  PetscCall(VecAXPY(error, -1, u));
  PetscReal norm;
  VecType type;
  PetscCall(VecNorm(error, NORM_INFINITY, &norm));
  PetscCall(VecGetType(error, &type));
  PetscCall(SNESGetIterationNumber(snes, &steps));
  PetscCall(SNESGetLinearSolveIterations(snes, &linear));
  PetscCall(PetscPrintf(PETSC_COMM_WORLD, "type %s, iterations %d/%d, error %.3e\n", type,
                        (int)steps, (int)linear, (double)norm));
  PetscCall(VecDestroy(&error));
  PetscFunctionReturn(0);
}

int main(int argc, char **argv) {
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  DM grid;
  SNES snes;
  Vec u;
  PetscCall(DMDACreate1d(PETSC_COMM_WORLD, DM_BOUNDARY_NONE, NODES, 1, 1, NULL, &grid));
  PetscCall(DMSetFromOptions(grid));
  PetscCall(DMSetUp(grid));
  PetscCall(DMDASNESSetFunctionLocal(grid, INSERT_VALUES, residual, NULL));
  PetscCall(SNESCreate(PETSC_COMM_WORLD, &snes));
  PetscCall(SNESSetDM(snes, grid));
  PetscCall(SNESSetFromOptions(snes));
  PetscCall(DMCreateGlobalVector(grid, &u));
  PetscCall(SNESSolve(snes, NULL, u));
  PetscCall(report(snes, u));
  PetscCall(VecDestroy(&u));
  PetscCall(SNESDestroy(&snes));
  PetscCall(DMDestroy(&grid));
  return PetscFinalize();
}
