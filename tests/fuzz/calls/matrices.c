/* Sparse matrices, whose structure later steps may overwrite with anything. */
#include "world.h"

static double values[MAX_VALUES + 1];

void step_sparse(World *world) {
  const Set *rows = any_set(world);
  const Set *columns = input_chance(&world->input, 3) ? any_set(world) : rows;
  const size_t width = columns->size < 2 ? columns->size : 2, entries = rows->size * width;
  Array *starts = new_array(world, MIRRORED_INT32, rows->size + 1, 1, entries + 1);
  for (size_t i = 0; i <= rows->size; i++) values[i] = (double)(i * width);
  array_assign(world, starts, values);
  Array *indices = new_array(world, MIRRORED_INT32, entries, 1, columns->size);
  for (size_t k = 0; k < entries; k++)
    values[k] = (double)((k / width + k % width) % columns->size);
  array_assign(world, indices, values);
  const Array *numbers = fitting_array(world, MIRRORED_FLOAT64, entries, 1, 4);

  Sparse *matrix = &world->sparses[world->sparse_count];
  *matrix =
      (Sparse){NULL, rows->size, columns->size, starts->region, indices->region, numbers->region};
  expect(world, !rows->handle || !columns->handle, WRONG);
  expect_array(world, starts, MIRRORED_INT32, rows->size + 1);
  expect_array(world, indices, MIRRORED_INT32, entries);
  expect_array(world, numbers, MIRRORED_FLOAT64, entries);
  world->sparse_count +=
      CALL(world, mirrored_matrix_create(rows->handle, columns->handle, starts->handle,
                                         indices->handle, numbers->handle, &matrix->handle));
}

static const Sparse *any_sparse(World *world) {
  if (!world->sparse_count) step_sparse(world);
  if (!world->sparse_count) return NULL;
  const Sparse *matrix = &world->sparses[input_below(&world->input, world->sparse_count)];
  return region_is_tame(matrix->values) ? matrix : NULL;
}

static size_t start_of(const Sparse *matrix, size_t row) {
  return (size_t)region_values(matrix->starts)[row];
}

static size_t column_of(const Sparse *matrix, size_t entry) {
  return (size_t)region_values(matrix->indices)[entry];
}

/* The first entry of a row that is in that column, or SIZE_MAX. */
static size_t find_entry(const Sparse *matrix, size_t row, size_t column) {
  for (size_t k = start_of(matrix, row); k < start_of(matrix, row + 1); k++)
    if (column_of(matrix, k) == column) return k;
  return SIZE_MAX;
}

static bool is_valid(const Sparse *matrix) {
  if (!region_is_below(matrix->starts, region_count(matrix->indices) + 1)) return false;
  for (size_t row = 0; row < matrix->rows; row++) {
    if (start_of(matrix, row) > start_of(matrix, row + 1)) return false;
    for (size_t k = start_of(matrix, row); k < start_of(matrix, row + 1); k++)
      if (!region_is_below((Region){matrix->indices.store, k, 1, 1}, matrix->columns)) return false;
    for (size_t k = start_of(matrix, row); k < start_of(matrix, row + 1); k++)
      if (find_entry(matrix, row, column_of(matrix, k)) != k) return false;
  }
  return true;
}

/* What is derived from the structure may stand in for it. Returns whether that is valid. */
static bool expect_of_matrix(World *world, const Sparse *matrix, bool writes) {
  const bool has_structure = is_valid(matrix);
  expect(world, !matrix->handle || !has_structure, WRONG);
  allow(world, is_busy(world, matrix->starts, false) || is_busy(world, matrix->indices, false),
        BUSY);
  allow(world, is_busy(world, matrix->values, writes), BUSY);
  return has_structure;
}

static void expect_of_output(World *world, const Sparse *matrix, const Array *array, size_t count) {
  expect_array(world, array, MIRRORED_FLOAT64, count);
  expect(world, regions_overlap(array->region, matrix->values), WRONG);
  expect(world, is_busy(world, array->region, true), BUSY);
}

