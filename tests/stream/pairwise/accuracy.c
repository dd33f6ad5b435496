/* Sums and distances that plain float32 arithmetic gets wrong, and shapes that users of other
 * libraries report as crashes. */
#include <math.h>

#include "stream/pairwise/model.h"

/* A Gaussian of float32 points, with so many rows. */
static MirroredPairwise *gaussian(MirroredArray *x1, MirroredArray *x2, double sigma) {
  MirroredPairwise *pairwise = test_pairwise();
  ASSERT_OK(mirrored_pairwise_set_points(pairwise, MIRRORED_POINTS_X1, x1, MIRRORED_ORDER_ROWS));
  ASSERT_OK(mirrored_pairwise_set_points(pairwise, MIRRORED_POINTS_X2, x2, MIRRORED_ORDER_ROWS));
  ASSERT_OK(mirrored_pairwise_set_gaussian(pairwise, 1, &sigma));
  return pairwise;
}

static MirroredArray *floats(size_t rows, size_t columns, double value) {
  return test_constant_table(MIRRORED_FLOAT32, rows, columns, value);
}

static MirroredArray *multiply(MirroredPairwise *pairwise, MirroredArray *v) {
  MirroredArray *result = NULL;
  ASSERT_OK(mirrored_pairwise_multiply(pairwise, v, &result));
  TEST_DEFER(result);
  return result;
}

static void assert_all(MirroredArray *result, size_t count, double expected, double tolerance) {
  ck_assert_uint_eq(mirrored_array_count(result), count);
  const double *values = test_read_numbers(result);
  for (size_t i = 0; i < count; i++)
    ASSERT_THAT(fabs(values[i] - expected) <= tolerance, "value %zu is %.9g, not %.9g", i,
                values[i], expected);
}

TEST(distances_do_not_cancel_far_from_the_origin, ANY_DEVICE) {
  MirroredArray *x = test_array(MIRRORED_FLOAT32, 1, (float[]){4096});
  MirroredArray *y = test_array(MIRRORED_FLOAT32, 1, (float[]){4097});
  MirroredArray *sum = multiply(gaussian(x, y, 1), test_array(MIRRORED_FLOAT32, 1, (float[]){1}));
  ck_assert_int_eq(mirrored_array_ndim(sum), 1);
  assert_all(sum, 1, 0.60653066, 1e-6);
}

TEST(many_dimensions_and_columns_work, FAST_DEVICES) {
  MirroredPairwise *pairwise = gaussian(floats(3, 100, 0), floats(5, 100, 1), 10);
  assert_all(multiply(pairwise, floats(5, 120, 1)), 360, 3.0326533, 1e-5);
}

TEST(three_small_devices_take_a_million_points, FAST_DEVICES) {
  const size_t scale = test_runs_on(SIMULATORS) ? 512 : 1;
  const size_t n = 1000000 / scale, budget = ((size_t)1 << 20) / scale;
  MirroredContext *devices[3];
  for (size_t i = 0; i < 3; i++) devices[i] = open_device(NULL, budget);
  MirroredPairwise *pairwise = gaussian(floats(n, 1, 7), floats(100, 1, 7), 1);
  ASSERT_OK(mirrored_pairwise_set_devices(pairwise, 3, devices));
  assert_all(multiply(pairwise, floats(100, 1, 1)), n, 100, 0);
  for (size_t i = 0; i < 3; i++) ASSERT_WITHIN_BUDGET(devices[i], budget);
}

/* Coincident points make K all ones. The weights are large, then their negatives, each with a small
 * one beside it that a float32 sum drops. */
enum { TERMS = 1200 };

static double error_of_sum(MirroredSummation summation, bool is_transposed, size_t device_count,
                           MirroredContext *const *devices) {
  double *terms = test_allocate(TERMS, sizeof *terms), exact = 0;
  for (size_t i = 0; i < TERMS; i++) {
    terms[i] = i % 3 ? 0.25 : (i < TERMS / 2 ? 1 : -1) * (double)(4000000 + i % (TERMS / 2));
    exact += terms[i];
  }
  MirroredArray *many = floats(TERMS, 1, 7), *one = floats(1, 1, 7), *result = floats(1, 1, NAN);
  MirroredArray *weights = test_table(MIRRORED_FLOAT32, TERMS, 1, terms);
  MirroredPairwise *pairwise = is_transposed ? gaussian(many, one, 1) : gaussian(one, many, 1);
  ASSERT_OK(mirrored_pairwise_set_summation(pairwise, summation));
  if (device_count) ASSERT_OK(mirrored_pairwise_set_devices(pairwise, device_count, devices));
  ASSERT_OK(is_transposed ? mirrored_pairwise_multiply_normal(pairwise, NULL, weights, &result)
                          : mirrored_pairwise_multiply(pairwise, weights, &result));
  return fabs(test_read_numbers(result)[0] - exact);
}

static void compare_summations(size_t device_count, MirroredContext *const *devices) {
  for (int is_transposed = 0; is_transposed < 2; is_transposed++) {
    double errors[3];
    for (MirroredSummation kind = MIRRORED_SUMMATION_PLAIN; kind <= MIRRORED_SUMMATION_WIDE; kind++)
      errors[kind] = error_of_sum(kind, is_transposed, device_count, devices);
    ASSERT_THAT(errors[0] > 1 && errors[1] < 1e-3 && errors[2] < 1e-3,
                "the errors are %g plain, %g compensated and %g wide", errors[0], errors[1],
                errors[2]);
  }
}

TEST(compensated_and_wide_sums_beat_plain_ones, FAST_DEVICES) {
  compare_summations(0, NULL);
}

TEST(they_lose_nothing_between_blocks, FAST_DEVICES) {
  compare_summations(1, (MirroredContext *[]){open_device(NULL, 2048)});
}

TEST(they_lose_nothing_between_devices, FAST_DEVICES) {
  const char *in_turns = test_resource("deterministic=on");
  compare_summations(2,
                     (MirroredContext *[]){open_device(in_turns, 2048), open_device(NULL, 2048)});
}

TEST(float64_sums_are_compensated_where_nothing_is_wider, DEBUG_ONLY) {
  MirroredPairwise *pairwise = gaussian(TEST_DOUBLES(7), TEST_DOUBLES(7, 7, 7), 1);
  MirroredArray *v = TEST_DOUBLES(1, 0x1p60, -0x1p60);
  for (MirroredSummation kind = MIRRORED_SUMMATION_COMPENSATED; kind <= MIRRORED_SUMMATION_WIDE;
       kind++) {
    ASSERT_OK(mirrored_pairwise_set_summation(pairwise, kind));
    assert_all(multiply(pairwise, v), 1, 1, 0);
  }
}
