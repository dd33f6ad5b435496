/* A parloop as a Mat. With L for the loop, it stands for scale L + shift I, in which some columns
 * are zeros, and some rows, those columns' among them, are zeros but for their diagonal. */
#include <mirrored/petsc_package.h>

#include "petsc/mat/action.h"
#include "petsc/mat/selection.h"
#include "petsc/sets.h"
#include "petsc/vec/vec.h"

#define TYPE_NAME "mirroredparloop"

typedef struct {
  Sides sides; /* they carry what cannot be bound to the loop */
  Action product, diagonal;
  PetscScalar scale, shift;
  Selection rows;      /* weighted by their diagonal */
  Selection columns;   /* weighted by zero */
  bool has_rows_alone; /* on any rank */
} MatrixFree;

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

/* input is x's Dat, or NULL. output shares no storage with x. */
static MirroredStatus apply(MatrixFree *self, MirroredArray *x, MirroredDat *input,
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
    return apply(self, x, dats->x, dats->y);
  TRY(apply(self, x, dats->x, self->sides.left));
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
  TRY(apply(self, arrays[0], ((const Dats *)details)->x, self->sides.left));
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

/* ---- Changes ---- */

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
    if (status == MIRRORED_OK) status = apply(self, known, NULL, self->sides.left);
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

/* As with MATSHELL, it is the loop alone again. TS scales and shifts each new Jacobian. */
static PetscErrorCode assemble(Mat mat, MatAssemblyType type) {
  MatrixFree *self = mat->data;
  PetscFunctionBegin;
  if (type != MAT_FINAL_ASSEMBLY) PetscFunctionReturn(PETSC_SUCCESS);
  self->scale = 1;
  self->shift = 0;
  self->has_rows_alone = false;
  selection_destroy(&self->rows);
  selection_destroy(&self->columns);
  CALL_LOCAL(action_watch(&self->product));
  CALL_LOCAL(action_watch(&self->diagonal));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Making one ---- */

static PetscErrorCode view(Mat mat, PetscViewer viewer) {
  const MatrixFree *self = mat->data;
  PetscFunctionBegin;
  PetscBool is_text = PETSC_FALSE;
  PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
  if (is_text)
    PetscCall(PetscViewerASCIIPrintf(viewer, "parloop \"%s\" on %s\n", self->product.loop->name,
                                     mirrored_context_resource(mat_context(mat))));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode destroy(Mat mat) {
  MatrixFree *self = mat->data;
  PetscFunctionBegin;
  action_stop(&self->product);
  action_stop(&self->diagonal);
  selection_destroy(&self->rows);
  selection_destroy(&self->columns);
  sides_destroy(&self->sides);
  PetscCall(PetscFree(mat->data));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode set_up(Mat mat, MirroredParloop *loop, size_t input, size_t output) {
  PetscFunctionBegin;
  MirroredDat *x = NULL, *y = NULL;
  PetscCall(action_check_argument(loop, input, true, &x));
  PetscCall(action_check_argument(loop, output, false, &y));
  MatrixFree *self;
  PetscCall(PetscNew(&self));
  self->scale = 1;
  mat->data = self;
  mat->ops->destroy = destroy;
  PetscCall(sides_create(&self->sides, x->set, x->components, y->set, y->components));
  PetscCall(mat_agree(mat, action_start(&self->product, mat, loop, input, output)));
  PetscCall(PetscObjectChangeTypeName((PetscObject)mat, TYPE_NAME));
  mat->ops->mult = multiply;
  mat->ops->multadd = multiply_add;
  mat->ops->multtranspose = multiply_transpose;
  mat->ops->multtransposeadd = multiply_transpose_add;
  mat->ops->getdiagonal = get_diagonal;
  mat->ops->scale = scale_by;
  mat->ops->shift = shift_by;
  mat->ops->zerorows = zero_rows;
  mat->ops->zerorowscolumns = zero_rows_and_columns;
  mat->ops->assemblyend = assemble;
  mat->ops->view = view;
  PetscCall(mat_set_up(mat));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MatCreateMirroredWithParloop(MirroredParloop *loop, size_t input, size_t output,
                                            Mat *mat) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(mat);
  *mat = NULL;
  CHECK_NOT_NULL(loop);
  PetscCall(PetscMirroredInitializePackage());
  MPI_Comm comm;
  PetscCall(set_communicator(loop->signature.set, &comm));
  Mat made;
  PetscCall(MatCreate(comm, &made));
  PetscCall(mat_deliver(set_up(made, loop, input, output), made, mat));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static MirroredStatus check_diagonal(const MirroredParloop *loop, size_t output,
                                     const MirroredDat *like) {
  const MirroredDat *dat = loop->bindings[output].dat;
  if (dat->set == like->set && dat->components == like->components) return MIRRORED_OK;
  return REFUSE("parloop \"%s\", argument %zu: Dat \"%s\" has %zu components on set \"%s\", but "
                "the Mat's output has %zu on set \"%s\"",
                loop->name, output, dat_label(dat), dat->components, set_label(dat->set),
                like->components, set_label(like->set));
}

PetscErrorCode MatMirroredSetDiagonalParloop(Mat mat, MirroredParloop *loop, size_t output) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(mat);
  CHECK_NOT_NULL(loop);
  PetscCall(mat_check_type(mat, TYPE_NAME, "MatCreateMirroredWithParloop"));
  PetscCall(mat_check_square(mat, "a diagonal"));
  MatrixFree *self = mat->data;
  MirroredDat *dat = NULL;
  PetscCall(action_check_argument(loop, output, false, &dat));
  PetscCall(mat_agree(mat, check_diagonal(loop, output, self->sides.left)));
  PetscCall(mat_agree(mat, action_start(&self->diagonal, mat, loop, NO_INPUT, output)));
  PetscFunctionReturn(PETSC_SUCCESS);
}
