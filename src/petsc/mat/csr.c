#include "petsc/mat/csr.h"

PetscErrorCode csr_read(Mat mat, Csr *csr) {
  const PetscInt first = mat->rmap->rstart, rows = mat->rmap->n, *columns;
  const PetscScalar *values;
  PetscFunctionBegin;
  PetscCall(PetscCalloc1(rows + 1, &csr->starts));
  for (PetscInt row = 0, count; row < rows; row++) {
    PetscCall(MatGetRow(mat, first + row, &count, NULL, NULL));
    PetscCall(PetscIntSumError(csr->starts[row], count, &csr->starts[row + 1]));
    PetscCall(MatRestoreRow(mat, first + row, &count, NULL, NULL));
  }
  const size_t room = (size_t)csr->starts[rows] + 1; /* PETSc takes NULL for no values at all */
  PetscCall(PetscMalloc2(room, &csr->columns, room, &csr->values));
  for (PetscInt row = 0, count; row < rows; row++) {
    PetscCall(MatGetRow(mat, first + row, &count, &columns, &values));
    PetscCall(PetscArraycpy(csr->columns + csr->starts[row], columns, count));
    PetscCall(PetscArraycpy(csr->values + csr->starts[row], values, count));
    PetscCall(MatRestoreRow(mat, first + row, &count, &columns, &values));
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode csr_free(Csr *csr) {
  PetscFunctionBegin;
  PetscCall(PetscFree(csr->starts));
  PetscCall(PetscFree2(csr->columns, csr->values));
  PetscFunctionReturn(PETSC_SUCCESS);
}
