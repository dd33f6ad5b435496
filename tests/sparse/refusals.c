/* Bad input gets a message, and changes nothing. */
#include "sparse/model.h"

#define ASSERT_REFUSED(call, ...) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, __VA_ARGS__)

TEST(the_parts_of_a_matrix_must_fit, ANY_DEVICE) {
  MirroredSet *set = test_set("nodes", 2), *foreign = NULL;
  MirroredArray *starts = INTEGERS(0, 1, 2), *two = INTEGERS(0, 1), *values = TEST_DOUBLES(1, 2);
  MirroredMatrix *a = NULL;
  ASSERT_REFUSED(mirrored_matrix_create(set, set, starts, two, NULL, &a), "values is NULL");
  ASSERT_REFUSED(mirrored_matrix_create(set, set, two, two, values, &a), "set \"nodes\"",
                 "has 2 elements, but 2 rows need 3 starts");
  ASSERT_REFUSED(mirrored_matrix_create(set, set, starts, starts, values, &a),
                 "\"indices\" has 3 elements, but \"values\" has 2");
  ASSERT_REFUSED(mirrored_matrix_create(set, set, starts, values, values, &a),
                 "float64, not 32- or 64-bit integers");
  ASSERT_REFUSED(
      mirrored_matrix_create(set, set, test_array(MIRRORED_INT16, 3, NULL), two, values, &a),
      "\"starts\" holds int16");
  ASSERT_REFUSED(mirrored_matrix_create(set, set, starts, two, two, &a), "not real or complex");
  MirroredContext *other = test_open(NULL);
  TEST_DEFER(other);
  ASSERT_OK(mirrored_set_create(other, 2, &foreign));
  TEST_DEFER(foreign);
  ASSERT_REFUSED(mirrored_matrix_create(set, foreign, starts, two, values, &a),
                 "different contexts");
  ASSERT_REFUSED(mirrored_matrix_create(foreign, foreign, starts, two, values, &a),
                 "another context");
  ck_assert_ptr_null(a);
  ASSERT_OK(mirrored_matrix_destroy(NULL));
  ASSERT_REFUSED(mirrored_array_destroy(mirrored_matrix_values(small_matrix())), "a matrix");
}

TEST(a_bad_structure_is_named_and_can_be_mended, ANY_DEVICE) {
  static const struct {
    int32_t starts[4], indices[6];
    const char *message;
  } cases[] = {
      {{-1, 2, 4, 6}, {0, 1, 1, 2, 0, 2}, "row 0 starts at -1, but there are 6 entries"},
      {{0, 2, 4, 7}, {0, 1, 1, 2, 0, 2}, "row 2 ends at 7, but there are 6 entries"},
      {{0, 4, 2, 6}, {0, 1, 1, 2, 0, 2}, "row 1 starts at 4, but ends at 2"},
      {{0, 2, 4, 6},
       {0, 1, 1, 3, 0, 2},
       "row 1 names column 3 at entry 3, but set \"columns\" has 3"},
      {{0, 2, 4, 6}, {0, 1, 1, 2, -2, 2}, "row 2 names column -2 at entry 4"},
      {{0, 3, 4, 6}, {1, 0, 1, 2, 0, 2}, "row 0 names column 1 twice, at entries 0 and 2"},
      {{0, 2, 4, 6}, {0, 1, 1, 2, 0, 2}, NULL},
  };
  MirroredMatrix *a = small_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 2, 3), *y = TEST_DOUBLES(0, 0, 0);
  ASSERT_OK(apply(a, x, y));
  for (size_t i = 0; i < LENGTH(cases); i++) {
    test_store(mirrored_matrix_starts(a), MIRRORED_HOST, cases[i].starts);
    test_store(mirrored_matrix_indices(a), MIRRORED_DEVICE, cases[i].indices);
    if (!cases[i].message) break;
    ASSERT_REFUSED(apply(a, x, y), "matrix \"a\"", cases[i].message);
    ASSERT_REFUSED(mirrored_matrix_read_diagonal(a, y), cases[i].message);
  }
  ASSERT_OK(mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, REAL(1), a, x, REAL(1), y));
  ASSERT_VALUES(y, 8, 36, 46);
}

TEST(a_64_bit_index_is_checked_before_it_is_narrowed, ANY_DEVICE) {
  MirroredSet *set = test_set("nodes", 1);
  Sparse sparse = {MIRRORED_FLOAT64, 1, 1, 1, (double[]){0, 1}, (double[]){0x1p32}, (Complex[]){1}};
  ASSERT_REFUSED(apply(matrix_on(set, set, &sparse, MIRRORED_INT64, MIRRORED_INT64),
                       TEST_DOUBLES(1), TEST_DOUBLES(1)),
                 "names column 4294967296");
}