void step_multiply(World *world) {
  const Sparse *a = any_sparse(world);
  if (!a) return;
  const bool transposes = input_chance(&world->input, 2);
  const size_t inputs = transposes ? a->rows : a->columns;
  const size_t outputs = transposes ? a->columns : a->rows;
  const Array *x = fitting_array(world, MIRRORED_FLOAT64, inputs, 1, 4);
  const Array *y = fitting_array(world, MIRRORED_FLOAT64, outputs, 1, 4);
  const double beta = (double)input_below(&world->input, 3);
  if (!region_is_tame(x->region) || !region_is_tame(y->region)) return;
  expect_of_matrix(world, a, false);
  expect_of_output(world, a, y, outputs);
  expect_array(world, x, MIRRORED_FLOAT64, inputs);
  expect(world, regions_overlap(x->region, y->region), WRONG);
  (outputs ? expect : allow)(world, is_busy(world, x->region, false), BUSY);
  const MirroredTranspose op = transposes ? MIRRORED_TRANSPOSE : MIRRORED_NO_TRANSPOSE;
  if (!CALL(world, mirrored_matrix_multiply(op, mirrored_scalar_real(2), a->handle, x->handle,
                                            mirrored_scalar_real(beta), y->handle)))
    return;
  double *to = region_values(y->region);
  for (size_t i = 0; i < outputs; i++) to[i] *= beta;
  for (size_t row = 0; row < a->rows; row++)
    for (size_t k = start_of(a, row); k < start_of(a, row + 1); k++)
      to[transposes ? column_of(a, k) : row] +=
          2 * region_values(a->values)[k] *
          region_values(x->region)[transposes ? row : column_of(a, k)];
}

void step_diagonal(World *world) {
  const Sparse *a = any_sparse(world);
  if (!a) return;
  const Array *diagonal = fitting_array(world, MIRRORED_FLOAT64, a->rows, 1, 4);
  expect_of_matrix(world, a, false);
  expect_of_output(world, a, diagonal, a->rows);
  expect(world, a->rows != a->columns, WRONG);
  if (!CALL(world, mirrored_matrix_read_diagonal(a->handle, diagonal->handle))) return;
  for (size_t row = 0; row < a->rows; row++) {
    const size_t k = find_entry(a, row, row);
    region_values(diagonal->region)[row] = k == SIZE_MAX ? 0 : region_values(a->values)[k];
  }
}

void step_zero_rows(World *world) {
  const Sparse *a = any_sparse(world);
  if (!a) return;
  const Array *list = fitting_array(world, MIRRORED_INT32, choose_rows(world), 1, a->rows);
  const double *rows = region_values(list->region);
  const double diagonal = (double)input_below(&world->input, 2);
  const size_t count = region_count(list->region);
  const bool has_structure = expect_of_matrix(world, a, true);
  const bool has_rows = region_is_below(list->region, a->rows);
  expect_array(world, list, MIRRORED_INT32, count);
  expect(world, !has_rows || a->rows != a->columns, WRONG);
  allow(world, is_busy(world, list->region, false), BUSY);
  for (size_t i = 0; i < count && has_structure && has_rows && diagonal != 0; i++)
    expect(world, find_entry(a, (size_t)rows[i], (size_t)rows[i]) == SIZE_MAX, WRONG);
  if (!CALL(world, mirrored_matrix_zero_rows(a->handle, list->handle,
                                             mirrored_scalar_real(diagonal), NULL, NULL)))
    return;
  for (size_t i = 0; i < count; i++) {
    const size_t row = (size_t)rows[i];
    for (size_t k = start_of(a, row); k < start_of(a, row + 1); k++)
      region_values(a->values)[k] = column_of(a, k) == row ? diagonal : 0;
  }
}
