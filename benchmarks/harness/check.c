#include "check.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void fail(const char *format, ...) {
  va_list values;
  va_start(values, format);
  vfprintf(stderr, format, values);
  va_end(values);
  fputc('\n', stderr);
  exit(EXIT_FAILURE);
}

void check_close(const char *what, double value, double expected, double tolerance) {
  if (!(fabs(value - expected) <= tolerance * fabs(expected)))
    fail("%s: got %.17g, expected %.17g", what, value, expected);
}

void check_all_close(const char *what, const double *values, const double *expected, size_t count,
                     double tolerance) {
  double largest = 0;
  for (size_t i = 0; i < count; i++) largest = fmax(largest, fabs(expected[i]));
  if (largest == 0) fail("%s: the expected values are all zero", what);
  for (size_t i = 0; i < count; i++)
    if (!(fabs(values[i] - expected[i]) <= tolerance * largest))
      fail("%s: got %.17g at %zu, expected %.17g", what, values[i], i, expected[i]);
}

MirroredContext *open_context(const char *resource) {
  MirroredContext *context;
  check(mirrored_context_create(resource, &context));
  return context;
}

MirroredContext *open_context_if_present(const char *resource) {
  MirroredContext *context;
  MirroredStatus status = mirrored_context_create(resource, &context);
  if (status == MIRRORED_ERROR_UNAVAILABLE) {
    fprintf(stderr, "  %s\n", mirrored_last_error());
    return NULL;
  }
  check(status);
  return context;
}
