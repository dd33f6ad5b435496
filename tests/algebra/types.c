/* Every element type goes through scalars, arithmetic and reductions. */
#include "values.h"

/* For a complex type, the imaginary parts are zero. */
static MirroredArray *reals_as(MirroredType type, size_t count, const double *values) {
  double *numbers = test_allocate(2 * count, sizeof *numbers);
  for (size_t i = 0; i < count; i++) numbers[i << is_complex(type)] = values[i];
  return array_of(type, count << is_complex(type), numbers);
}

TEST_LOOP(each_type_has_axpy_and_dot_on_views_at_odd_offsets, QUICK_COMPILERS, TYPES) {
  MirroredType type = _i;
  MirroredArray *all = reals_as(type, TEST_LIST(9, 1, 2, 3, 9, 100, 90, 80, 9));
  MirroredArray *x = test_view(all, 1, 3);
  MirroredArray *y = test_view(all, 5, 3);
  ASSERT_OK(mirrored_array_axpy(INTEGER(3), x, y));
  ASSERT_COPIED(6 * mirrored_type_size(type), 0);

  MirroredScalar dot = dotted(x, y);
  ASSERT_SAME(dot.real, 103 + 2 * 96 + 3 * 89);
  ASSERT_SAME(dot.imaginary, 0);
  bool is_integer = type < MIRRORED_FLOAT32;
  ASSERT_COPIED(0, is_integer ? 8 : mirrored_type_size(type));
  ck_assert_int_eq(dot.kind, is_integer         ? MIRRORED_SCALAR_INTEGER
                             : is_complex(type) ? MIRRORED_SCALAR_COMPLEX
                                                : MIRRORED_SCALAR_REAL);
  ASSERT_SAME(dotted(all, reals_as(type, TEST_LIST(1, 0, 0, 0, 2, 0, 0, 0, 4))).real, 63);
}

TEST_LOOP(each_ordered_type_has_its_extremes, HOST_ONLY, MIRRORED_COMPLEX64) {
  static const double least[] = {INT8_MIN, 0,       INT16_MIN, 0,         INT32_MIN,
                                 0,        -0x1p63, 0,         -INFINITY, -INFINITY};
  MirroredType type = _i;
  ASSERT_SAME(reduced(MIRRORED_REDUCE_MAX, zeros(type, 0)).real, least[type]);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_MAX, ARRAY_OF(type, least[type], 100, 3)).real, 100);
}

TEST(one_expression_takes_every_type_in_every_role, ANY_DEVICE) {
  /* Scalars of all twelve types would be too many operands, so a lower and an upper half take
   * turns. */
  for (int first = 0; first < TYPES; first += TYPES / 2) {
    MirroredExpression *expression =
        expression_of("x0 *= a0; s0 += x0; x1 *= a1; s1 += x1; x2 *= a2; s2 += x2;\n"
                      "x3 *= a3; s3 += x3; x4 *= a4; s4 += x4; x5 *= a5; s5 += x5;");
    MirroredArray *sums[TYPES / 2];
    for (int i = 0; i < TYPES / 2; i++) {
      MirroredType type = first + i;
      char digit = (char)('0' + i);
      sums[i] = zeros(type, 1);
      SET_ARRAY(expression, ((char[]){'x', digit, 0}), reals_as(type, TEST_LIST(1, 2, 4)),
                READ_WRITE);
      SET_REDUCTION(expression, ((char[]){'s', digit, 0}), SUM, sums[i]);
      ASSERT_OK(mirrored_expression_set_scalar(expression, (char[]){'a', digit, 0}, type,
                                               REAL(2 + type)));
    }
    ASSERT_OK(mirrored_expression_run(expression));
    for (int i = 0; i < TYPES / 2; i++)
      ASSERT_CLOSE(sums[i], 1 + is_complex(first + i), ((double[]){7 * (2 + first + i), 0}), 0);
  }
}

TEST(integers_of_64_bits_lose_none, QUICK_COMPILERS) {
  MirroredArray *x = zeros(MIRRORED_UINT64, 1);
  ASSERT_OK(mirrored_array_fill(INTEGER(-2), x));
  MirroredScalar sum = reduced(MIRRORED_REDUCE_SUM, x);
  ck_assert_uint_eq((uint64_t)sum.integer, UINT64_MAX - 1);
  ASSERT_SAME(sum.real, 0x1p64);

  MirroredArray *y = test_array(MIRRORED_INT64, 2, (int64_t[]){INT64_MAX, INT64_MAX - 1});
  ck_assert_int_eq(reduced(MIRRORED_REDUCE_MIN, y).integer, INT64_MAX - 1);
}
