/* The diagonal, and zeroing rows and columns. */
#include "sparse/model.h"

static void check_entries(MirroredMatrix *a, Sparse *sparse, Dense expected) {
  for (size_t row = 0; row < sparse->rows; row++)
    for (size_t k = (size_t)sparse->starts[row]; k < (size_t)sparse->starts[row + 1]; k++)
      sparse->values[k] = *dense_at(expected, row, (size_t)sparse->indices[k]);
  ASSERT_VECTOR(mirrored_matrix_values(a), sparse->values);
}

static void check_diagonal(uint64_t random, MirroredType type, size_t size) {
  Sparse sparse = sparse_random(&random, type, size, size, 6, true);
  MirroredMatrix *a = matrix_of(&sparse);
  Dense dense = dense_of(&sparse);
  Complex *given = random_vector(&random, type, size);
  Complex *expected = test_allocate(size, sizeof *expected);
  MirroredArray *input = vector_of(type, size, given), *output = vector_of(type, size, given);
  for (int adds = 1; adds >= 0; adds--) {
    ASSERT_OK(mirrored_matrix_write_diagonal(a, input, adds ? MIRRORED_INC : MIRRORED_WRITE));
    for (size_t i = 0; i < size; i++)
      expected[i] = *dense_at(dense, i, i) = given[i] + adds * *dense_at(dense, i, i);
    check_entries(a, &sparse, dense);
    ASSERT_OK(mirrored_matrix_read_diagonal(a, output));
    ASSERT_VECTOR(output, expected);
  }
}

static void check_zeroing(uint64_t random, MirroredType type, size_t size, bool zeros_columns,
                          bool lifts) {
  Sparse sparse = sparse_random(&random, type, size, size, 6, true);
  MirroredMatrix *a = matrix_of(&sparse);
  Dense dense = dense_of(&sparse);
  Complex *x = random_vector(&random, type, size), *b = random_vector(&random, type, size);
  Complex pivot = *random_vector(&random, type, 1) + 5;
  bool *is_marked = test_allocate(size, sizeof *is_marked);
  double *rows = test_allocate(size / 2, sizeof *rows);
  for (size_t i = 0; i < size / 2; i++) {
    rows[i] = (double)test_random(&random, size);
    is_marked[(size_t)rows[i]] = true;
  }
  MirroredArray *right = lifts ? vector_of(type, size, b) : NULL;
  dense_zero(dense, is_marked, zeros_columns, pivot, x, b);
  for (size_t i = 0; i < size; i++) x[i] = is_marked[i] ? x[i] : NAN;

  ASSERT_OK((zeros_columns ? mirrored_matrix_zero_rows_and_columns : mirrored_matrix_zero_rows)(
      a, test_table(lifts ? MIRRORED_INT64 : MIRRORED_UINT32, size / 2, 1, rows), scalar_of(pivot),
      lifts ? vector_of(type, size, x) : NULL, right));
  check_entries(a, &sparse, dense);
  if (lifts) ASSERT_VECTOR(right, b);
}

static void check_all(MirroredType type, size_t size) {
  check_diagonal(size, type, size);
  for (unsigned i = 0; i < 4; i++) check_zeroing(size + i, type, size, i & 1, i & 2);
}

TEST(the_diagonal_and_zeroing_match_a_dense_matrix, ANY_DEVICE) {
  check_all(MIRRORED_FLOAT64, 0);
  check_all(MIRRORED_FLOAT64, 1);
  check_all(MIRRORED_FLOAT64, 270);
}

TEST(so_do_complex_ones, HOST_ONLY | SIMULATORS) {
  check_all(MIRRORED_COMPLEX64, 30);
}

TEST(a_long_diagonal_is_read_in_chunks, HOST_ONLY | DRIVER_ONLY) {
  enum { SIZE = 20001 };
  uint64_t random = 1;
  Sparse sparse = sparse_random(&random, MIRRORED_FLOAT64, SIZE, SIZE, 0, true);
  MirroredArray *diagonal = test_array(MIRRORED_FLOAT64, SIZE, NULL);
  ASSERT_OK(mirrored_matrix_read_diagonal(matrix_of(&sparse), diagonal));
  ASSERT_VECTOR(diagonal, sparse.values);
}

TEST(a_row_with_no_diagonal_entry_reads_as_zero_and_takes_only_zero, ANY_DEVICE) {
  MirroredMatrix *a = matrix_of(&(Sparse){MIRRORED_FLOAT64, 2, 2, 3, (double[]){0, 2, 3},
                                          (double[]){1, 0, 0}, (Complex[]){1, 2, 3}});
  MirroredArray *d = TEST_DOUBLES(9, 9), *values = mirrored_matrix_values(a);
  ASSERT_OK(mirrored_matrix_read_diagonal(a, d));
  ASSERT_VALUES(d, 2, 0);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_matrix_write_diagonal(a, d, MIRRORED_INC),
               "matrix \"a\"", "row 1 has no diagonal entry");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_matrix_zero_rows(a, INTEGERS(0, 1), REAL(1), NULL, NULL),
               "row 1 has no diagonal entry");
  ASSERT_VALUES(values, 1, 2, 3);
  ASSERT_OK(mirrored_matrix_zero_rows(a, INTEGERS(0), REAL(7), NULL, NULL));
  ASSERT_OK(mirrored_matrix_zero_rows(a, INTEGERS(1), REAL(0), NULL, NULL));
  ASSERT_VALUES(values, 0, 7, 0);
}

TEST(zeroing_rows_may_scale_x_in_place_by_a_scalar_in_an_array, ANY_DEVICE) {
  MirroredMatrix *a = small_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 2, 3);
  ASSERT_OK(mirrored_matrix_zero_rows(a, INTEGERS(2, 2), IN_ARRAY(TEST_DOUBLES(10)), x, x));
  ASSERT_VALUES(x, 1, 2, 30);
  ASSERT_VALUES(mirrored_matrix_values(a), 2, 1, 3, 4, 0, 10);
}
