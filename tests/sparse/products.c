/* The values of products. */
#include "sparse/matrix.h"
#include "sparse/model.h"

enum { QUICK_COMPILERS = HOST_ONLY | OCLGRIND_ONLY };

static void check_products(uint64_t *random, const Sparse *sparse, MirroredMatrix *a) {
  MirroredType type = sparse->type;
  Dense dense = dense_of(sparse);
  for (MirroredTranspose op = 0; op <= MIRRORED_CONJUGATE_TRANSPOSE; op++) {
    size_t inputs = op ? sparse->rows : sparse->columns;
    size_t outputs = op ? sparse->columns : sparse->rows;
    Complex *x = random_vector(random, type, inputs), *y = random_vector(random, type, outputs);
    Complex *scalars = random_vector(random, type, 2);
    MirroredArray *input = vector_of(type, inputs, x), *output = vector_of(type, outputs, y);
    for (int turn = 0; turn < 2; turn++) {
      Complex alpha = scalars[0] + 5, beta = turn ? 0 : scalars[1] + 5;
      ASSERT_OK(mirrored_matrix_multiply(op, scalar_of(alpha), a, input, scalar_of(beta), output));
      dense_multiply(op, alpha, dense, x, beta, y);
      ASSERT_VECTOR(output, y);
    }
  }
}

static void check_random(uint64_t seed, MirroredType type, size_t rows, size_t columns,
                         size_t longest) {
  Sparse sparse = sparse_random(&seed, type, rows, columns, longest, false);
  check_products(&seed, &sparse, matrix_of(&sparse));
}

TEST(rows_of_any_length_give_the_dense_product, ANY_DEVICE) {
  static const size_t shapes[][3] = {{1, 1, 9},    {300, 290, 3}, {70, 90, 12},
                                     {19, 60, 40}, {3, 400, 600}, {280, 2, 4}};
  for (size_t i = 0; i < LENGTH(shapes); i++)
    check_random(i, MIRRORED_FLOAT64, shapes[i][0], shapes[i][1], shapes[i][2]);
}

TEST(empty_matrices_are_ordinary, ANY_DEVICE) {
  static const size_t shapes[][2] = {{0, 0}, {0, 4}, {4, 0}, {5, 3}};
  for (size_t i = 0; i < LENGTH(shapes); i++)
    check_random(i, MIRRORED_FLOAT64, shapes[i][0], shapes[i][1], 0);
}

TEST(complex_products_conjugate_only_when_asked, ANY_DEVICE) {
  check_random(1, MIRRORED_COMPLEX128, 23, 31, 12);
}

TEST_LOOP(single_precision_gives_the_dense_product, QUICK_COMPILERS, 2) {
  check_random(2, _i ? MIRRORED_COMPLEX64 : MIRRORED_FLOAT32, 31, 23, 12);
}

TEST(many_chunks_cover_every_row_once, HOST_ONLY | DEBUG_ONLY | DRIVER_ONLY) {
  check_random(3, MIRRORED_FLOAT64, 1500, 500, 130);
}

/* Three diagonals, the last `reach` from the first, broken now and then by a row of another shape.
 * The reference is a plain loop, as a dense matrix would be too large. */
static MirroredMatrix *check_banded(size_t rows, size_t reach, size_t mean_run) {
  uint64_t random = rows;
  Sparse s = {MIRRORED_FLOAT64,
              rows,
              rows + reach,
              0,
              test_allocate(rows + 1, sizeof(double)),
              test_allocate(3 * rows, sizeof(double)),
              random_vector(&random, MIRRORED_FLOAT64, 3 * rows)};
  Complex *x = random_vector(&random, s.type, s.columns), *y = random_vector(&random, s.type, rows);
  MirroredArray *output = vector_of(s.type, rows, y);
  for (size_t row = 0; row < rows; row++) {
    bool breaks = test_random(&random, mean_run) == 0;
    size_t columns[] = {row + reach, row, row + 1 + breaks};
    for (size_t j = breaks ? test_random(&random, 4) : 0; j < 3; j++) {
      y[row] += 2 * s.values[s.entries] * x[columns[j]];
      s.indices[s.entries++] = (double)columns[j];
    }
    s.starts[row + 1] = (double)s.entries;
  }
  MirroredMatrix *a = matrix_of(&s);
  ASSERT_OK(mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, REAL(2), a,
                                     vector_of(s.type, s.columns, x), REAL(1), output));
  ASSERT_VECTOR(output, y);
  return a;
}

static size_t count_offsets(const MirroredMatrix *a) {
  return mirrored_array_count(a->structure.bands.offsets);
}

TEST(a_cpu_reads_no_indices_of_a_stencil_and_narrow_ones_where_they_fit, ANY_DEVICE) {
  if (test_runs_on(ANY_CUDA | OCLGRIND_ONLY)) test_use_options("strategy=blocks");
  check_banded(500, 40, 20);
  ck_assert_uint_eq(count_offsets(check_banded(test_runs_on(SIMULATORS) ? 99 : 30001, 9, 1U << 30)),
                    0);
  MirroredMatrix *near = check_banded(200, 60000, 1);
  ck_assert_uint_eq(count_offsets(near), near->values->count);
  ck_assert_uint_eq(count_offsets(check_banded(200, 65536, 2)), 0);
}

