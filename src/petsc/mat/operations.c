/* The operations of MATMIRRORED that run on the active side. */
#include "petsc/mat/assembled.h"

static MirroredMatrix *matrix_of(Mat mat) {
  return ((Assembled *)mat->data)->matrix;
}

static PetscErrorCode log_flops(Mat mat, int for_each_entry) {
  PetscLogDouble entries = (PetscLogDouble)mirrored_array_count(assembled_values(mat));
  PetscFunctionBegin;
  PetscCall(PetscLogFlops(for_each_entry * entries));
  (void)entries, (void)for_each_entry; /* PETSc may have no log */
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Products ---- */

static MirroredStatus multiply_arrays(Mat mat, MirroredArray *const *arrays, const void *op) {
  MirroredArray *x = arrays[0], *y = arrays[1], *z = arrays[2];
  if (y && y != z) TRY(mirrored_array_copy(y, z));
  return mirrored_matrix_multiply(*(const MirroredTranspose *)op, mirrored_scalar_real(1),
                                  matrix_of(mat), x, mirrored_scalar_real(y ? 1 : 0), z);
}

/* z = op(mat) x + y, where y may be NULL. */
static PetscErrorCode product(Mat mat, MirroredTranspose op, Vec x, Vec y, Vec z) {
  PetscFunctionBegin;
  const Use uses[] = {{x, MIRRORED_READ}, {y, MIRRORED_READ}, {z, MIRRORED_WRITE}};
  PetscCall(mat_work(mat, multiply_arrays, &op, uses));
  PetscCall(log_flops(mat, 2));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode multiply(Mat mat, Vec x, Vec z) {
  return product(mat, MIRRORED_NO_TRANSPOSE, x, NULL, z);
}

static PetscErrorCode multiply_add(Mat mat, Vec x, Vec y, Vec z) {
  return product(mat, MIRRORED_NO_TRANSPOSE, x, y, z);
}

static PetscErrorCode multiply_transpose(Mat mat, Vec x, Vec z) {
  return product(mat, MIRRORED_TRANSPOSE, x, NULL, z);
}

static PetscErrorCode multiply_transpose_add(Mat mat, Vec x, Vec y, Vec z) {
  return product(mat, MIRRORED_TRANSPOSE, x, y, z);
}

static PetscErrorCode multiply_hermitian(Mat mat, Vec x, Vec z) {
  return product(mat, MIRRORED_CONJUGATE_TRANSPOSE, x, NULL, z);
}

static PetscErrorCode multiply_hermitian_add(Mat mat, Vec x, Vec y, Vec z) {
  return product(mat, MIRRORED_CONJUGATE_TRANSPOSE, x, y, z);
}

/* ---- The diagonal ---- */

static MirroredStatus read_diagonal(Mat mat, MirroredArray *const *arrays, const void *details) {
  (void)details;
  return mirrored_matrix_read_diagonal(matrix_of(mat), arrays[0]);
}

static PetscErrorCode get_diagonal(Mat mat, Vec diagonal) {
  PetscFunctionBegin;
  PetscCall(mat_check_square(mat, "MatGetDiagonal"));
  PetscCall(mat_work(mat, read_diagonal, NULL, (Use[MAX_USES]){{diagonal, MIRRORED_WRITE}}));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static MirroredStatus write_diagonal(Mat mat, MirroredArray *const *arrays, const void *access) {
  return mirrored_matrix_write_diagonal(matrix_of(mat), arrays[0], *(const MirroredAccess *)access);
}

static PetscErrorCode set_diagonal(Mat mat, Vec diagonal, InsertMode mode) {
  PetscFunctionBegin;
  PetscCall(mat_check_square(mat, "MatDiagonalSet"));
  PetscCheck(mode == INSERT_VALUES || mode == ADD_VALUES, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG,
             "MatDiagonalSet takes INSERT_VALUES or ADD_VALUES, not %d", (int)mode);
  const MirroredAccess access = mode == ADD_VALUES ? MIRRORED_INC : MIRRORED_WRITE;
  PetscCall(mat_work(mat, write_diagonal, &access, (Use[MAX_USES]){{diagonal, MIRRORED_READ}}));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode shift_by(Mat mat, PetscScalar shift) {
  MirroredArray *shifts = mirrored_dat_owned(((Assembled *)mat->data)->sides.left);
  PetscFunctionBegin;
  PetscCall(mat_check_square(mat, "MatShift"));
  CALL_LOCAL(mirrored_array_fill(scalar_of(shift), shifts));
  CALL_LOCAL(mirrored_matrix_write_diagonal(matrix_of(mat), shifts, MIRRORED_INC));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Dirichlet rows ---- */

static MirroredStatus zero(Mat mat, MirroredArray *const *arrays, const void *details) {
  const Zeroing *zeroing = details;
  MirroredArray *rows = NULL;
  TRY(mirrored_array_create_from(mat_context(mat), INDEX_TYPE, 1, &zeroing->count, zeroing->rows,
                                 &rows));
  MirroredStatus status =
      (zeroing->zeros_columns ? mirrored_matrix_zero_rows_and_columns : mirrored_matrix_zero_rows)(
          matrix_of(mat), rows, scalar_of(zeroing->diagonal), arrays[0], arrays[1]);
  mirrored_array_destroy(rows);
  return status;
}

static PetscErrorCode zero_rows(Mat mat, PetscInt count, const PetscInt rows[],
                                PetscScalar diagonal, Vec x, Vec b) {
  return mat_zero_rows(mat, zero, false, count, rows, diagonal, x, b);
}

static PetscErrorCode zero_rows_and_columns(Mat mat, PetscInt count, const PetscInt rows[],
                                            PetscScalar diagonal, Vec x, Vec b) {
  return mat_zero_rows(mat, zero, true, count, rows, diagonal, x, b);
}

/* ---- All the values ---- */

static PetscErrorCode scale_by(Mat mat, PetscScalar scale) {
  PetscFunctionBegin;
  CALL_LOCAL(mirrored_array_scale(scalar_of(scale), assembled_values(mat)));
  PetscCall(log_flops(mat, 1));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode zero_entries(Mat mat) {
  PetscFunctionBegin;
  CALL_LOCAL(mirrored_array_fill(mirrored_scalar_real(0), assembled_values(mat)));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* 0 once its pattern has been written. */
static PetscObjectId family_of(Mat mat) {
  const Assembled *self = mat->data;
  return mat->nonzerostate == self->first_pattern ? self->family : 0;
}

/* y = a x + b y, both of this type. */
static PetscErrorCode combine(PetscScalar a, Mat x, PetscScalar b, Mat y) {
  PetscFunctionBegin;
  MirroredArray *gathered = NULL;
  if (!family_of(x) || family_of(x) != family_of(y)) {
    PetscCall(assembled_check_rows(x));
    PetscCall(assembled_gather(y, x, &gathered));
  }
  MirroredStatus status = mirrored_array_axpby(
      scalar_of(a), gathered ? gathered : assembled_values(x), scalar_of(b), assembled_values(y));
  mirrored_array_destroy(gathered);
  CALL_LOCAL(status);
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode axpy(Mat y, PetscScalar a, Mat x, MatStructure structure) {
  (void)structure;
  PetscFunctionBegin;
  PetscCall(combine(a, x, 1, y));
  PetscCall(log_flops(y, 2));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode copy(Mat x, Mat y, MatStructure structure) {
  PetscFunctionBegin;
  if (y->ops->copy == copy) PetscFunctionReturn(combine(1, x, 0, y));
  Mat aij;
  PetscCall(assembled_to_aij(x, &aij));
  PetscErrorCode code = MatCopy(aij, y, structure);
  PetscCall(MatDestroy(&aij));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* The pattern is copied on the host, which is where a matrix reads it. */
static MirroredStatus duplicate_pattern(MirroredArray *part, bool shares, MirroredArray **result) {
  const size_t count = mirrored_array_count(part);
  if (shares) return mirrored_array_reshape(part, 1, &count, result);
  MirroredPointer held;
  TRY(mirrored_array_acquire(part, MIRRORED_HOST, MIRRORED_READ, &held));
  MirroredStatus status = mirrored_array_create_from(
      mirrored_array_context(part), mirrored_array_type(part), 1, &count, held.read, result);
  (void)mirrored_pointer_release(&held);
  return status;
}

static MirroredStatus duplicate_matrix(MirroredMatrix *matrix, MatDuplicateOption option,
                                       MirroredMatrix **duplicate) {
  MirroredArray *parts[PARTS_OF_A_MATRIX] = {0}, *values = mirrored_matrix_values(matrix);
  MirroredStatus status = flat_create(mirrored_array_context(values), SCALAR_TYPE,
                                      mirrored_array_count(values), &parts[VALUES]);
  if (status == MIRRORED_OK && option == MAT_COPY_VALUES)
    status = mirrored_array_copy(values, parts[VALUES]);
  for (size_t i = 0; i < VALUES && status == MIRRORED_OK; i++)
    status =
        duplicate_pattern(matrix_part(matrix, i), option == MAT_SHARE_NONZERO_PATTERN, &parts[i]);
  if (status == MIRRORED_OK)
    status =
        mirrored_matrix_create(mirrored_matrix_row_set(matrix), mirrored_matrix_column_set(matrix),
                               parts[STARTS], parts[INDICES], parts[VALUES], duplicate);
  for (size_t i = 0; i < PARTS_OF_A_MATRIX; i++) mirrored_array_destroy(parts[i]);
  return status;
}

static PetscErrorCode duplicate(Mat mat, MatDuplicateOption option, Mat *result) {
  const Assembled *self = mat->data;
  PetscFunctionBegin;
  MirroredMatrix *matrix = NULL;
  PetscErrorCode code = mat_agree(mat, duplicate_matrix(self->matrix, option, &matrix));
  if (!code) code = assembled_create(matrix, mat, self->ghost_columns, result);
  mirrored_matrix_destroy(matrix);
  PetscCall(code);
  if (family_of(mat)) ((Assembled *)(*result)->data)->family = family_of(mat);
  PetscFunctionReturn(PETSC_SUCCESS);
}

void assembled_set_operations(Mat mat) {
  mat->ops->mult = multiply;
  mat->ops->multadd = multiply_add;
  mat->ops->multtranspose = multiply_transpose;
  mat->ops->multtransposeadd = multiply_transpose_add;
  mat->ops->multhermitiantranspose = multiply_hermitian;
  mat->ops->multhermitiantransposeadd = multiply_hermitian_add;
  mat->ops->getdiagonal = get_diagonal;
  mat->ops->diagonalset = set_diagonal;
  mat->ops->shift = shift_by;
  mat->ops->zerorows = zero_rows;
  mat->ops->zerorowscolumns = zero_rows_and_columns;
  mat->ops->scale = scale_by;
  mat->ops->zeroentries = zero_entries;
  mat->ops->axpy = axpy;
  mat->ops->copy = copy;
  mat->ops->duplicate = duplicate;
}
