/* Reductions: their values, their edge cases, and that only results cross. */
#include <float.h>

#include "values.h"

TEST(real_reductions_copy_only_their_result, ANY_DEVICE) {
  static const double expected[] = {-5, -12, 4, 19, 13, 12};
  MirroredArray *x = TEST_DOUBLES(3, -12, 4);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_DEVICE));
  test_forget_copies();
  for (size_t op = 0; op < LENGTH(expected); op++) {
    ASSERT_SAME(reduced(op, x).real, expected[op]);
    ASSERT_COPIED(0, 8);
  }
}

TEST(reductions_of_nothing_give_their_identities, ANY_DEVICE) {
  static const double expected[] = {0, INFINITY, -INFINITY, 0, 0, 0};
  MirroredArray *x = zeros(MIRRORED_FLOAT64, 0);
  for (size_t op = 0; op < LENGTH(expected); op++) ASSERT_SAME(reduced(op, x).real, expected[op]);
  MirroredArray *result = TEST_DOUBLES(5);
  ASSERT_OK(mirrored_array_dot_into(x, test_view(result, 0, 0), result));
  ASSERT_VALUES(result, 0);
}

TEST(a_nan_anywhere_gives_nan, ANY_DEVICE) {
  static const size_t places[] = {0, 33, 69};
  for (size_t i = 0; i < LENGTH(places); i++) {
    double *values = small_numbers(1, 70);
    values[5] = INFINITY;
    values[places[i]] = NAN;
    MirroredArray *x = test_array(MIRRORED_FLOAT64, 70, values);
    for (int op = 0; op <= MIRRORED_REDUCE_NORM_INFINITY; op++)
      ASSERT_SAME(reduced(op, x).real, NAN);
  }
}

TEST(a_view_sums_what_was_written_through_its_base, ANY_DEVICE) {
  MirroredArray *base = zeros(MIRRORED_FLOAT64, 10);
  MirroredArray *low = test_view(base, 0, 5);
  MirroredArray *high = test_view(base, 5, 5);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_SUM, base).real, 0);
  ASSERT_COPIED(0, 8);
  test_store(base, MIRRORED_HOST, (double[]){1, 1, 1, 1, 1, 2, 2, 2, 2, 2});
  ASSERT_SAME(reduced(MIRRORED_REDUCE_SUM, low).real, 5);
  ASSERT_COPIED(40, 8);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_SUM, high).real, 10);
  ASSERT_COPIED(40, 8);
}

TEST(a_result_left_on_the_device_feeds_the_next_operation, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(3, 4);
  MirroredArray *y = TEST_DOUBLES(1, 2);
  MirroredArray *results = TEST_DOUBLES(-1, -1, -1);
  MirroredArray *middle = test_view(results, 1, 1);
  ASSERT_OK(mirrored_array_dot_into(x, y, middle));
  ASSERT_OK(mirrored_array_axpy(IN_ARRAY(middle), x, y));
  ASSERT_OK(mirrored_array_reduce_into(MIRRORED_REDUCE_NORM_2, x, middle));
  ASSERT_COPIED(32, 0);
  ASSERT_VALUES(y, 34, 46);
  ASSERT_VALUES(results, -1, 5, -1);
}

TEST(a_result_may_replace_its_one_input, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(-3);
  ASSERT_OK(mirrored_array_dot_into(x, x, x));
  ASSERT_VALUES(x, 9);
}

TEST(a_complex_dot_conjugates_its_first_operand, ANY_DEVICE) {
  MirroredScalar dot =
      dotted(ARRAY_OF(MIRRORED_COMPLEX64, 1, 2, 0, 1), ARRAY_OF(MIRRORED_COMPLEX64, 3, 4, 5, 0));
  ASSERT_SAME(dot.real, 11);
  ASSERT_SAME(dot.imaginary, -7);
}

