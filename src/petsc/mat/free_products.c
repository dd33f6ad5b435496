/* Products with the Mat of a parloop, and its diagonal. */
#include "petsc/mat/matrix_free.h"
#include "petsc/vec/vec.h"

/* The Dats behind the Vecs of an operation, where the loop can take them; else NULL. */
typedef struct {
  MirroredDat *x, *y;
} Dats;

static PetscErrorCode find_dat(Vec vec, const MirroredDat *like, MirroredDat **dat) {
  PetscFunctionBegin;
  PetscCall(vec_find_dat(vec, dat));
  if (*dat && ((*dat)->set != like->set || (*dat)->components != like->components)) *dat = NULL;
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Products ---- */

MirroredStatus matrix_free_apply(MatrixFree *self, MirroredArray *x, MirroredDat *input,
                                 MirroredDat *output) {
  if (!input || self->columns.loop) {
    input = self->sides.right;
    TRY(mirrored_array_copy(x, input->owned));
    if (self->columns.loop) TRY(selection_weigh(&self->columns, x, input->owned));
  }
  TRY(action_run(&self->product, input, output));
  MirroredArray *y = output->owned;
  if (self->shift != 0) {
    TRY(mirrored_array_axpby(scalar_of(self->shift), x, scalar_of(self->scale), y));
  } else if (self->scale != 1) {
    TRY(mirrored_array_scale(scalar_of(self->scale), y));
  }
  return self->rows.loop ? selection_weigh(&self->rows, x, y) : MIRRORED_OK;
}

static MirroredStatus multiply_arrays(Mat mat, MirroredArray *const *arrays, const void *details) {
  MatrixFree *self = mat->data;
  const Dats *dats = details;
  MirroredArray *x = arrays[0], *y = arrays[1];
  if (dats->y && y->span.storage != x->span.storage && !action_uses(&self->product, y))
    return matrix_free_apply(self, x, dats->x, dats->y);
  TRY(matrix_free_apply(self, x, dats->x, self->sides.left));
  return mirrored_array_copy(self->sides.left->owned, y);
}

static PetscErrorCode multiply(Mat mat, Vec x, Vec y) {
  const MatrixFree *self = mat->data;
  PetscFunctionBegin;
  Dats dats;
  PetscCall(find_dat(x, self->sides.right, &dats.x));
  PetscCall(find_dat(y, self->sides.left, &dats.y));
  PetscCall(mat_work(mat, multiply_arrays, &dats,
                     (Use[MAX_USES]){{x, MIRRORED_READ}, {y, MIRRORED_WRITE}}));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static MirroredStatus multiply_add_arrays(Mat mat, MirroredArray *const *arrays,
                                          const void *details) {
  MatrixFree *self = mat->data;
  TRY(matrix_free_apply(self, arrays[0], ((const Dats *)details)->x, self->sides.left));
  return mirrored_array_binary(MIRRORED_BINARY_ADD, arrays[1], self->sides.left->owned, arrays[2]);
}

static PetscErrorCode multiply_add(Mat mat, Vec x, Vec y, Vec z) {
  const MatrixFree *self = mat->data;
  PetscFunctionBegin;
  Dats dats = {0};
  PetscCall(find_dat(x, self->sides.right, &dats.x));
  const Use uses[] = {{x, MIRRORED_READ}, {y, MIRRORED_READ}, {z, MIRRORED_WRITE}};
  PetscCall(mat_work(mat, multiply_add_arrays, &dats, uses));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* PETSc would do the same unasked, but blind to MatZeroRows. */
static PetscErrorCode check_symmetric(Mat mat) {
  const MatrixFree *self = mat->data;
  PetscFunctionBegin;
  PetscCheck(mat->symmetric == PETSC_BOOL3_TRUE && !self->has_rows_alone,
             PetscObjectComm((PetscObject)mat), PETSC_ERR_SUP,
             "the Mat of parloop \"%s\" has a transpose only if it is symmetric: %s",
             self->product.loop->name,
             self->has_rows_alone ? "MatZeroRowsColumns keeps it so, but MatZeroRows does not"
                                  : "if it is, set MAT_SYMMETRIC");
  PetscCall(mat_check_square(mat, "MAT_SYMMETRIC"));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode multiply_transpose(Mat mat, Vec x, Vec y) {
  PetscErrorCode code = check_symmetric(mat);
  return code ? code : multiply(mat, x, y);
}

static PetscErrorCode multiply_transpose_add(Mat mat, Vec x, Vec y, Vec z) {
  PetscErrorCode code = check_symmetric(mat);
  return code ? code : multiply_add(mat, x, y, z);
}

/* ---- The diagonal ---- */

static MirroredStatus find_diagonal(Mat mat, MirroredArray *const *arrays, const void *details) {
  (void)details;
  MatrixFree *self = mat->data;
  MirroredArray *diagonal = self->sides.left->owned, *ones = self->sides.right->owned;
  TRY(action_run(&self->diagonal, NULL, self->sides.left));
  TRY(mirrored_array_fill(mirrored_scalar_real(1), ones));
  if (self->scale != 1 || self->shift != 0)
    TRY(mirrored_array_axpby(scalar_of(self->shift), ones, scalar_of(self->scale), diagonal));
  if (self->rows.loop) TRY(selection_weigh(&self->rows, ones, diagonal));
  return mirrored_array_copy(diagonal, arrays[0]);
}

static PetscErrorCode get_diagonal(Mat mat, Vec diagonal) {
  const MatrixFree *self = mat->data;
  PetscFunctionBegin;
  PetscCheck(self->diagonal.loop, PetscObjectComm((PetscObject)mat), PETSC_ERR_ORDER,
             "the Mat of parloop \"%s\" has no diagonal; give it a loop for that with "
             "MatMirroredSetDiagonalParloop",
             self->product.loop->name);
  PetscCall(mat_work(mat, find_diagonal, NULL, (Use[MAX_USES]){{diagonal, MIRRORED_WRITE}}));
  PetscFunctionReturn(PETSC_SUCCESS);
}

void matrix_free_set_products(Mat mat) {
  mat->ops->mult = multiply;
  mat->ops->multadd = multiply_add;
  mat->ops->multtranspose = multiply_transpose;
  mat->ops->multtransposeadd = multiply_transpose_add;
  mat->ops->getdiagonal = get_diagonal;
}
