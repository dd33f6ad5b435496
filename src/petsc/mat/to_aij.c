/* From MATMIRRORED to PETSc's own types, by way of AIJ. */
#include "petsc/mat/assembled.h"
#include "petsc/mat/csr.h"

/* Collective. Once this has passed, MatGetRow fails on no rank. */
static PetscErrorCode check_readable(Mat mat) {
  PetscFunctionBegin;
  PetscCall(assembled_check_rows(mat));
  MirroredPointer held;
  MirroredStatus status =
      mirrored_array_acquire(assembled_values(mat), MIRRORED_HOST, MIRRORED_READ, &held);
  if (status == MIRRORED_OK) status = mirrored_pointer_release(&held);
  PetscCall(mat_agree(mat, status));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode fill_new(Mat aij, Mat mat, Csr *csr) {
  PetscFunctionBegin;
  PetscCall(csr_read(mat, csr));
  PetscCall(MatSetSizes(aij, mat->rmap->n, mat->cmap->n, mat->rmap->N, mat->cmap->N));
  PetscCall(MatSetBlockSizesFromMats(aij, mat, mat));
  PetscCall(MatSetType(aij, MATAIJ));
  PetscCall(MatSeqAIJSetPreallocationCSR(aij, csr->starts, csr->columns, csr->values));
  PetscCall(MatMPIAIJSetPreallocationCSR(aij, csr->starts, csr->columns, csr->values));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode assembled_to_aij(Mat mat, Mat *aij) {
  PetscFunctionBegin;
  PetscCall(check_readable(mat));
  Mat made;
  Csr csr = {0};
  PetscCall(MatCreate(PetscObjectComm((PetscObject)mat), &made));
  PetscErrorCode code = fill_new(made, mat, &csr);
  PetscCall(csr_free(&csr));
  PetscCall(mat_deliver(code, made, aij));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode fill_again(Mat target, Mat mat) {
  PetscFunctionBegin;
  PetscCheck(target->rmap->N == mat->rmap->N && target->cmap->N == mat->cmap->N,
             PetscObjectComm((PetscObject)mat), PETSC_ERR_ARG_SIZ,
             "a Mat of %" PetscInt_FMT " by %" PetscInt_FMT " cannot be reused for one of "
             "%" PetscInt_FMT " by %" PetscInt_FMT,
             target->rmap->N, target->cmap->N, mat->rmap->N, mat->cmap->N);
  PetscCall(check_readable(mat));
  PetscCall(MatZeroEntries(target));
  for (PetscInt row = mat->rmap->rstart, count; row < mat->rmap->rend; row++) {
    const PetscInt *columns;
    const PetscScalar *values;
    PetscCall(MatGetRow(mat, row, &count, &columns, &values));
    PetscCall(MatSetValues(target, 1, &row, count, columns, values, INSERT_VALUES));
    PetscCall(MatRestoreRow(mat, row, &count, &columns, &values));
  }
  PetscCall(MatAssemblyBegin(target, MAT_FINAL_ASSEMBLY));
  PetscCall(MatAssemblyEnd(target, MAT_FINAL_ASSEMBLY));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode assembled_convert(Mat mat, MatType type, MatReuse reuse, Mat *result) {
  PetscFunctionBegin;
  if (reuse == MAT_REUSE_MATRIX) PetscFunctionReturn(fill_again(*result, mat));
  Mat made;
  PetscCall(assembled_to_aij(mat, &made));
  PetscErrorCode code = MatPropagateSymmetryOptions(mat, made);
  if (!code) code = MatConvert(made, type, MAT_INPLACE_MATRIX, &made);
  PetscCall(mat_deliver(code, made, reuse == MAT_INPLACE_MATRIX ? &made : result));
  if (reuse == MAT_INPLACE_MATRIX) PetscCall(MatHeaderReplace(mat, &made));
  PetscFunctionReturn(PETSC_SUCCESS);
}