TEST(complex_norms_are_of_the_moduli, QUICK_COMPILERS) {
  MirroredArray *x = ARRAY_OF(MIRRORED_COMPLEX128, 3, -4, 0, 12);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_SUM, x).imaginary, 8);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_NORM_1, x).real, 17);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_NORM_2, x).real, 13);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_NORM_INFINITY, x).real, 12);
  ck_assert_int_eq(reduced(MIRRORED_REDUCE_NORM_1, x).kind, MIRRORED_SCALAR_REAL);

  MirroredArray *odd = ARRAY_OF(MIRRORED_COMPLEX128, INFINITY, NAN);
  for (int op = MIRRORED_REDUCE_NORM_1; op <= MIRRORED_REDUCE_NORM_INFINITY; op++)
    ASSERT_SAME(reduced(op, odd).real, NAN);
}

TEST(small_integers_are_summed_in_64_bits, ANY_DEVICE) {
  MirroredArray *x = ARRAY_OF(MIRRORED_INT8, -128, -128, -128, 1);
  ck_assert_int_eq(reduced(MIRRORED_REDUCE_SUM, x).integer, -383);
  MirroredArray *result = zeros(MIRRORED_INT64, 1);
  ASSERT_OK(mirrored_array_reduce_into(MIRRORED_REDUCE_SUM, x, result));
  ASSERT_VALUES(result, -383);
}

TEST(a_dot_of_integers_multiplies_in_64_bits, QUICK_COMPILERS) {
  MirroredArray *x = ARRAY_OF(MIRRORED_INT32, -2000000000, 1);
  MirroredArray *y = ARRAY_OF(MIRRORED_INT32, 2000000000, 1);
  ck_assert_int_eq(dotted(x, y).integer, INT64_C(-3999999999999999999));
}

/* ---- The range of the 2-norm ---- */

/* 3 and 4 are far apart, so that on a GPU different work-items scale them. */
static double norm_of_3_and_4(MirroredType type, double unit) {
  double values[40] = {[1] = 3 * unit, [38] = -4 * unit};
  return reduced(MIRRORED_REDUCE_NORM_2, array_of(type, LENGTH(values), values)).real;
}

TEST(the_2_norm_is_exact_at_every_magnitude, ANY_DEVICE) {
  int step = test_runs_on(OCLGRIND_ONLY) ? 419 : 1;
  for (int exponent = -1074; exponent <= 1021; exponent += step)
    ASSERT_SAME(norm_of_3_and_4(MIRRORED_FLOAT64, ldexp(1, exponent)), ldexp(5, exponent));
  step = test_runs_on(OCLGRIND_ONLY) ? 54 : 1;
  for (int exponent = -149; exponent <= 125; exponent += step)
    ASSERT_SAME(norm_of_3_and_4(MIRRORED_FLOAT32, ldexp(1, exponent)), ldexp(5, exponent));
}

TEST(the_2_norm_overflows_only_if_it_must, ANY_DEVICE) {
  ASSERT_SAME(reduced(MIRRORED_REDUCE_NORM_2, TEST_DOUBLES(DBL_MAX, 1, 1e-300)).real, DBL_MAX);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_NORM_2, TEST_DOUBLES(DBL_MAX, DBL_MAX)).real, INFINITY);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_NORM_2, TEST_DOUBLES(1, -INFINITY)).real, INFINITY);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_NORM_2, TEST_DOUBLES(0, 0)).real, 0);
}

/* With the 3 below a limit of trust and the 4 above it, neither sum may be dropped. */
TEST(the_2_norm_joins_groups_of_different_scales, FAST_DEVICES) {
  enum { COUNT = 40000 };
  double *values = test_allocate(COUNT, sizeof *values);
  for (int sign = -1; sign <= 1; sign += 2) {
    double unit = ldexp(1.25, 450 * sign - 2);
    values[0] = 3 * unit;
    values[COUNT - 1] = 4 * unit;
    MirroredArray *x = test_array(MIRRORED_FLOAT64, COUNT, values);
    ASSERT_SAME(reduced(MIRRORED_REDUCE_NORM_2, x).real, 5 * unit);
  }
}
