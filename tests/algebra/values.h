/* Arrays of any type from doubles, and short ways to call and check the algebra.
 *
 * The system's OpenCL driver takes about a second to compile each pair of operation and type. So
 * tests that go through many of them run where compiling is quick, and the rest keep to a few. */
#ifndef ALGEBRA_VALUES_H
#define ALGEBRA_VALUES_H

#include <math.h>

#include "support/harness.h"

enum { QUICK_COMPILERS = HOST_ONLY | DEBUG_ONLY | OCLGRIND_ONLY };
enum { TYPES = MIRRORED_COMPLEX128 + 1 };

#define REAL mirrored_scalar_real
#define COMPLEX mirrored_scalar_complex
#define INTEGER mirrored_scalar_integer
#define IN_ARRAY mirrored_scalar_array

static inline bool is_complex(MirroredType type) {
  return type >= MIRRORED_COMPLEX64;
}

/* A complex element takes two of the numbers. The array belongs to test_context(). */
MirroredArray *array_of(MirroredType type, size_t numbers, const double *values);
MirroredArray *matrix_of(MirroredType type, size_t rows, size_t columns, const double *values);
#define ARRAY_OF(type, ...) array_of(type, TEST_LIST(__VA_ARGS__))

static inline MirroredArray *zeros(MirroredType type, size_t count) {
  return test_array(type, count, NULL);
}

/* Whole numbers from -8 to 8, whose sums and products are exact in any order. */
double *small_numbers(uint64_t seed, size_t count);

MirroredScalar reduced(MirroredReduction op, MirroredArray *x);
MirroredScalar dotted(MirroredArray *x, MirroredArray *y);

/* It belongs to test_context(), and is named "probe". */
MirroredExpression *expression_of(const char *source);

#define SET_ARRAY(expression, name, array, access) \
  ASSERT_OK(mirrored_expression_set_array(expression, name, array, MIRRORED_##access))
#define SET_SCALAR(expression, name, type, value) \
  ASSERT_OK(mirrored_expression_set_scalar(expression, name, MIRRORED_##type, value))
#define SET_REDUCTION(expression, name, op, result) \
  ASSERT_OK(mirrored_expression_set_reduction(expression, name, MIRRORED_REDUCE_##op, result))

/* Within tolerance * |expected|. A NaN matches a NaN. */
#define ASSERT_NEAR(found, expected, tolerance) \
  check_near(__FILE__, __LINE__, found, expected, tolerance)
#define ASSERT_SAME(found, expected) ASSERT_NEAR(found, expected, 0)
void check_near(const char *file, int line, double found, double expected, double tolerance);

#define ASSERT_ALL_CLOSE(array, tolerance, ...) \
  test_check_values(__FILE__, __LINE__, array, MIRRORED_HOST, TEST_LIST(__VA_ARGS__), tolerance)

#define ASSERT_REFUSED(call, ...) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, __VA_ARGS__)

#endif