TEST(starts_and_indices_may_be_of_any_of_the_four_types, ANY_DEVICE) {
  static const MirroredType types[] = {MIRRORED_INT32, MIRRORED_INT64, MIRRORED_UINT64,
                                       MIRRORED_UINT32, MIRRORED_INT32};
  uint64_t random = 4;
  Sparse sparse = sparse_random(&random, MIRRORED_FLOAT64, 9, 11, 5, false);
  for (size_t i = 0; i < 4; i++)
    check_products(
        &random, &sparse,
        matrix_on(test_set("rows", 9), test_set("columns", 11), &sparse, types[i], types[i + 1]));
}

/* A matrix that really needs them has 2^32 entries. */
TEST(kernels_can_take_64_bit_indices, QUICK_COMPILERS) {
  uint64_t random = 5;
  Sparse sparse = sparse_random(&random, MIRRORED_FLOAT64, 20, 20, 7, true);
  MirroredSet *set = test_set("nodes", 20);
  MirroredMatrix *a = matrix_on(set, set, &sparse, MIRRORED_INT32, MIRRORED_INT64);
  a->narrow_limit = 10;
  check_products(&random, &sparse, a);
  ck_assert(a->structure.is_wide);

  Dense dense = dense_of(&sparse);
  dense_zero(dense, (bool[20]){[3] = true}, true, 2, NULL, NULL);
  ASSERT_OK(mirrored_matrix_zero_rows_and_columns(a, INTEGERS(3), REAL(2), NULL, NULL));
  Complex *x = random_vector(&random, MIRRORED_FLOAT64, 20), y[20] = {0};
  MirroredArray *output = vector_of(MIRRORED_FLOAT64, 20, y);
  ASSERT_OK(apply(a, vector_of(MIRRORED_FLOAT64, 20, x), output));
  dense_multiply(MIRRORED_NO_TRANSPOSE, 1, dense, x, 0, y);
  ASSERT_VECTOR(output, y);
}

TEST(entries_outside_every_row_are_ignored, ANY_DEVICE) {
  MirroredMatrix *a =
      matrix_of(&(Sparse){MIRRORED_FLOAT64, 2, 2, 5, (double[]){1, 3, 4},
                          (double[]){-7, 1, 0, 1, 99}, (Complex[]){NAN, 2, 3, 4, NAN}});
  MirroredArray *x = TEST_DOUBLES(1, 10), *y = TEST_DOUBLES(0, 0);
  ASSERT_OK(apply(a, x, y));
  ASSERT_VALUES(y, 23, 40);
  ASSERT_OK(apply_transpose(a, x, y));
  ASSERT_VALUES(y, 3, 42);
}

TEST(a_nan_reaches_only_the_rows_that_name_it, ANY_DEVICE) {
  MirroredArray *y = TEST_DOUBLES(NAN, NAN, NAN);
  ASSERT_OK(apply(small_matrix(), TEST_DOUBLES(NAN, 1, 1), y));
  ASSERT_VALUES(y, NAN, 7, NAN);
}

TEST(scalars_in_arrays_stay_on_the_device, ANY_DEVICE) {
  MirroredMatrix *a = small_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 2, 3), *y = TEST_DOUBLES(0, 0, 0);
  MirroredArray *scalars = TEST_DOUBLES(0, 0);
  ASSERT_OK(apply(a, x, y));
  test_store(scalars, MIRRORED_DEVICE, NUMBERS(2, 10));
  test_forget_copies();
  ASSERT_OK(mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, IN_ARRAY(test_view(scalars, 0, 1)), a,
                                     x, IN_ARRAY(test_view(scalars, 1, 1)), y));
  ASSERT_COPIED(0, 0);
  ASSERT_VALUES(y, 12 * 4, 12 * 18, 12 * 23);
}

TEST(a_complex_matrix_takes_a_real_scalar_from_an_array, ANY_DEVICE) {
  MirroredType type = MIRRORED_COMPLEX128;
  MirroredMatrix *a =
      matrix_of(&(Sparse){type, 1, 1, 1, (double[]){0, 1}, (double[]){0}, (Complex[]){1 + 2 * I}});
  MirroredArray *one_i = vector_of(type, 1, (Complex[]){I});
  MirroredArray *y = vector_of(type, 1, (Complex[]){10});
  ASSERT_OK(mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE,
                                     IN_ARRAY(test_view(TEST_DOUBLES(3, 99), 0, 1)), a, one_i,
                                     IN_ARRAY(one_i), y));
  ASSERT_VALUES(y, -6, 13);
}

TEST(x_and_y_may_be_views_of_one_array, ANY_DEVICE) {
  MirroredArray *base = TEST_DOUBLES(-1, 1, 2, 3, 0, 0, 0, -1);
  ASSERT_OK(apply(small_matrix(), test_view(base, 1, 3), test_view(base, 4, 3)));
  ASSERT_VALUES(base, -1, 1, 2, 3, 4, 18, 23, -1);
}
