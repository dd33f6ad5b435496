#include "values.h"

static void put(MirroredType type, void *data, size_t i, double value) {
  switch (type) {
  case MIRRORED_INT8: ((int8_t *)data)[i] = (int8_t)value; break;
  case MIRRORED_UINT8: ((uint8_t *)data)[i] = (uint8_t)value; break;
  case MIRRORED_INT16: ((int16_t *)data)[i] = (int16_t)value; break;
  case MIRRORED_UINT16: ((uint16_t *)data)[i] = (uint16_t)value; break;
  case MIRRORED_INT32: ((int32_t *)data)[i] = (int32_t)value; break;
  case MIRRORED_UINT32: ((uint32_t *)data)[i] = (uint32_t)value; break;
  case MIRRORED_INT64: ((int64_t *)data)[i] = (int64_t)value; break;
  case MIRRORED_UINT64: ((uint64_t *)data)[i] = (uint64_t)value; break;
  case MIRRORED_FLOAT32:
  case MIRRORED_COMPLEX64: ((float *)data)[i] = (float)value; break;
  default: ((double *)data)[i] = value;
  }
}

static void *converted(MirroredType type, size_t numbers, const double *values) {
  void *data = test_allocate(numbers + 1, sizeof(double));
  for (size_t i = 0; i < numbers; i++) put(type, data, i, values[i]);
  return data;
}

MirroredArray *array_of(MirroredType type, size_t numbers, const double *values) {
  return test_array(type, numbers >> is_complex(type), converted(type, numbers, values));
}

MirroredArray *matrix_of(MirroredType type, size_t rows, size_t columns, const double *values) {
  MirroredArray *matrix = NULL;
  const void *data = converted(type, rows * columns << is_complex(type), values);
  ASSERT_OK(mirrored_array_create_from(test_context(), type, 2, (size_t[]){rows, columns}, data,
                                       &matrix));
  TEST_DEFER(matrix);
  return matrix;
}

double *small_numbers(uint64_t seed, size_t count) {
  double *numbers = test_allocate(count + 1, sizeof *numbers);
  for (size_t i = 0; i < count; i++) numbers[i] = (double)test_random(&seed, 17) - 8;
  return numbers;
}

MirroredScalar reduced(MirroredReduction op, MirroredArray *x) {
  MirroredScalar result;
  ASSERT_OK(mirrored_array_reduce(op, x, &result));
  return result;
}

MirroredScalar dotted(MirroredArray *x, MirroredArray *y) {
  MirroredScalar result;
  ASSERT_OK(mirrored_array_dot(x, y, &result));
  return result;
}

MirroredExpression *expression_of(const char *source) {
  MirroredExpression *expression = NULL;
  ASSERT_OK(mirrored_expression_create(test_context(), "probe", source, &expression));
  TEST_DEFER(expression);
  return expression;
}

void check_near(const char *file, int line, double found, double expected, double tolerance) {
  if (found == expected || (isnan(found) && isnan(expected))) return;
  if (isfinite(expected) && fabs(found - expected) <= tolerance * fabs(expected)) return;
  test_fail(file, line, "found %.17g, not %.17g", found, expected);
}
