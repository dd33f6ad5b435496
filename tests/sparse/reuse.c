/* What is copied, kept and made again between uses of a matrix. */
#include "sparse/model.h"
#include "support/forbid.h"

TEST(a_repeated_product_copies_only_what_was_written, ANY_DEVICE) {
  MirroredMatrix *a = small_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 2, 3), *y = TEST_DOUBLES(9, 9, 9);
  ASSERT_OK(apply(a, x, y));
  ASSERT_OK(apply_transpose(a, x, y));
  ASSERT_OK(mirrored_matrix_read_diagonal(a, y));
  test_forget_copies();
  uint64_t used = test_counter(MIRRORED_DEVICE_BYTES_USED);
  uint64_t launches = test_counter(MIRRORED_KERNEL_LAUNCHES);

  test_store(y, MIRRORED_HOST, NUMBERS(9, 9, 9));
  ASSERT_OK(mirrored_matrix_read_diagonal(a, y));
  test_store(y, MIRRORED_HOST, NUMBERS(9, 9, 9));
  ASSERT_OK(apply(a, x, y));
  ASSERT_COPIED(0, 0);
  ASSERT_COUNTER(MIRRORED_KERNEL_LAUNCHES, launches + 2);
  test_store(test_view(mirrored_matrix_values(a), 1, 2), MIRRORED_HOST, NUMBERS(10, 30));
  ASSERT_OK(apply_transpose(a, x, y));
  ASSERT_COPIED(16, 0);
  ASSERT_COUNTER(MIRRORED_DEVICE_BYTES_USED, used);
  ASSERT_VALUES(y, 17, 70, 26);
  ASSERT_COPIED(0, 24);
}

TEST(values_that_a_device_wrote_stay_there, ANY_DEVICE) {
  MirroredMatrix *a = small_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 2, 3), *y = TEST_DOUBLES(9, 9, 9),
                *values = mirrored_matrix_values(a);
  test_store(values, MIRRORED_DEVICE, NUMBERS(1, 2, 3, 4, 5, 6));
  ASSERT_OK(mirrored_matrix_write_diagonal(a, x, MIRRORED_INC));
  ASSERT_OK(mirrored_matrix_zero_rows_and_columns(a, INTEGERS(0), REAL(1), x, y));
  ASSERT_OK(apply_transpose(a, x, y));
  ASSERT_OK(apply(a, x, y));
  ASSERT_COUNTER(MIRRORED_BYTES_TO_HOST, 0);
  ASSERT_AVAILABLE(values, MIRRORED_ON_DEVICE);
  ASSERT_VALUES(y, 1, 22, 27);

  MirroredArray *rows = INTEGERS(1);
  test_forget_copies();
  ASSERT_OK(mirrored_matrix_zero_rows(a, rows, REAL(1), x, y));
  ASSERT_COPIED(3, 0); /* a mark for each row */
}

TEST(a_write_to_the_structure_is_seen_by_every_operation, ANY_DEVICE) {
  MirroredMatrix *a = small_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 10, 100), *y = TEST_DOUBLES(0, 0, 0);
  static const double expected[][3][3] = {{{12, 430, 605}, {502, 31, 640}, {2, 3, 6}},
                                          {{120, 403, 560}, {30, 602, 541}, {0, 0, 5}},
                                          {{123, 400, 560}, {3, 602, 541}, {3, 0, 5}}};
  for (size_t i = 0; i < LENGTH(expected); i++) {
    if (i == 1)
      test_store(mirrored_matrix_indices(a), MIRRORED_DEVICE, (int32_t[]){1, 2, 0, 2, 2, 1});
    if (i == 2) test_store(mirrored_matrix_starts(a), MIRRORED_HOST, (int32_t[]){0, 3, 4, 6});
    ASSERT_OK(apply(a, x, y));
    ASSERT_CLOSE(y, 3, expected[i][0], 0);
    ASSERT_OK(apply_transpose(a, x, y));
    ASSERT_CLOSE(y, 3, expected[i][1], 0);
    ASSERT_OK(mirrored_matrix_read_diagonal(a, y));
    ASSERT_CLOSE(y, 3, expected[i][2], 0);
  }
}

