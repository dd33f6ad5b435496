/* Norms, counts and views of a MATMIRRORED. Those that need its values use an AIJ copy. */
#include "petsc/mat/assembled.h"

static PetscErrorCode norm(Mat mat, NormType type, PetscReal *result) {
  PetscFunctionBegin;
  Mat aij;
  PetscCall(assembled_to_aij(mat, &aij));
  PetscErrorCode code = MatNorm(aij, type, result);
  PetscCall(MatDestroy(&aij));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode get_info(Mat mat, MatInfoType type, MatInfo *info) {
  PetscFunctionBegin;
  size_t used = 0;
  MirroredStatus status = assembled_count_entries(mat, &used);
  if (type == MAT_LOCAL) CALL_LOCAL(status);
  if (type != MAT_LOCAL) PetscCall(mat_agree(mat, status));
  double entries[] = {(double)mirrored_array_count(assembled_values(mat)), (double)used};
  if (type != MAT_LOCAL)
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, entries, 2, MPI_DOUBLE,
                               type == MAT_GLOBAL_MAX ? MPI_MAX : MPI_SUM,
                               PetscObjectComm((PetscObject)mat)));
  *info = (MatInfo){.block_size = 1,
                    .nz_allocated = entries[0],
                    .nz_used = entries[1],
                    .nz_unneeded = entries[0] - entries[1],
                    .assemblies = mat->num_ass};
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode view(Mat mat, PetscViewer viewer) {
  PetscFunctionBegin;
  PetscBool is_text, is_string;
  PetscViewerFormat format;
  PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
  PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERSTRING, &is_string));
  PetscCall(PetscViewerGetFormat(viewer, &format));
  if (is_string) PetscFunctionReturn(PETSC_SUCCESS);
  if (is_text && (format == PETSC_VIEWER_ASCII_INFO || format == PETSC_VIEWER_ASCII_INFO_DETAIL)) {
    PetscCall(
        PetscViewerASCIIPrintf(viewer, "on %s\n", mirrored_context_resource(mat_context(mat))));
    PetscFunctionReturn(PETSC_SUCCESS);
  }
  const char *name;
  Mat aij;
  PetscCall(PetscObjectGetName((PetscObject)mat, &name));
  PetscCall(assembled_to_aij(mat, &aij));
  PetscErrorCode code = PetscObjectSetName((PetscObject)aij, name);
  if (!code) code = aij->ops->view(aij, viewer); /* MatView would print a second heading */
  PetscCall(MatDestroy(&aij));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

void assembled_set_descriptions(Mat mat) {
  mat->ops->norm = norm;
  mat->ops->getinfo = get_info;
  mat->ops->view = view;
}
