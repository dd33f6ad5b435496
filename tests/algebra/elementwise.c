/* Element-wise operations: their values, and what they copy. */
#include "values.h"

TEST(fill_copies_nothing, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3);
  ASSERT_OK(mirrored_array_fill(REAL(2.5), x));
  ASSERT_COPIED(0, 0);
  ASSERT_AVAILABLE(x, MIRRORED_ON_DEVICE);
  ASSERT_VALUES(x, 2.5, 2.5, 2.5);
}

TEST(fill_with_zero_runs_no_kernel, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3, 4);
  uint64_t version = mirrored_array_version(x);
  ASSERT_OK(mirrored_array_fill(INTEGER(0), test_view(x, 1, 2)));
  ck_assert_uint_gt(mirrored_array_version(x), version);
  ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_LAUNCHES), 0);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 1, 0, 0, 4);
  ASSERT_VALUES(x, 1, 0, 0, 4);
  ASSERT_COPIED(16, 0);
}

TEST(fill_with_negative_zero_keeps_the_sign, ANY_DEVICE) {
  MirroredArray *x = zeros(MIRRORED_FLOAT64, 1);
  double value = 1;
  ASSERT_OK(mirrored_array_fill(REAL(-0.0), x));
  test_load(x, MIRRORED_HOST, &value);
  ck_assert(value == 0 && signbit(value));
}

TEST(fill_takes_a_value_that_is_on_the_device, ANY_DEVICE) {
  MirroredArray *value = zeros(MIRRORED_FLOAT64, 1);
  MirroredArray *x = zeros(MIRRORED_FLOAT64, 2);
  test_store(value, MIRRORED_DEVICE, &(double){7});
  ASSERT_OK(mirrored_array_fill(IN_ARRAY(value), x));
  ASSERT_COPIED(0, 0);
  ASSERT_VALUES(x, 7, 7);
}

TEST(copy_moves_its_input_and_not_its_output, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3, 4);
  MirroredArray *y = matrix_of(MIRRORED_FLOAT64, 2, 2, (double[]){9, 9, 9, 9});
  ASSERT_OK(mirrored_array_copy(x, y));
  ASSERT_COPIED(32, 0);
  ASSERT_AVAILABLE(x, MIRRORED_ON_BOTH);
  ASSERT_VALUES(y, 1, 2, 3, 4);
}

TEST(axpy_copies_each_operand_once, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3);
  MirroredArray *y = TEST_DOUBLES(10, 20, 30);
  ASSERT_OK(mirrored_array_axpy(REAL(2), x, y));
  ASSERT_COPIED(48, 0);
  ASSERT_OK(mirrored_array_axpy(INTEGER(-3), x, y));
  ASSERT_COPIED(0, 0);
  ASSERT_VALUES(y, 9, 18, 27);
}

TEST(with_offloading_off_the_host_computes, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3);
  MirroredArray *y = zeros(MIRRORED_FLOAT64, 3);
  ASSERT_OK(mirrored_array_axpy(REAL(10), x, y));
  test_forget_copies();
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ASSERT_OK(mirrored_array_axpy(REAL(1), x, y));
  ASSERT_SAME(dotted(x, y).real, 154);
  ASSERT_COPIED(0, 24);
  ASSERT_AVAILABLE(y, MIRRORED_ON_HOST);
  ASSERT_VALUES(y, 11, 22, 33);
}

TEST(the_axpy_family_combines_its_terms, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredArray *y = TEST_DOUBLES(10, 20);
  MirroredArray *z = TEST_DOUBLES(100, 200);
  ASSERT_OK(mirrored_array_axpbypcz(REAL(2), x, IN_ARRAY(TEST_DOUBLES(3)), y, REAL(4), z));
  ASSERT_VALUES(z, 432, 864);
  ASSERT_OK(mirrored_array_axpby(REAL(5), x, REAL(-1), y));
  ASSERT_VALUES(y, -5, -10);
  ASSERT_OK(mirrored_array_scale(REAL(0.5), x));
  ASSERT_VALUES(x, 0.5, 1);
}

TEST(an_output_times_the_number_zero_is_not_read, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredArray *y = TEST_DOUBLES(NAN, INFINITY);
  MirroredArray *z = TEST_DOUBLES(NAN, INFINITY);
  ASSERT_OK(mirrored_array_axpby(REAL(3), x, REAL(-0.0), y));
  ASSERT_OK(mirrored_array_axpbypcz(REAL(1), x, REAL(2), y, COMPLEX(0, 0), z));
  ASSERT_COPIED(16, 0);
  ASSERT_VALUES(y, 3, 6);
  ASSERT_VALUES(z, 7, 14);
}

