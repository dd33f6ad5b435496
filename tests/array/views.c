/* Views share the memory and the availability of their base. */
#include "support/harness.h"

static double device_sum(MirroredArray *array) {
  double values[10] = {0};
  ck_assert_uint_le(mirrored_array_count(array), LENGTH(values));
  test_load(array, MIRRORED_DEVICE, values);
  double sum = 0;
  for (size_t i = 0; i < LENGTH(values); i++) sum += values[i];
  return sum;
}

static const double ones[10] = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

TEST(view_sees_write_through_base, ANY_DEVICE) {
  MirroredArray *base = test_array(MIRRORED_FLOAT64, 10, NULL);
  test_store(base, MIRRORED_DEVICE, (double[10]){0});
  MirroredArray *view = test_view(base, 0, 10);
  test_store(base, MIRRORED_HOST, ones);
  ck_assert_double_eq(device_sum(view), 10);
  ASSERT_COPIED(80, 0);
}

TEST(a_reshaped_view_shares_the_elements_and_has_its_own_rows, ANY_DEVICE) {
  MirroredArray *base = TEST_DOUBLES(1, 2, 3, 4, 5, 6, 7), *pairs = NULL, *refused = base;
  ASSERT_OK(mirrored_array_reshape(test_view(base, 1, 6), 2, (size_t[]){3, 2}, &pairs));
  TEST_DEFER(pairs);
  ck_assert_int_eq(mirrored_array_ndim(pairs), 2);
  test_store(test_view(pairs, 1, 1), MIRRORED_DEVICE, (double[]){8, 9});
  ASSERT_VALUES(base, 1, 2, 3, 8, 9, 6, 7);
  ASSERT_COPIED(0, 16);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_array_reshape(base, 1, (size_t[]){6}, &refused),
               "has 7 elements, but that shape has 6");
  ck_assert_ptr_null(refused);
}

TEST(base_sees_write_through_view, ANY_DEVICE) {
  MirroredArray *base = TEST_DOUBLES(1, 2, 3, 4);
  test_store(test_view(base, 1, 2), MIRRORED_DEVICE, (double[]){8, 9});
  ASSERT_VALUES(base, 1, 8, 9, 4);
  ASSERT_COPIED(0, 16);
}

TEST(copying_one_view_leaves_its_sibling_stale, ANY_DEVICE) {
  MirroredArray *base = test_array(MIRRORED_FLOAT64, 10, NULL);
  MirroredArray *left = test_view(base, 0, 5);
  MirroredArray *right = test_view(base, 5, 5);
  test_store(left, MIRRORED_HOST, ones);
  test_store(right, MIRRORED_HOST, (double[]){2, 2, 2, 2, 2});
  ck_assert_double_eq(device_sum(left), 5);
  ASSERT_COPIED(40, 0);
  ASSERT_AVAILABLE(left, MIRRORED_ON_BOTH);
  ASSERT_AVAILABLE(right, MIRRORED_ON_HOST);
  ck_assert_double_eq(device_sum(right), 10);
  ASSERT_COPIED(40, 0);
  ASSERT_AVAILABLE(base, MIRRORED_ON_BOTH);
}

TEST(an_empty_view_is_ordinary, ANY_DEVICE) {
  MirroredArray *base = test_array(MIRRORED_FLOAT64, 10, ones);
  for (size_t first = 0; first <= 10; first += 5) {
    MirroredArray *empty = test_view(base, first, 0);
    ASSERT_AVAILABLE(empty, MIRRORED_ON_BOTH);
    ck_assert_double_eq(device_sum(empty), 0);
    test_store(empty, MIRRORED_DEVICE, NULL);
  }
  ASSERT_COPIED(0, 0);
  ASSERT_AVAILABLE(base, MIRRORED_ON_HOST);
  ck_assert_double_eq(device_sum(test_view(base, 0, 10)), 10);
  ASSERT_COPIED(80, 0);
}

TEST(a_view_takes_whole_rows, ANY_DEVICE) {
  const int32_t data[4][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}};
  MirroredArray *base = NULL;
  ASSERT_OK(
      mirrored_array_create_from(test_context(), MIRRORED_INT32, 2, (size_t[]){4, 3}, data, &base));
  TEST_DEFER(base);
  MirroredArray *view = test_view(base, 1, 2);
  ck_assert_int_eq(mirrored_array_ndim(view), 2);
  ck_assert_uint_eq(mirrored_array_shape(view)[0], 2);
  ck_assert_uint_eq(mirrored_array_shape(view)[1], 3);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, view, 4, 5, 6, 7, 8, 9);
  ASSERT_COPIED(24, 0);
}

TEST(a_view_of_a_view_counts_from_its_parent, ANY_DEVICE) {
  MirroredArray *base = TEST_DOUBLES(0, 1, 2, 3, 4, 5, 6);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, test_view(test_view(base, 2, 4), 1, 2), 3, 4);
  ASSERT_COPIED(16, 0);
}

TEST(a_view_outlives_its_base, ANY_DEVICE) {
  MirroredArray *base = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){3}, &base));
  test_store(base, MIRRORED_DEVICE, (double[]){1, 2, 3});
  MirroredArray *view = test_view(base, 1, 2);
  ASSERT_OK(mirrored_array_destroy(base));
  ASSERT_VALUES(view, 2, 3);
  ASSERT_COPIED(0, 16);
}

TEST(thousands_of_interleaved_parts_stay_exact, FAST_DEVICES) {
  enum { ROWS = 2000 };
  MirroredArray *base = test_array(MIRRORED_FLOAT64, ROWS, NULL);
  double *expected = test_allocate(ROWS, sizeof *expected);
  for (size_t i = 0; i < ROWS; i++) {
    size_t row = i * 7 % ROWS;
    expected[row] = (double)row + 1;
    MirroredArray *view = NULL;
    ASSERT_OK(mirrored_array_view(base, row, 1, &view));
    test_store(view, row % 2 ? MIRRORED_DEVICE : MIRRORED_HOST, &expected[row]);
    ASSERT_OK(mirrored_array_destroy(view));
  }
  ASSERT_CLOSE(base, ROWS, expected, 0);
  ASSERT_COPIED(0, sizeof(double) * ROWS / 2);
}
