#include "backend/shim.h"
#include "values.h"

TEST(a_device_without_float64_refuses_doubles_and_the_host_takes_them, DRIVER_ONLY) {
  shim.no_float64 = true;
  const MirroredStatus refusal = MIRRORED_ERROR_UNAVAILABLE;
  MirroredArray *a = matrix_of(MIRRORED_FLOAT64, 1, 1, (double[]){3});
  MirroredArray *y = TEST_DOUBLES(1);
  MirroredExpression *expression = expression_of("x *= a;");
  SET_ARRAY(expression, "x", zeros(MIRRORED_FLOAT32, 1), READ_WRITE);
  SET_SCALAR(expression, "a", COMPLEX128, REAL(1));
  ASSERT_FAILS(refusal, mirrored_expression_run(expression), "\"probe\"", "no fp64", "complex128");
  ASSERT_FAILS(refusal, mirrored_array_axpy(REAL(2), a, y), "axpy", "no fp64");
  ASSERT_FAILS(refusal, mirrored_array_gemv(0, REAL(1), a, a, REAL(1), y), "gemv", "no fp64");
  ASSERT_COPIED(0, 0);
  ASSERT_SAME(reduced(MIRRORED_REDUCE_NORM_2, ARRAY_OF(MIRRORED_FLOAT32, 3, 4)).real, 5);

  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ASSERT_OK(mirrored_array_axpy(REAL(2), a, y));
  ASSERT_VALUES(y, 7);
}
