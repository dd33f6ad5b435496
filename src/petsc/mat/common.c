#include "petsc/mat/common.h"

#include <petscsf.h>

#include "mesh/set.h"
#include "petsc/vec/vec.h"

/* ---- Failing together ---- */

PetscErrorCode mat_agree(Mat mat, MirroredStatus status) {
  return set_agree(mirrored_dat_set(((const Sides *)mat->data)->left), status);
}

PetscErrorCode mat_deliver(PetscErrorCode code, Mat made, Mat *result) {
  PetscFunctionBegin;
  if (code) PetscCall(MatDestroy(&made));
  PetscCall(code);
  *result = made;
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Sizes and Vecs ---- */

MirroredStatus flat_create(MirroredContext *context, MirroredType type, size_t count,
                           MirroredArray **array) {
  return mirrored_array_create(context, type, 1, &count, array);
}

static MirroredStatus create_side(MirroredSet *set, size_t components, MirroredDat **dat) {
  TRY(mirrored_dat_create(set, SCALAR_TYPE, components, dat));
  size_t count = mirrored_array_count(mirrored_dat_local(*dat));
  if (count <= (size_t)PETSC_MAX_INT) return mirrored_dat_set_name(*dat, "a Mat's work");
  return REFUSE("set \"%s\" has %zu values on one rank, more than a PetscInt can count",
                set_label(set), count);
}

PetscErrorCode sides_create(Sides *sides, MirroredSet *columns, size_t column_components,
                            MirroredSet *rows, size_t row_components) {
  MirroredStatus status = create_side(columns, column_components, &sides->right);
  if (status == MIRRORED_OK) status = create_side(rows, row_components, &sides->left);
  return set_agree(rows, status);
}

void sides_destroy(Sides *sides) {
  mirrored_dat_destroy(sides->right);
  mirrored_dat_destroy(sides->left);
}

static PetscErrorCode create_vecs(Mat mat, Vec *right, Vec *left) {
  const Sides *sides = mat->data;
  PetscFunctionBegin;
  if (strcmp(mat->defaultvectype, VECMIRRORED) != 0) { /* by MatSetVecType */
    mat->ops->getvecs = NULL;
    PetscErrorCode outcome = MatCreateVecs(mat, right, left);
    mat->ops->getvecs = create_vecs;
    PetscFunctionReturn(outcome);
  }
  if (right) PetscCall(vec_create_like(mat->cmap, mat_context(mat), sides->right, right));
  PetscErrorCode code =
      left ? vec_create_like(mat->rmap, mat_context(mat), sides->left, left) : PETSC_SUCCESS;
  if (code && right) PetscCall(VecDestroy(right));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode set_up_layout(PetscLayout layout, MirroredDat *dat) {
  PetscFunctionBegin;
  PetscInt components = (PetscInt)mirrored_dat_components(dat);
  PetscCall(
      PetscLayoutSetLocalSize(layout, (PetscInt)mirrored_array_count(mirrored_dat_owned(dat))));
  if (components > 1) PetscCall(PetscLayoutSetBlockSize(layout, components));
  PetscCall(PetscLayoutSetUp(layout));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode mat_set_up(Mat mat) {
  const Sides *sides = mat->data;
  PetscFunctionBegin;
  PetscCall(set_up_layout(mat->rmap, sides->left));
  PetscCall(set_up_layout(mat->cmap, sides->right));
  PetscCall(MatSetVecType(mat, VECMIRRORED));
  mat->ops->getvecs = create_vecs;
  mat->preallocated = mat->assembled = PETSC_TRUE;
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode mat_check_type(Mat mat, MatType type, const char *maker) {
  const char *own = ((PetscObject)mat)->type_name;
  PetscFunctionBegin;
  PetscCheck(own && strcmp(own, type) == 0, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG,
             "the Mat's type is %s, not %s; see %s", own ? own : "not set", type, maker);
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode mat_check_square(Mat mat, const char *operation) {
  PetscFunctionBegin;
  PetscBool is_square = PETSC_FALSE;
  PetscCall(MatHasCongruentLayouts(mat, &is_square));
  PetscCheck(is_square, PetscObjectComm((PetscObject)mat), PETSC_ERR_SUP,
             "%s needs as many rows as columns on every rank, but this Mat is %" PetscInt_FMT
             " by %" PetscInt_FMT ", with %" PetscInt_FMT " by %" PetscInt_FMT " here",
             operation, mat->rmap->N, mat->cmap->N, mat->rmap->n, mat->cmap->n);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Work on Vecs ---- */

static PetscErrorCode lend_and_work(Mat mat, Work work, const void *details, const Use *uses,
                                    Loan *loans) {
  PetscFunctionBegin;
  MirroredArray *arrays[MAX_USES] = {0};
  for (size_t i = 0; i < MAX_USES; i++) {
    if (!uses[i].vec || arrays[i]) continue;
    MirroredAccess access = uses[i].access;
    for (size_t j = i; j < MAX_USES; j++)
      if (uses[j].vec == uses[i].vec && uses[j].access != access) access = MIRRORED_READ_WRITE;
    PetscCall(loan_begin(&loans[i], uses[i].vec, mat_context(mat), access));
    for (size_t j = i; j < MAX_USES; j++)
      if (uses[j].vec == uses[i].vec) arrays[j] = loans[i].array;
  }
  CALL_LOCAL(work(mat, arrays, details));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode mat_work(Mat mat, Work work, const void *details, const Use uses[MAX_USES]) {
  PetscFunctionBegin;
  Loan loans[MAX_USES] = {0};
  PetscErrorCode code = lend_and_work(mat, work, details, uses, loans);
  for (size_t i = MAX_USES; i-- > 0;) {
    PetscErrorCode ending = loan_end(&loans[i]);
    if (!code) code = ending;
  }
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Zeroing rows ---- */

static MirroredStatus check_zeroing(Mat mat, PetscInt count, const PetscInt *rows, PetscInt x_size,
                                    PetscInt b_size) {
  if (count < 0) return REFUSE("%" PetscInt_FMT " is not a number of rows to zero", count);
  if (count && !rows) return REFUSE("the rows to zero are NULL");
  for (PetscInt i = 0; i < count; i++)
    if (rows[i] < 0 || rows[i] >= mat->rmap->N)
      return REFUSE("entry %" PetscInt_FMT " of the rows to zero is %" PetscInt_FMT
                    ", but the Mat has %" PetscInt_FMT " rows",
                    i, rows[i], mat->rmap->N);
  if (x_size == mat->rmap->n && b_size == mat->rmap->n) return MIRRORED_OK;
  return REFUSE("x and b have %" PetscInt_FMT " and %" PetscInt_FMT
                " local entries, but the Mat has %" PetscInt_FMT " local rows",
                x_size, b_size, mat->rmap->n);
}

/* Collective. */
static PetscErrorCode take_to_owners(Mat mat, PetscInt count, const PetscInt *rows,
                                     Zeroing *zeroing) {
  PetscFunctionBegin;
  PetscInt *named;
  PetscCall(PetscMalloc1(mat->rmap->n, &named));
  zeroing->rows = named;
  for (PetscInt i = 0; i < mat->rmap->n; i++) named[i] = -1;
  PetscSF owners;
  PetscCall(PetscSFCreate(PetscObjectComm((PetscObject)mat), &owners));
  PetscCall(PetscSFSetGraphLayout(owners, mat->rmap, count, NULL, PETSC_COPY_VALUES, rows));
  PetscCall(PetscSFReduceBegin(owners, MPIU_INT, rows, named, MPI_MAX));
  PetscCall(PetscSFReduceEnd(owners, MPIU_INT, rows, named, MPI_MAX));
  PetscCall(PetscSFDestroy(&owners));
  for (PetscInt i = 0; i < mat->rmap->n; i++)
    if (named[i] >= 0) named[zeroing->count++] = i;
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode mat_zero_rows(Mat mat, Work work, bool zeros_columns, PetscInt count,
                             const PetscInt rows[], PetscScalar diagonal, Vec x, Vec b) {
  PetscFunctionBegin;
  PetscCall(mat_check_square(mat, zeros_columns ? "MatZeroRowsColumns" : "MatZeroRows"));
  if (!x || !b) x = b = NULL;
  PetscInt x_size = mat->rmap->n, b_size = mat->rmap->n;
  if (x) PetscCall(VecGetLocalSize(x, &x_size));
  if (b) PetscCall(VecGetLocalSize(b, &b_size));
  PetscCall(mat_agree(mat, check_zeroing(mat, count, rows, x_size, b_size)));

  Vec copy = NULL;
  if (x && x == b) {
    PetscCall(VecDuplicate(x, &copy));
    PetscCall(VecCopy(x, copy));
  }
  Zeroing zeroing = {.diagonal = diagonal, .zeros_columns = zeros_columns};
  const Use uses[MAX_USES] = {{copy ? copy : x, MIRRORED_READ}, {b, MIRRORED_READ_WRITE}};
  PetscErrorCode code = take_to_owners(mat, count, rows, &zeroing);
  if (!code) code = mat_work(mat, work, &zeroing, uses);
  PetscCall(PetscFree(zeroing.rows));
  PetscCall(VecDestroy(&copy));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}