TEST(the_operands_of_a_product_must_fit, ANY_DEVICE) {
  MirroredMatrix *a = small_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 2, 3), *y = TEST_DOUBLES(7, 8, 9);
  ASSERT_REFUSED(apply(NULL, x, y), "a is NULL");
  ASSERT_REFUSED(apply(a, NULL, y), "mirrored_matrix_multiply", "x is NULL");
  ASSERT_REFUSED(apply(a, TEST_DOUBLES(1, 2), y), "\"x\" has 2 elements", "\"columns\" owns 3");
  ASSERT_REFUSED(apply_transpose(a, TEST_DOUBLES(1, 2), y), "\"rows\" owns 3");
  ASSERT_REFUSED(apply(a, x, INTEGERS(1, 2, 3)), "\"y\" is int32, but the matrix is float64");
  ASSERT_REFUSED(apply(a, y, y), "the output \"y\" overlaps the input \"x\"");
  ASSERT_REFUSED(apply(a, x, test_view(mirrored_matrix_values(a), 1, 3)), "input \"values\"");
  ASSERT_REFUSED(
      mirrored_matrix_multiply(MIRRORED_TRANSPOSE, REAL(1), a, x, IN_ARRAY(test_view(y, 0, 1)), y),
      "input \"beta\"");
  ASSERT_REFUSED(mirrored_matrix_multiply(MIRRORED_TRANSPOSE, scalar_of(I), a, x, REAL(0), y),
                 "scalar alpha", "imaginary");
  MirroredTranspose unknown = MIRRORED_CONJUGATE_TRANSPOSE;
  ASSERT_REFUSED(mirrored_matrix_multiply(++unknown, REAL(1), a, x, REAL(0), y),
                 "3 is not a MirroredTranspose");
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(mirrored_matrix_values(a), MIRRORED_HOST, MIRRORED_READ_WRITE,
                                   &pointer));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, apply(a, x, y), "matrix \"a\"", "still held");
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_VALUES(y, 7, 8, 9);
  ASSERT_COPIED(0, 0);
}

TEST(the_operands_of_a_square_matrix_must_fit, ANY_DEVICE) {
  MirroredMatrix *a = small_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 2, 3), *b = TEST_DOUBLES(7, 8, 9), *rows = INTEGERS(0);
  MirroredArray *values = mirrored_matrix_values(a), *inside = test_view(values, 0, 3);
  ASSERT_REFUSED(mirrored_matrix_read_diagonal(a, NULL), "diagonal is NULL");
  ASSERT_REFUSED(mirrored_matrix_read_diagonal(a, inside), "overlaps");
  ASSERT_REFUSED(mirrored_matrix_write_diagonal(a, inside, MIRRORED_WRITE), "overlaps");
  ASSERT_REFUSED(mirrored_matrix_write_diagonal(a, x, MIRRORED_MAX), "WRITE or INC, not MAX");
  ASSERT_REFUSED(mirrored_matrix_zero_rows(a, NULL, REAL(1), x, b), "rows is NULL");
  ASSERT_REFUSED(mirrored_matrix_zero_rows(a, x, REAL(1), x, b), "not 32- or 64-bit integers");
  ASSERT_REFUSED(mirrored_matrix_zero_rows(a, INTEGERS(0, 3), REAL(1), x, b),
                 "holds 3 at element 1, but set \"rows\" owns 3 rows");
  ASSERT_REFUSED(mirrored_matrix_zero_rows(a, INTEGERS(-1), REAL(1), x, b), "holds -1");
  ASSERT_REFUSED(mirrored_matrix_zero_rows(a, rows, REAL(1), x, NULL), "b is NULL, but x is not");
  ASSERT_REFUSED(mirrored_matrix_zero_rows(a, rows, REAL(1), x, inside), "overlaps");
  ASSERT_REFUSED(mirrored_matrix_zero_rows_and_columns(a, rows, REAL(1), b, b), "overlaps");
  ASSERT_VALUES(values, 2, 1, 3, 4, 5, 6);
  ASSERT_VALUES(b, 7, 8, 9);

  uint64_t random = 1;
  Sparse wide = sparse_random(&random, MIRRORED_FLOAT64, 3, 4, 2, true);
  ASSERT_REFUSED(mirrored_matrix_read_diagonal(matrix_of(&wide), b),
                 "not square: it has 3 rows and 4 columns");
}
