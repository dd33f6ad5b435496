#include "vectors.h"

#include "harness/data.h"

static double *random_values(size_t first_key, size_t count) {
  double *values = allocate(count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = random_fraction(first_key + i);
  return values;
}

double *initial_x(size_t first, size_t count) {
  return random_values(first, count);
}

double *initial_y(size_t first, size_t count) {
  return random_values(LENGTH + first, count);
}
