/* A generator's whole file: other kernels, and descriptors whose types are in a header. */
#include <math.h>
#include <stdalign.h>
#include <stdio.h>

#include "descriptors.h"

#define FOR_INTEGER_TYPES(DEFINE) DEFINE(int8, char) DEFINE(int32, int)
#define DEFINE_WRAP(suffix, T)                  \
  static inline T wrap_##suffix(T a, T count) { \
    return (a % count + count) % count;         \
  }
FOR_INTEGER_TYPES(DEFINE_WRAP)
#undef DEFINE_WRAP

typedef descriptor_scalar Unused;
extern descriptor_form other_form;
descriptor_integral *find_integral(const char *name);

void other_kernel(long double *restrict A, void (*report)(int)) {
#ifdef __STDC_VERSION__
  printf("%Lg\n", A[0]);
#endif
#pragma GCC unroll 2
  for (int i = 0; i < 2; i++) other_kernel(A, report);
}

static double flux_upwind(double u) {
  return 3 * u;
}

static double named_by_a_macro(void) {
  return 11;
}

#define RENAMED real_name
static double RENAMED(void) {
  return 12;
}

static double (*rows_of(double *flat))[1] {
  return (double(*)[1])flat;
}

static int unused_after_an_unusual_head = 1;

#define FLUX(scheme, u) flux_##scheme(u)
#define ELEVEN named_by_a_macro()

static const enum Side { LEFT, RIGHT } unused_side = LEFT;

static void axpy(int n, double const *__restrict__ x, double y[n]);
static void axpy(int n, double const *__restrict__ x, double y[n]) {
  for (int32_t j = 0; j <= n - 1; ++j) y[j] = y[j] + 2.0 * x[j];
}

static double never_written[3] = {0.0, 1.0, 2.0};

void whole_file(const double *restrict two, int *restrict lines) {
  static const double basis[1][2][2][3] = {{{{1, 2, 3}, {4, 5, 6}}, {{7, 8, 9}, {10, 11, 12}}}};
  const int n = (int)two[0];
  double sums[3] = {0};
  axpy(3, &(basis[0][n - 1][0][0]), &(sums[0]));
  axpy(n, &(never_written[1]), sums + 1);
  CHECK(sums[0] == 14 && sums[1] == 18 && sums[2] == 22);
  CHECK(wrap_int32(-n, 3) == 1 && FLUX(upwind, *two) == 6 && ELEVEN == 11 && RIGHT == 1);
  CHECK(real_name() == 12 && rows_of(sums)[n][0] == 22);
  CHECK(0.25L * *two == 0.5 && __LINE__ == 68);
}

bool enabled[1] = {1};
descriptor_integral integral = {
    .enabled = enabled,
#ifndef __STDC_NO_COMPLEX__
    .complex_kernel = NULL,
#endif
    .kernel = whole_file,
};
static descriptor_integral *integrals[1] = {&integral};
static const char *names[1] = {"f"};
