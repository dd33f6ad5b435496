#include "petsc/mat/compare.h"

#include <petsc/private/petscimpl.h> /* for PetscObjectStateGet */

static Vec filled(Vec vec, int seed) {
  PetscInt first, end;
  PetscScalar *values;
  test_defer_petsc(vec);
  PETSC_OK(VecGetOwnershipRange(vec, &first, &end));
  PETSC_OK(VecGetArrayWrite(vec, &values));
  for (PetscInt row = first; row < end; row++) {
    uint64_t state = 1000 * (uint64_t)seed + (uint64_t)row;
    (void)test_random(&state, 1);
    PetscReal real = (PetscReal)test_random(&state, 64) / 16 - 2.03125;
    values[row - first] = number(real, (PetscReal)test_random(&state, 64) / 32);
  }
  PETSC_OK(VecRestoreArrayWrite(vec, &values));
  return vec;
}

Vec right_vec(Mat mat, int seed) {
  Vec vec;
  PETSC_OK(MatCreateVecs(mat, &vec, NULL));
  return filled(vec, seed);
}

Vec left_vec(Mat mat, int seed) {
  Vec vec;
  PETSC_OK(MatCreateVecs(mat, NULL, &vec));
  return filled(vec, seed);
}

void finish_assembly(Mat mat) {
  PETSC_OK(MatAssemblyBegin(mat, MAT_FINAL_ASSEMBLY));
  PETSC_OK(MatAssemblyEnd(mat, MAT_FINAL_ASSEMBLY));
}

PetscObjectState state_of(Mat mat) {
  PetscObjectState state;
  PETSC_OK(PetscObjectStateGet((PetscObject)mat, &state));
  return state;
}

void check_same_vec(const char *file, int line, Vec found, Vec expected, double slack) {
  PetscInt size, expected_size;
  const PetscScalar *values, *wanted;
  PETSC_OK(VecGetLocalSize(found, &size));
  PETSC_OK(VecGetLocalSize(expected, &expected_size));
  check_equal(file, line, "the local size", (double)size, (double)expected_size);
  PETSC_OK(VecGetArrayRead(found, &values));
  PETSC_OK(VecGetArrayRead(expected, &wanted));
  for (PetscInt i = 0; i < size; i++) {
    double error = PetscAbsScalar(values[i] - wanted[i]);
    if (!(error <= slack * 1e3 * PETSC_MACHINE_EPSILON * (1 + PetscAbsScalar(wanted[i]))))
      test_fail(file, line, "local entry %d is %g + %gi, not %g + %gi: it is off by %g", (int)i,
                PetscRealPart(values[i]), PetscImaginaryPart(values[i]), PetscRealPart(wanted[i]),
                PetscImaginaryPart(wanted[i]), error);
  }
  PETSC_OK(VecRestoreArrayRead(found, &values));
  PETSC_OK(VecRestoreArrayRead(expected, &wanted));
}

void check_same_mat(const char *file, int line, Mat found, Mat expected) {
  PetscInt sizes[2][4];
  const Mat mats[] = {found, expected};
  Vec products[2], diagonals[2];
  for (size_t i = 0; i < 2; i++) {
    PETSC_OK(MatGetSize(mats[i], &sizes[i][0], &sizes[i][1]));
    PETSC_OK(MatGetBlockSizes(mats[i], &sizes[i][2], &sizes[i][3]));
    products[i] = left_vec(mats[i], 90 + (int)i);
    diagonals[i] = left_vec(mats[i], 92 + (int)i);
    PETSC_OK(MatMult(mats[i], right_vec(mats[i], 99), products[i]));
  }
  for (size_t i = 0; i < 4; i++)
    check_equal(file, line, "a size", (double)sizes[0][i], (double)sizes[1][i]);
  check_same_vec(file, line, products[0], products[1], 1);
  if (sizes[0][0] != sizes[0][1]) return;
  for (size_t i = 0; i < 2; i++) PETSC_OK(MatGetDiagonal(mats[i], diagonals[i]));
  check_same_vec(file, line, diagonals[0], diagonals[1], 1);
}
