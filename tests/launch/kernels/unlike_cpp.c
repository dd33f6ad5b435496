/* C that C++, or CUDA, would read differently. */
#include <complex.h>

#define ORIGIN \
  (dim3) {     \
    0, 0, 1    \
  }
#define SCALAR double _Complex

typedef struct {
  double x, y, z;
} dim3;

static const int threadIdx[2] = {4, 5};

static double norm(dim3 v) {
  return v.x + v.y + v.z;
}

static double min(double a, double b) {
  return a < b ? a : -b;
}

static double second(const double *values) {
  return values[1];
}

static double read_through(const void *restrict data, void *unused) {
  (void)unused;
  const double *values = data;
  return data != NULL && !unused ? values[0] + ((const double *)data)[1] : 0;
}

static complex double twice(_Complex float z) {
  return 2 * z;
}

void unlike_cpp(const double *two, int *lines) {
  const int n = (int)*two;
  int class = 1, new = 2, this = 3, template = 4, operator= 5, and = 6, warpSize = 7;
  CHECK(class + new + this + template + operator+ and + warpSize == 28);
  CHECK(norm(ORIGIN) == 1 && norm((dim3){n, 1}) == 3 && min(3, *two) == -2 &&
        threadIdx[n - 1] == 5);
  CHECK(second((double[]){1, *two}) == 2 && second((const double[2]){1, n}) == 2);

  double pair[2] = {n, 0.5F};
  void *anything = pair;
  CHECK(read_through(anything, NULL) == 2.5);
  float narrowed[1] = {*two};
  _Bool is_set = n;
  CHECK(narrowed[0] == 2 && is_set == 1);

  SCALAR z = n > 1 ? twice(1 + I) : 0;
  z *= I, z += 1, z /= 2;
  CHECK(z == -0.5 + I && z != 1 && (double)z == -0.5 && sizeof(I * 1.0F) == 8 &&
        sizeof(I * 1.0) == 16);

  if (n == 2) goto past;
  int skipped = 1;
  CHECK(skipped == 0);
past:
  CHECK(sizeof(_Bool) == 1);
}