TEST(an_output_may_be_the_same_range_as_an_input, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2, 3);
  ASSERT_OK(mirrored_array_copy(x, x));
  ASSERT_COPIED(24, 0);
  ASSERT_OK(mirrored_array_axpy(REAL(2), test_view(x, 0, 3), x));
  ASSERT_VALUES(x, 3, 6, 9);
  MirroredArray *one = TEST_DOUBLES(3);
  ASSERT_OK(mirrored_array_axpy(IN_ARRAY(one), one, one));
  ASSERT_VALUES(one, 12);
}

TEST(views_of_one_array_move_only_their_own_bytes, ANY_DEVICE) {
  MirroredArray *all = TEST_DOUBLES(0, 1, 2, 3, 4, 5, 6, 7);
  MirroredScalar a = IN_ARRAY(test_view(all, 7, 1));
  ASSERT_OK(mirrored_array_axpy(a, test_view(all, 1, 2), test_view(all, 3, 2)));
  ASSERT_COPIED(40, 0);
  ASSERT_VALUES(all, 0, 1, 2, 10, 18, 5, 6, 7);
  ASSERT_COPIED(0, 16);
}

TEST(empty_arrays_launch_nothing, ANY_DEVICE) {
  MirroredArray *x = zeros(MIRRORED_FLOAT64, 0);
  MirroredArray *base = TEST_DOUBLES(1, 2);
  MirroredArray *y = test_view(base, 1, 0);
  ASSERT_OK(mirrored_array_fill(REAL(0), y));
  ASSERT_OK(mirrored_array_fill(REAL(1), y));
  ASSERT_OK(mirrored_array_axpy(REAL(1), x, y));
  ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_LAUNCHES), 0);
  ASSERT_VALUES(base, 1, 2);
  ASSERT_COPIED(0, 0);
}

/* ---- Pointwise operations ---- */

TEST(real_unary_operations, QUICK_COMPILERS) {
  static const double expected[][3] = {
      [MIRRORED_UNARY_NEGATE] = {-4, 1, 0},
      [MIRRORED_UNARY_ABS] = {4, 1, 0},
      [MIRRORED_UNARY_CONJUGATE] = {4, -1, 0},
      [MIRRORED_UNARY_RECIPROCAL] = {0.25, -1, INFINITY},
      [MIRRORED_UNARY_SQRT] = {2, NAN, 0},
      [MIRRORED_UNARY_EXP] = {M_E * M_E * M_E * M_E, 1 / M_E, 1},
      [MIRRORED_UNARY_LOG] = {2 * M_LN2, NAN, -INFINITY},
  };
  MirroredArray *x = TEST_DOUBLES(4, -1, 0);
  MirroredArray *y = zeros(MIRRORED_FLOAT64, 3);
  for (size_t op = 0; op < LENGTH(expected); op++) {
    ASSERT_OK(mirrored_array_unary(op, x, y));
    ASSERT_CLOSE(y, 3, expected[op], 1e-15);
  }
}

TEST(complex_unary_operations, QUICK_COMPILERS) {
  const double turn = atan2(4, 3);
  const double expected[][4] = {
      [MIRRORED_UNARY_NEGATE] = {-3, -4, 4, 0},
      [MIRRORED_UNARY_ABS] = {5, 0, 4, 0},
      [MIRRORED_UNARY_CONJUGATE] = {3, -4, -4, 0},
      [MIRRORED_UNARY_RECIPROCAL] = {0.12, -0.16, -0.25, 0},
      [MIRRORED_UNARY_SQRT] = {2, 1, 0, -2},
      [MIRRORED_UNARY_EXP] = {exp(3) * cos(4), exp(3) * sin(4), exp(-4), 0},
      [MIRRORED_UNARY_LOG] = {log(5), turn, log(4), -M_PI},
  };
  MirroredArray *x = ARRAY_OF(MIRRORED_COMPLEX128, 3, 4, -4, -0.0);
  MirroredArray *y = zeros(MIRRORED_COMPLEX128, 2);
  for (size_t op = 0; op < LENGTH(expected); op++) {
    ASSERT_OK(mirrored_array_unary(op, x, y));
    ASSERT_CLOSE(y, 4, expected[op], 1e-14);
  }
}

TEST(a_complex_modulus_can_be_real_and_does_not_overflow, ANY_DEVICE) {
  MirroredArray *x = ARRAY_OF(MIRRORED_COMPLEX64, 3, -4, 3e30, 4e30);
  MirroredArray *y = zeros(MIRRORED_FLOAT32, 2);
  ASSERT_OK(mirrored_array_unary(MIRRORED_UNARY_ABS, x, y));
  ASSERT_ALL_CLOSE(y, 1e-6, 5, 5e30);
}

