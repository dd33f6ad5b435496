/* Both shapes of kernel, at lengths around their lanes, chunks and groups. */
#include <stdio.h>

#include "values.h"

static const char *const strategies[] = {"strategy=blocks", "strategy=atomics"};

/* The arrays are views with a guard value on each side. */
static void check_length(size_t count) {
  double *xs = small_numbers(count, count + 2);
  double *ys = small_numbers(count + 1, count + 2);
  MirroredArray *all_y = test_array(MIRRORED_FLOAT64, count + 2, ys);
  MirroredArray *x = test_view(test_array(MIRRORED_FLOAT64, count + 2, xs), 1, count);
  MirroredArray *y = test_view(all_y, 1, count);
  double dot = 0;
  double squares = 0;
  for (size_t i = 1; i <= count; i++) {
    ys[i] += 3 * xs[i];
    dot += xs[i] * ys[i];
    squares += ys[i] * ys[i];
  }
  test_forget_copies();
  ASSERT_OK(mirrored_array_axpy(REAL(3), x, y));
  ASSERT_SAME(dotted(x, y).real, dot);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_NORM_2, y).real, sqrt(squares));
  ASSERT_COPIED(16 * count, 16);
  ASSERT_CLOSE(all_y, count + 2, ys, 0);
}

TEST_LOOP(every_element_counts_once, ANY_DEVICE, LENGTH(strategies)) {
  static const size_t lengths[] = {0, 1, 31, 32, 33, 255, 257, 1024, 1025};
  test_use_options(strategies[_i]);
  for (size_t i = 0; i < LENGTH(lengths); i++) check_length(lengths[i]);
  if (_i == 0) check_length(16385);
}

/* The last has more groups than the finishing kernel has work-items, and reaches the limits on the
 * number of chunks and on a reduction's groups. */
TEST_LOOP(every_element_of_a_long_array_counts_once, FAST_DEVICES, LENGTH(strategies)) {
  static const size_t lengths[] = {16383, 16384, 100003, 2100001};
  test_use_options(strategies[_i]);
  for (size_t i = 0; i < LENGTH(lengths); i++) check_length(lengths[i]);
}

TEST_LOOP(reductions_of_several_types_share_one_kernel, ANY_DEVICE, LENGTH(strategies)) {
  test_use_options(strategies[_i]);
  size_t count = _i == 0 && !test_runs_on(OCLGRIND_ONLY) ? 40001 : 1100;
  double *values = small_numbers(5, count);
  values[count / 3] = -20;
  values[count - 1] = 30;
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += values[i];

  MirroredExpression *expression =
      expression_of("low = x; high = x * total; n = 1; pair = x - I * x; total_again = x;");
  MirroredArray *total = TEST_DOUBLES(2);
  MirroredArray *results[] = {zeros(MIRRORED_INT8, 1), zeros(MIRRORED_FLOAT64, 1),
                              zeros(MIRRORED_UINT32, 1), zeros(MIRRORED_COMPLEX128, 1)};
  SET_ARRAY(expression, "x", array_of(MIRRORED_INT8, count, values), READ);
  SET_SCALAR(expression, "total", FLOAT64, IN_ARRAY(total));
  SET_REDUCTION(expression, "low", MIN, results[0]);
  SET_REDUCTION(expression, "high", MAX, results[1]);
  SET_REDUCTION(expression, "n", SUM, results[2]);
  SET_REDUCTION(expression, "pair", SUM, results[3]);
  SET_REDUCTION(expression, "total_again", SUM, total);
  ASSERT_OK(mirrored_expression_run(expression));
  ASSERT_COPIED(count + 8, 0);
  ASSERT_VALUES(results[0], -20);
  ASSERT_VALUES(results[1], 60);
  ASSERT_VALUES(results[2], (double)count);
  ASSERT_VALUES(results[3], sum, -sum);
  ASSERT_VALUES(total, sum);
}

TEST(a_sum_has_the_same_bits_on_any_number_of_threads, HOST_ONLY) {
  enum { COUNT = 300007 };
  double *values = test_allocate(COUNT, sizeof *values);
  for (size_t i = 0; i < COUNT; i++) values[i] = sin((double)i) * exp((double)(i % 20));
  double first = 0;
  for (int threads = 1; threads <= 5; threads++) {
    char options[64];
    snprintf(options, sizeof options, "deterministic=on,threads=%d", threads);
    MirroredContext *context = test_open(options);
    MirroredArray *x = NULL;
    ASSERT_OK(
        mirrored_array_create_from(context, MIRRORED_FLOAT64, 1, &(size_t){COUNT}, values, &x));
    double sum = reduced(MIRRORED_REDUCE_SUM, x).real;
    if (threads == 1) first = sum;
    ASSERT_SAME(sum, first);
    ASSERT_OK(mirrored_array_destroy(x));
    ASSERT_OK(mirrored_context_destroy(context));
  }
}

TEST(repeated_reductions_reach_neither_the_driver_nor_the_compiler, FAST_DEVICES) {
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 50000, small_numbers(2, 50000));
  double first = dotted(x, x).real;
  uint64_t allocations = test_counter(MIRRORED_DEVICE_ALLOCATIONS);
  uint64_t builds = test_counter(MIRRORED_KERNEL_BUILDS);
  uint64_t used = test_counter(MIRRORED_DEVICE_BYTES_USED);
  for (int i = 0; i < 20; i++) ASSERT_SAME(dotted(x, x).real, first);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), allocations);
  ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_BUILDS), builds);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_USED), used);
}
