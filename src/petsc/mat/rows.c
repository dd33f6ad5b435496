/* The operations of MATMIRRORED that walk its rows on the host. */
#include "petsc/mat/assembled.h"

/* A matrix's arrays, held on the host. */
typedef struct {
  Mat mat;
  MirroredPointer parts[PARTS_OF_A_MATRIX];
  bool is_wide[VALUES];
} Rows;

static void rows_end(Rows *rows) {
  for (size_t i = 0; i < PARTS_OF_A_MATRIX; i++)
    if (rows->parts[i].side) (void)mirrored_pointer_release(&rows->parts[i]);
}

/* Holds the pattern, and not yet the values. End it even if this fails. */
static MirroredStatus rows_begin(Rows *rows, Mat mat) {
  MirroredMatrix *matrix = ((Assembled *)mat->data)->matrix;
  *rows = (Rows){.mat = mat};
  for (size_t i = 0; i < VALUES; i++) {
    MirroredArray *part = matrix_part(matrix, i);
    MirroredType type = mirrored_array_type(part);
    rows->is_wide[i] = type == MIRRORED_INT64 || type == MIRRORED_UINT64;
    TRY(mirrored_array_acquire(part, MIRRORED_HOST, MIRRORED_READ, &rows->parts[i]));
  }
  return MIRRORED_OK;
}

static MirroredStatus rows_hold_values(Rows *rows, MirroredArray *values, MirroredAccess access) {
  return mirrored_array_acquire(values, MIRRORED_HOST, access, &rows->parts[VALUES]);
}

/* A negative number comes out too large. */
static size_t integer_at(const Rows *rows, size_t part, size_t i) {
  const void *integers = rows->parts[part].read;
  return rows->is_wide[part] ? ((const uint64_t *)integers)[i] : ((const uint32_t *)integers)[i];
}

static size_t start_of(const Rows *rows, PetscInt row) {
  return integer_at(rows, STARTS, (size_t)row);
}

static PetscInt global_column(const Rows *rows, size_t entry) {
  const Assembled *self = rows->mat->data;
  const PetscInt index = (PetscInt)integer_at(rows, INDICES, entry), owned = rows->mat->cmap->n;
  return index < owned ? rows->mat->cmap->rstart + index : self->ghost_columns[index - owned];
}

/* The matrix checks its pattern only for operations of its own. */
static MirroredStatus check_row(const Rows *rows, PetscInt row) {
  const Assembled *self = rows->mat->data;
  const char *name = mirrored_matrix_name(self->matrix);
  const size_t first = start_of(rows, row), end = start_of(rows, row + 1);
  const size_t columns = mirrored_array_count(mirrored_dat_local(self->sides.right));
  if (first > end || end > rows->parts[INDICES].count)
    return REFUSE("matrix \"%s\": row %" PetscInt_FMT " runs from entry %zu to %zu, of %zu", name,
                  row, first, end, rows->parts[INDICES].count);
  for (size_t k = first; k < end; k++)
    if (integer_at(rows, INDICES, k) >= columns)
      return REFUSE("matrix \"%s\": row %" PetscInt_FMT " names column %zu, but there are %zu",
                    name, row, integer_at(rows, INDICES, k), columns);
  return MIRRORED_OK;
}

static MirroredStatus check_rows(Mat mat) {
  Rows rows;
  MirroredStatus status = rows_begin(&rows, mat);
  for (PetscInt row = 0; row < mat->rmap->n && status == MIRRORED_OK; row++)
    status = check_row(&rows, row);
  rows_end(&rows);
  return status;
}

PetscErrorCode assembled_check_rows(Mat mat) {
  return mat_agree(mat, check_rows(mat));
}

MirroredStatus assembled_count_entries(Mat mat, size_t *count) {
  Rows rows;
  MirroredStatus status = rows_begin(&rows, mat);
  if (status == MIRRORED_OK) *count = start_of(&rows, mat->rmap->n) - start_of(&rows, 0);
  rows_end(&rows);
  return status;
}

/* ---- One row ---- */