TEST(the_bits_of_a_product_do_not_depend_on_the_threads, HOST_ONLY) {
  enum { SIZE = 9000 };
  uint64_t random = 1;
  Sparse sparse = sparse_random(&random, MIRRORED_FLOAT64, SIZE, SIZE, 20, true);
  int64_t *integers = test_allocate(SIZE + 1 + sparse.entries, sizeof *integers);
  double *reals = test_allocate(sparse.entries, sizeof *reals);
  for (size_t i = 0; i <= SIZE; i++) integers[i] = (int64_t)sparse.starts[i];
  for (size_t k = 0; k < sparse.entries; k++) {
    integers[SIZE + 1 + k] = (int64_t)sparse.indices[k];
    reals[k] = sin((double)k);
  }
  static double results[2][SIZE];
  for (size_t i = 0; i < 2; i++) {
    MirroredContext *context = test_open(i ? "threads=3" : "threads=1");
    TEST_DEFER(context);
    const void *data[] = {integers, integers + SIZE + 1, reals, reals, reals};
    const size_t counts[] = {SIZE + 1, sparse.entries, sparse.entries, SIZE, SIZE};
    MirroredArray *arrays[LENGTH(data)];
    for (size_t k = 0; k < LENGTH(data); k++) {
      ASSERT_OK(mirrored_array_create_from(context, k < 2 ? MIRRORED_INT64 : MIRRORED_FLOAT64, 1,
                                           &counts[k], data[k], &arrays[k]));
      TEST_DEFER(arrays[k]);
    }
    MirroredSet *set = NULL;
    MirroredMatrix *a = NULL;
    ASSERT_OK(mirrored_set_create(context, SIZE, &set));
    TEST_DEFER(set);
    ASSERT_OK(mirrored_matrix_create(set, set, arrays[0], arrays[1], arrays[2], &a));
    TEST_DEFER(a);
    ASSERT_OK(apply(a, arrays[3], arrays[4]));
    ASSERT_OK(apply_transpose(a, arrays[4], arrays[3]));
    ASSERT_OK(mirrored_array_read(arrays[3], sizeof results[i], results[i]));
  }
  for (size_t i = 0; i < SIZE; i++)
    ASSERT_THAT(results[0][i] == results[1][i] && results[0][i] != 0, "element %zu differs", i);
}

TEST(with_offloading_off_the_device_is_left_alone, DEBUG_ONLY | CUDA_DOUBLE_ONLY) {
  MirroredMatrix *a = small_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 2, 3), *y = TEST_DOUBLES(9, 9, 9);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ASSERT_OK(mirrored_matrix_zero_rows(a, INTEGERS(0), REAL(1), NULL, NULL));
  ASSERT_OK(apply(a, x, y));
  ASSERT_VALUES(y, 1, 18, 23);
  ASSERT_COPIED(0, 0);
  ASSERT_COUNTER(MIRRORED_DEVICE_BYTES_USED, 0);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), true));
  ASSERT_OK(mirrored_matrix_multiply(MIRRORED_NO_TRANSPOSE, REAL(1), a, x, REAL(1), y));
  ASSERT_VALUES(y, 2, 36, 46);
}

TEST(a_matrix_outlives_the_handles_that_it_was_made_from, ANY_DEVICE) {
  MirroredContext *context = test_context();
  MirroredSet *set = NULL;
  MirroredArray *values = NULL;
  MirroredMatrix *a = NULL;
  ASSERT_OK(mirrored_set_create(context, 1, &set));
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_FLOAT64, 0, NULL, &(double){7}, &values));
  ASSERT_OK(mirrored_matrix_create(set, set, INTEGERS(0, 1), INTEGERS(0), values, &a));
  ck_assert_ptr_eq(mirrored_matrix_row_set(a), set);
  ck_assert_ptr_eq(mirrored_matrix_column_set(a), set);
  ck_assert_str_eq(mirrored_matrix_name(a), "");
  ASSERT_OK(mirrored_set_destroy(set));
  ASSERT_OK(mirrored_array_destroy(values));
  ASSERT_OK(mirrored_matrix_retain(a));
  ASSERT_OK(mirrored_matrix_destroy(a));
  TEST_DEFER(a);
  MirroredArray *y = TEST_DOUBLES(0);
  ASSERT_OK(apply(a, TEST_DOUBLES(6), y));
  ASSERT_VALUES(y, 42);
}

TEST(where_copies_are_forbidden_only_the_tables_of_a_matrix_move, ANY_DEVICE) {
  MirroredMatrix *a = small_matrix();
  MirroredArray *x = TEST_DOUBLES(1, 2, 3), *y = TEST_DOUBLES(9, 9, 9);
  MirroredArray *const parts[] = {x, mirrored_matrix_starts(a), mirrored_matrix_indices(a),
                                  mirrored_matrix_values(a)};
  FORBID();
  for (size_t i = 0; i < LENGTH(parts); i++)
    ASSERT_OK(mirrored_array_drop(parts[i], MIRRORED_HOST));
  if (!test_one_buffer()) ASSERT_REFUSED(apply(a, x, y), "matrix \"a\"", "16 bytes", "to the host");
  for (size_t i = 1; i < 3; i++) ASSERT_OK(mirrored_array_prefetch(parts[i], MIRRORED_HOST));
  ASSERT_OK(apply_transpose(a, x, y));
  ASSERT_OK(mirrored_matrix_zero_rows(a, INTEGERS(0), REAL(1), NULL, NULL));
  ASSERT_OK(apply(a, x, y));
  ALLOW();
  ASSERT_VALUES(y, 1, 18, 23);
}
