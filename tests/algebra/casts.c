/* Conversions between types. */
#include "values.h"

static MirroredArray *cast(MirroredArray *x, MirroredType type) {
  MirroredArray *y = zeros(type, mirrored_array_count(x));
  ASSERT_OK(mirrored_array_cast(x, y));
  return y;
}

TEST(reals_saturate_in_an_integer_type, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(2.9, -2.9, 127.9, 128, -129, INFINITY, -1e300, NAN);
  MirroredArray *y = cast(x, MIRRORED_INT8);
  ASSERT_COPIED(64, 0);
  ASSERT_VALUES(y, 2, -2, 127, 127, -128, 127, -128, 0);
  ASSERT_COPIED(0, 8);
}

TEST(saturation_is_exact_where_the_limit_is_no_real_number, QUICK_COMPILERS) {
  MirroredArray *x = ARRAY_OF(MIRRORED_FLOAT32, 0x1p31, 0x1p31 - 128, -0x1p31, -0x1p32);
  ASSERT_VALUES(cast(x, MIRRORED_INT32), INT32_MAX, 0x1p31 - 128, INT32_MIN, INT32_MIN);

  uint64_t found[4];
  test_load(cast(TEST_DOUBLES(0x1p64, 0x1p64 - 2048, -1, 0.5), MIRRORED_UINT64), MIRRORED_HOST,
            found);
  ck_assert_mem_eq(found, ((uint64_t[]){UINT64_MAX, UINT64_MAX - 2047, 0, 0}), sizeof found);
}

TEST(integers_convert_as_in_c, QUICK_COMPILERS) {
  MirroredArray *x = ARRAY_OF(MIRRORED_INT32, -1, 256, 16777217);
  ASSERT_VALUES(cast(x, MIRRORED_UINT8), 255, 0, 1);
  ASSERT_VALUES(cast(x, MIRRORED_FLOAT32), -1, 256, 16777216);
  ASSERT_VALUES(cast(x, MIRRORED_COMPLEX128), -1, 0, 256, 0, 16777217, 0);
}

TEST(a_complex_number_keeps_its_real_part_in_a_real_type, QUICK_COMPILERS) {
  MirroredArray *x = ARRAY_OF(MIRRORED_COMPLEX128, 1.5, 2, -1e6, 3);
  ASSERT_VALUES(cast(x, MIRRORED_COMPLEX64), 1.5, 2, -1e6, 3);
  ASSERT_VALUES(cast(x, MIRRORED_FLOAT32), 1.5, -1e6);
  ASSERT_VALUES(cast(x, MIRRORED_INT16), 1, INT16_MIN);
}