/* PETSc's rows ascend. A column can come twice, as an owned element and as a ghost of it. */
static PetscErrorCode copy_row(const Rows *rows, PetscInt row, PetscInt *count) {
  Assembled *self = rows->mat->data;
  PetscFunctionBegin;
  CALL_LOCAL(check_row(rows, row));
  const size_t first = start_of(rows, row), length = start_of(rows, row + 1) - first;
  if (length > self->row_room) {
    self->row_room = 0;
    PetscCall(PetscFree2(self->row_columns, self->row_values));
    PetscCall(PetscMalloc2(2 * length, &self->row_columns, 2 * length, &self->row_values));
    self->row_room = 2 * length;
  }
  PetscInt *columns = self->row_columns;
  PetscScalar *values = self->row_values;
  const PetscScalar *stored = rows->parts[VALUES].read;
  for (size_t k = 0; k < length; k++) {
    columns[k] = global_column(rows, first + k);
    values[k] = stored ? stored[first + k] : 0;
  }
  if (length) PetscCall(PetscSortIntWithScalarArray((PetscInt)length, columns, values));
  *count = 0;
  for (size_t k = 0; k < length; k++) {
    if (*count && columns[*count - 1] == columns[k]) {
      values[*count - 1] += values[k];
    } else {
      columns[*count] = columns[k];
      values[(*count)++] = values[k];
    }
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode get_row(Mat mat, PetscInt row, PetscInt *count, PetscInt *columns[],
                              PetscScalar *values[]) {
  const Assembled *self = mat->data;
  PetscFunctionBegin;
  Rows rows;
  MirroredStatus status = rows_begin(&rows, mat);
  if (status == MIRRORED_OK && values)
    status = rows_hold_values(&rows, assembled_values(mat), MIRRORED_READ);
  PetscErrorCode code = PETSC_SUCCESS;
  if (status == MIRRORED_OK) code = copy_row(&rows, row - mat->rmap->rstart, count);
  rows_end(&rows);
  CALL_LOCAL(status);
  PetscCall(code);
  if (columns) *columns = self->row_columns;
  if (values) *values = self->row_values;
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Another Mat's values ---- */

/* Moves the entries of a row, which ascend, from `given` to their places in values. */
static PetscErrorCode place_row(const Rows *rows, PetscInt row, PetscInt count,
                                const PetscInt *columns, PetscScalar *given, PetscScalar *values) {
  PetscFunctionBegin;
  for (size_t k = start_of(rows, row); k < start_of(rows, row + 1); k++) {
    PetscInt place;
    PetscCall(PetscFindInt(global_column(rows, k), count, columns, &place));
    if (place < 0) continue;
    values[k] = given[place];
    given[place] = 0;
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode gather_rows(const Rows *rows, Mat source, PetscScalar *values,
                                  MirroredStatus *status) {
  PetscFunctionBegin;
  PetscScalar *left = NULL;
  for (PetscInt row = 0, room = 0; row < source->rmap->n && *status == MIRRORED_OK; row++) {
    const PetscInt global = source->rmap->rstart + row, *columns;
    const PetscScalar *given;
    PetscInt count;
    PetscCall(MatGetRow(source, global, &count, &columns, &given));
    if (!left || count > room) {
      PetscCall(PetscFree(left));
      room = count + 1;
      PetscCall(PetscMalloc1(room, &left));
    }
    for (PetscInt k = 0; k < count; k++) left[k] = given[k];
    PetscCall(place_row(rows, row, count, columns, left, values));
    for (PetscInt k = 0; k < count && *status == MIRRORED_OK; k++)
      if (left[k] != 0)
        *status = REFUSE("the source has a value in row %" PetscInt_FMT ", column %" PetscInt_FMT
                         ", where the " MATMIRRORED " Mat has no entry, and cannot gain one",
                         global, columns[k]);
    PetscCall(MatRestoreRow(source, global, &count, &columns, &given));
  }
  PetscCall(PetscFree(left));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static MirroredStatus check_sizes(Mat mat, Mat source) {
  if (source->rmap->n == mat->rmap->n && source->cmap->N == mat->cmap->N) return MIRRORED_OK;
  return REFUSE("the source has %" PetscInt_FMT " local rows of %" PetscInt_FMT
                " columns, but the " MATMIRRORED " Mat has %" PetscInt_FMT " of %" PetscInt_FMT,
                source->rmap->n, source->cmap->N, mat->rmap->n, mat->cmap->N);
}

PetscErrorCode assembled_gather(Mat mat, Mat source, MirroredArray **values) {
  const size_t count = mirrored_array_count(assembled_values(mat));
  PetscFunctionBegin;
  PetscCall(mat_agree(mat, check_sizes(mat, source)));
  PetscCall(assembled_check_rows(mat));
  Rows rows = {0};
  MirroredStatus status = flat_create(mat_context(mat), SCALAR_TYPE, count, values);
  if (status == MIRRORED_OK) status = rows_begin(&rows, mat);
  if (status == MIRRORED_OK) status = rows_hold_values(&rows, *values, MIRRORED_READ_WRITE);
  PetscErrorCode code = PETSC_SUCCESS;
  if (status == MIRRORED_OK) code = gather_rows(&rows, source, rows.parts[VALUES].write, &status);
  rows_end(&rows);
  if (code) status = REFUSE("a row of the source could not be read");
  code = mat_agree(mat, status);
  if (code) mirrored_array_destroy(*values);
  if (code) *values = NULL;
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- MatDiagonalScale ---- */

/* Either array of factors may be NULL. */
static MirroredStatus scale_entries(Mat mat, MirroredArray *left, MirroredArray *right) {
  MirroredPointer of_rows = {0}, of_columns = {0};
  Rows rows = {0};
  MirroredStatus status = MIRRORED_OK;
  if (left) status = mirrored_array_acquire(left, MIRRORED_HOST, MIRRORED_READ, &of_rows);
  if (right && status == MIRRORED_OK)
    status = mirrored_array_acquire(right, MIRRORED_HOST, MIRRORED_READ, &of_columns);
  if (status == MIRRORED_OK) status = rows_begin(&rows, mat);
  if (status == MIRRORED_OK)
    status = rows_hold_values(&rows, assembled_values(mat), MIRRORED_READ_WRITE);
  const PetscScalar *l = of_rows.read, *r = of_columns.read;
  PetscScalar *values = rows.parts[VALUES].write;
  for (PetscInt row = 0; status == MIRRORED_OK && row < mat->rmap->n; row++)
    for (size_t k = start_of(&rows, row); k < start_of(&rows, row + 1); k++)
      values[k] *= (l ? l[row] : 1) * (r ? r[integer_at(&rows, INDICES, k)] : 1);
  rows_end(&rows);
  if (of_rows.side) (void)mirrored_pointer_release(&of_rows);
  if (of_columns.side) (void)mirrored_pointer_release(&of_columns);
  return status;
}

static MirroredStatus scale_by_arrays(Mat mat, MirroredArray *const *arrays, const void *details) {
  (void)details;
  MirroredDat *right = ((Assembled *)mat->data)->sides.right;
  if (!arrays[1]) return scale_entries(mat, arrays[0], NULL);
  TRY(mirrored_array_copy(arrays[1], mirrored_dat_owned(right)));
  TRY(mirrored_dat_update_ghosts(right));
  return scale_entries(mat, arrays[0], mirrored_dat_local(right));
}

static PetscErrorCode scale_by_diagonals(Mat mat, Vec left, Vec right) {
  PetscFunctionBegin;
  PetscInt rows = mat->rmap->n, columns = mat->cmap->n;
  if (left) PetscCall(VecGetLocalSize(left, &rows));
  if (right) PetscCall(VecGetLocalSize(right, &columns));
  MirroredStatus status =
      rows == mat->rmap->n && columns == mat->cmap->n
          ? check_rows(mat)
          : REFUSE("MatDiagonalScale has factors for %" PetscInt_FMT " by %" PetscInt_FMT
                   " local entries, but the Mat has %" PetscInt_FMT " by %" PetscInt_FMT,
                   rows, columns, mat->rmap->n, mat->cmap->n);
  PetscCall(mat_agree(mat, status));
  const Use uses[MAX_USES] = {{left, MIRRORED_READ}, {right, MIRRORED_READ}};
  PetscCall(mat_work(mat, scale_by_arrays, NULL, uses));
  PetscFunctionReturn(PETSC_SUCCESS);
}

void assembled_set_host_operations(Mat mat) {
  mat->ops->getrow = get_row;
  mat->ops->diagonalscale = scale_by_diagonals;
}
