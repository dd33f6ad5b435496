#include "sparse/model.h"

static bool is_complex(MirroredType type) {
  return type >= MIRRORED_COMPLEX64;
}

static Complex random_number(uint64_t *random, MirroredType type) {
  double real = (double)test_random(random, 9) - 4;
  return is_complex(type) ? real + ((double)test_random(random, 9) - 4) * I : real;
}

Complex *random_vector(uint64_t *random, MirroredType type, size_t count) {
  Complex *values = test_allocate(count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = random_number(random, type);
  return values;
}

static const double *numbers_of(MirroredType type, size_t count, const Complex *values) {
  if (is_complex(type)) return (const double *)values;
  double *numbers = test_allocate(count, sizeof *numbers);
  for (size_t i = 0; i < count; i++) numbers[i] = creal(values[i]);
  return numbers;
}

MirroredArray *vector_of(MirroredType type, size_t count, const Complex *values) {
  return test_table(type, count, 1, numbers_of(type, count, values));
}

MirroredScalar scalar_of(Complex value) {
  return mirrored_scalar_complex(creal(value), cimag(value));
}

void check_vector(const char *file, int line, MirroredArray *array, const Complex *expected) {
  MirroredType type = mirrored_array_type(array);
  size_t count = mirrored_array_count(array);
  test_check_values(file, line, array, MIRRORED_HOST, is_complex(type) ? 2 * count : count,
                    numbers_of(type, count, expected), 0);
}

/* ---- Compressed rows ---- */

static void add_entry(Sparse *sparse, size_t row, size_t column) {
  for (size_t k = (size_t)sparse->starts[row]; k < sparse->entries; k++)
    if (sparse->indices[k] == (double)column) return;
  sparse->indices[sparse->entries++] = (double)column;
}

Sparse sparse_random(uint64_t *random, MirroredType type, size_t rows, size_t columns,
                     size_t longest, bool has_diagonal) {
  Sparse sparse = {.type = type,
                   .rows = rows,
                   .columns = columns,
                   .starts = test_allocate(rows + 1, sizeof(double)),
                   .indices = test_allocate(rows * (longest + 1), sizeof(double))};
  for (size_t row = 0; row < rows; row++) {
    for (size_t left = columns ? test_random(random, longest + 1) : 0; left > 0; left--)
      add_entry(&sparse, row, test_random(random, columns));
    if (has_diagonal) add_entry(&sparse, row, row);
    sparse.starts[row + 1] = (double)sparse.entries;
  }
  sparse.values = random_vector(random, type, sparse.entries);
  return sparse;
}

MirroredMatrix *matrix_on(MirroredSet *rows, MirroredSet *columns, const Sparse *sparse,
                          MirroredType start_type, MirroredType index_type) {
  MirroredMatrix *matrix = NULL;
  ASSERT_OK(mirrored_matrix_create(
      rows, columns, test_table(start_type, sparse->rows + 1, 1, sparse->starts),
      test_table(index_type, sparse->entries, 1, sparse->indices),
      vector_of(sparse->type, sparse->entries, sparse->values), &matrix));
  TEST_DEFER(matrix);
  ASSERT_OK(mirrored_matrix_set_name(matrix, "a"));
  return matrix;
}

MirroredMatrix *matrix_of(const Sparse *sparse) {
  return matrix_on(test_set("rows", sparse->rows), test_set("columns", sparse->columns), sparse,
                   MIRRORED_INT32, MIRRORED_INT32);
}

MirroredMatrix *small_matrix(void) {
  return matrix_of(&(Sparse){MIRRORED_FLOAT64, 3, 3, 6, (double[]){0, 2, 4, 6},
                             (double[]){0, 1, 1, 2, 0, 2}, (Complex[]){2, 1, 3, 4, 5, 6}});
}

/* ---- The reference ---- */

Dense dense_zeros(size_t rows, size_t columns) {
  return (Dense){rows, columns, test_allocate(rows * columns, sizeof(Complex))};
}

Dense dense_of(const Sparse *sparse) {
  Dense dense = dense_zeros(sparse->rows, sparse->columns);
  for (size_t row = 0; row < sparse->rows; row++)
    for (size_t k = (size_t)sparse->starts[row]; k < (size_t)sparse->starts[row + 1]; k++)
      *dense_at(dense, row, (size_t)sparse->indices[k]) = sparse->values[k];
  return dense;
}

void dense_multiply(MirroredTranspose op, Complex alpha, Dense a, const Complex *x, Complex beta,
                    Complex *y) {
  bool turns = op != MIRRORED_NO_TRANSPOSE;
  for (size_t i = 0; i < (turns ? a.columns : a.rows); i++) {
    Complex sum = 0;
    for (size_t j = 0; j < (turns ? a.rows : a.columns); j++) {
      Complex value = turns ? *dense_at(a, j, i) : *dense_at(a, i, j);
      sum += (op == MIRRORED_CONJUGATE_TRANSPOSE ? conj(value) : value) * x[j];
    }
    y[i] = alpha * sum + beta * y[i];
  }
}

void dense_zero(Dense a, const bool *is_marked, bool zeros_columns, Complex diagonal,
                const Complex *x, Complex *b) {
  for (size_t i = 0; i < a.rows; i++) {
    for (size_t j = 0; j < a.columns; j++) {
      if (!is_marked[i] && !(zeros_columns && is_marked[j])) continue;
      if (b) b[i] -= *dense_at(a, i, j) * x[j];
      *dense_at(a, i, j) = i == j ? diagonal : 0;
    }
    if (b && is_marked[i]) b[i] = diagonal * x[i];
  }
}
