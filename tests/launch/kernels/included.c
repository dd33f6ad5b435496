#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h> /* a comment
                     of two lines */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifndef M_PI
#define M_PI 3
#endif

typedef struct {
  int32_t first, second;
} Pair;

void included(const double *two, int *lines) {
  int32_t n = (int32_t)*two;
  NEAR(cos(M_PI * n), 1);
  CHECK(abs(n - 5) - 4 < 0 && labs(-n) == 2 && offsetof(Pair, second) == 4);
  double values[3] = {5, 5, 5};
  memset(values, 0, (size_t)n * sizeof *values);
  memcpy(values, two, sizeof *two);
  CHECK(values[0] == 2 && values[1] == 0 && values[2] == 5);
  CHECK(__LINE__ == 28);
}
