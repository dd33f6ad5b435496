/* Arrays of doubles that are several times a small budget, in sizes that no block divides. */
#ifndef STREAM_LARGE_H
#define STREAM_LARGE_H

#include "support/harness.h"

#define BUDGET "memory=8K"
enum { BUDGET_BYTES = 8192, ROWS = 5003 };
#define BYTES (ROWS * sizeof(double))

/* Sums of these are exact. */
static inline double value_at(size_t i) {
  return (double)(i * 37 % 101) - 50;
}

static inline double *values_times(double factor, size_t count) {
  double *values = test_allocate(count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = factor * value_at(i);
  return values;
}

static inline MirroredArray *named(const char *name, MirroredArray *array) {
  ASSERT_OK(mirrored_array_set_name(array, name));
  return array;
}

static inline MirroredArray *large(const char *name, double factor) {
  return named(name, test_array(MIRRORED_FLOAT64, ROWS, values_times(factor, ROWS)));
}

#define ASSERT_TIMES(array, factor)                \
  ASSERT_CLOSE(array, mirrored_array_count(array), \
               values_times(factor, mirrored_array_count(array)), 0)

#define ASSERT_WITHIN_BUDGET(context)                                              \
  ck_assert_uint_le(mirrored_context_counter(context, MIRRORED_DEVICE_BYTES_PEAK), \
                    mirrored_context_property(context, MIRRORED_PROPERTY_BUDGET_BYTES))

#define REAL mirrored_scalar_real
#define SEPARATE (DEBUG_ONLY | ANY_OPENCL | ANY_CUDA)

#endif
