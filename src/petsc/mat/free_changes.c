/* Changes to the Mat of a parloop, which leave the loop as it is. */
#include "petsc/mat/matrix_free.h"

static PetscErrorCode change(MatrixFree *self, PetscScalar scale, PetscScalar shift) {
  PetscFunctionBegin;
  CALL_LOCAL(selection_change_weights(&self->rows, scale, shift));
  self->scale *= scale;
  self->shift = scale * self->shift + shift;
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode scale_by(Mat mat, PetscScalar scale) {
  return change(mat->data, scale, 0);
}

static PetscErrorCode shift_by(Mat mat, PetscScalar shift) {
  PetscErrorCode code = mat_check_square(mat, "MatShift");
  return code ? code : change(mat->data, 1, shift);
}

/* ---- Dirichlet rows ---- */

/* Takes what the new columns give for x from b, and then sets b in the new rows. */
static MirroredStatus lift(Mat mat, const Zeroing *zeroing, MirroredArray *x, MirroredArray *b) {
  MatrixFree *self = mat->data;
  MirroredContext *context = mat_context(mat);
  MirroredArray *known = NULL;
  Selection rows;
  TRY(selection_unite(&(Selection){0}, context, x->count, zeroing->count, zeroing->rows, 1, &rows));
  MirroredStatus status = MIRRORED_OK;
  if (zeroing->zeros_columns) {
    status = flat_create(context, SCALAR_TYPE, x->count, &known);
    if (status == MIRRORED_OK) status = selection_weigh(&rows, x, known);
    if (status == MIRRORED_OK) status = matrix_free_apply(self, known, NULL, self->sides.left);
    if (status == MIRRORED_OK)
      status = mirrored_array_axpy(mirrored_scalar_real(-1), self->sides.left->owned, b);
  }
  if (status == MIRRORED_OK) status = selection_change_weights(&rows, zeroing->diagonal, 0);
  if (status == MIRRORED_OK) status = selection_weigh(&rows, x, b);
  mirrored_array_destroy(known);
  selection_destroy(&rows);
  return status;
}

static void replace(Selection *selection, Selection other) {
  selection_destroy(selection);
  *selection = other;
}

static MirroredStatus zero(Mat mat, MirroredArray *const *arrays, const void *details) {
  MatrixFree *self = mat->data;
  const Zeroing *zeroing = details;
  const size_t size = (size_t)mat->rmap->n;
  Selection rows, columns = {0};
  TRY(selection_unite(&self->rows, mat_context(mat), size, zeroing->count, zeroing->rows,
                      zeroing->diagonal, &rows));
  MirroredStatus status = MIRRORED_OK;
  if (zeroing->zeros_columns)
    status = selection_unite(&self->columns, mat_context(mat), size, zeroing->count, zeroing->rows,
                             0, &columns);
  if (status == MIRRORED_OK && arrays[0]) status = lift(mat, zeroing, arrays[0], arrays[1]);
  if (status != MIRRORED_OK) {
    selection_destroy(&rows);
    selection_destroy(&columns);
    return status;
  }
  replace(&self->rows, rows);
  if (zeroing->zeros_columns) replace(&self->columns, columns);
  self->has_rows_alone = self->has_rows_alone || !zeroing->zeros_columns;
  return MIRRORED_OK;
}

static PetscErrorCode zero_rows(Mat mat, PetscInt count, const PetscInt rows[],
                                PetscScalar diagonal, Vec x, Vec b) {
  return mat_zero_rows(mat, zero, false, count, rows, diagonal, x, b);
}

static PetscErrorCode zero_rows_and_columns(Mat mat, PetscInt count, const PetscInt rows[],
                                            PetscScalar diagonal, Vec x, Vec b) {
  return mat_zero_rows(mat, zero, true, count, rows, diagonal, x, b);
}

/* ---- Starting again, and sums: what TS does with a Jacobian ---- */

static void reset(MatrixFree *self, PetscScalar scale) {
  self->scale = scale;
  self->shift = 0;
  self->has_rows_alone = false;
  selection_destroy(&self->rows);
  selection_destroy(&self->columns);
}

/* As with MATSHELL, it is the loop alone again. */
static PetscErrorCode assemble(Mat mat, MatAssemblyType type) {
  MatrixFree *self = mat->data;
  PetscFunctionBegin;
  if (type != MAT_FINAL_ASSEMBLY) PetscFunctionReturn(PETSC_SUCCESS);
  reset(self, 1);
  CALL_LOCAL(action_watch(&self->product));
  CALL_LOCAL(action_watch(&self->diagonal));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode zero_entries(Mat mat) {
  reset(mat->data, 0);
  return PETSC_SUCCESS;
}

static PetscErrorCode check_same_loop(Mat y, Mat x) {
  const Action *own = &((MatrixFree *)y->data)->product, *other = &((MatrixFree *)x->data)->product;
  PetscFunctionBegin;
  PetscCheck(own->loop == other->loop && own->input == other->input && own->output == other->output,
             PetscObjectComm((PetscObject)y), PETSC_ERR_SUP,
             "the Mats of parloops \"%s\" and \"%s\" differ in their loop or its arguments; "
             "MatCreateComposite can add them",
             own->loop->name, other->loop->name);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Gives y, which is only a shift, the rows and columns of a times x. */
static MirroredStatus adopt_rows(Mat y, PetscScalar a, const MatrixFree *x) {
  MatrixFree *self = y->data;
  const size_t size = (size_t)y->rmap->n;
  Selection rows, columns = {0};
  TRY(selection_unite(&x->rows, mat_context(y), size, 0, NULL, 0, &rows));
  MirroredStatus status = selection_change_weights(&rows, a, self->shift);
  if (status == MIRRORED_OK && x->columns.loop)
    status = selection_unite(&x->columns, mat_context(y), size, 0, NULL, 0, &columns);
  if (status != MIRRORED_OK) selection_destroy(&rows);
  TRY(status);
  self->rows = rows;
  self->columns = columns;
  self->has_rows_alone = x->has_rows_alone;
  return MIRRORED_OK;
}

static PetscErrorCode axpy(Mat y, PetscScalar a, Mat x, MatStructure structure) {
  (void)structure;
  MatrixFree *self = y->data;
  const MatrixFree *other = x->data;
  PetscFunctionBegin;
  PetscCall(check_same_loop(y, x));
  PetscCheck(!self->rows.loop && (!other->rows.loop || self->scale == 0),
             PetscObjectComm((PetscObject)y), PETSC_ERR_SUP,
             "Mats of parloop \"%s\" cannot be added once they have Dirichlet rows; zero those "
             "after MatAXPY",
             self->product.loop->name);
  if (other->rows.loop) CALL_LOCAL(adopt_rows(y, a, other));
  self->scale += a * other->scale;
  self->shift += a * other->shift;
  ++*mat_state(y);
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode copy(Mat x, Mat y, MatStructure structure) {
  PetscFunctionBegin;
  PetscCall(mat_check_type(y, ((PetscObject)x)->type_name, "MatConvert"));
  PetscCall(check_same_loop(y, x));
  reset(y->data, 0);
  PetscCall(axpy(y, 1, x, structure));
  PetscFunctionReturn(PETSC_SUCCESS);
}

void matrix_free_set_changes(Mat mat) {
  mat->ops->scale = scale_by;
  mat->ops->shift = shift_by;
  mat->ops->zerorows = zero_rows;
  mat->ops->zerorowscolumns = zero_rows_and_columns;
  mat->ops->assemblyend = assemble;
  mat->ops->zeroentries = zero_entries;
  mat->ops->axpy = axpy;
  mat->ops->copy = copy;
}