TEST(real_binary_operations_pass_a_nan_on, QUICK_COMPILERS) {
  static const double expected[][4] = {
      [MIRRORED_BINARY_ADD] = {8, -1, NAN, NAN},
      [MIRRORED_BINARY_SUBTRACT] = {4, -1, NAN, NAN},
      [MIRRORED_BINARY_MULTIPLY] = {12, 0, NAN, NAN},
      [MIRRORED_BINARY_DIVIDE] = {3, -INFINITY, NAN, NAN},
      [MIRRORED_BINARY_MIN] = {2, -1, NAN, NAN},
      [MIRRORED_BINARY_MAX] = {6, 0, NAN, NAN},
  };
  MirroredArray *x = ARRAY_OF(MIRRORED_FLOAT32, 6, -1, NAN, 1);
  MirroredArray *y = ARRAY_OF(MIRRORED_FLOAT32, 2, 0, 1, NAN);
  MirroredArray *z = zeros(MIRRORED_FLOAT32, 4);
  for (size_t op = 0; op < LENGTH(expected); op++) {
    ASSERT_OK(mirrored_array_binary(op, x, y, z));
    ASSERT_CLOSE(z, 4, expected[op], 0);
  }
}

TEST(complex_division_does_not_overflow, ANY_DEVICE) {
  MirroredArray *x = ARRAY_OF(MIRRORED_COMPLEX128, -5, 10, 2e300, 0);
  MirroredArray *y = ARRAY_OF(MIRRORED_COMPLEX128, 3, 4, 1e300, 1e300);
  ASSERT_OK(mirrored_array_binary(MIRRORED_BINARY_DIVIDE, x, y, x));
  ASSERT_ALL_CLOSE(x, 1e-15, 1, 2, 1, -1);
}

TEST(integer_division_never_traps, ANY_DEVICE) {
  MirroredArray *x = ARRAY_OF(MIRRORED_INT32, 7, -7, 7, INT32_MIN, 5);
  MirroredArray *y = ARRAY_OF(MIRRORED_INT32, 2, 2, 0, -1, -1);
  ASSERT_OK(mirrored_array_binary(MIRRORED_BINARY_DIVIDE, x, y, y));
  ASSERT_VALUES(y, 3, -3, 0, INT32_MIN, -5);
}

TEST(integers_wrap_around, QUICK_COMPILERS) {
  MirroredArray *x = ARRAY_OF(MIRRORED_UINT16, 65535, 256, 7);
  ASSERT_OK(mirrored_array_binary(MIRRORED_BINARY_MULTIPLY, x, x, x));
  ASSERT_VALUES(x, 1, 0, 49);
  ASSERT_OK(
      mirrored_array_binary(MIRRORED_BINARY_DIVIDE, x, ARRAY_OF(MIRRORED_UINT16, 65535, 0, 2), x));
  ASSERT_VALUES(x, 0, 0, 24);
}

/* Oclgrind lacks llvm.abs, which its compiler makes of this. */
TEST(the_least_integer_is_its_own_modulus, FAST_DEVICES) {
  MirroredArray *y = ARRAY_OF(MIRRORED_INT8, -128, -127, 5);
  ASSERT_OK(mirrored_array_unary(MIRRORED_UNARY_ABS, y, y));
  ASSERT_VALUES(y, -128, 127, 5);
}

TEST(a_complex_array_takes_each_kind_of_scalar, ANY_DEVICE) {
  MirroredArray *x = ARRAY_OF(MIRRORED_COMPLEX128, 1, 2);
  MirroredArray *y = zeros(MIRRORED_COMPLEX128, 1);
  MirroredArray *reals = TEST_DOUBLES(10, 99);
  ASSERT_OK(mirrored_array_axpy(COMPLEX(3, 4), x, y));
  ASSERT_VALUES(y, -5, 10);
  ASSERT_OK(mirrored_array_axpy(IN_ARRAY(test_view(reals, 0, 1)), x, y));
  ASSERT_VALUES(y, 5, 30);
  ASSERT_OK(mirrored_array_axpy(IN_ARRAY(ARRAY_OF(MIRRORED_COMPLEX128, 0, 1)), x, y));
  ASSERT_VALUES(y, 3, 31);
  ASSERT_OK(mirrored_array_axpy(INTEGER(-1), x, y));
  ASSERT_VALUES(y, 2, 29);
}
