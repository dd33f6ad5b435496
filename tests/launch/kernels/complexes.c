#include <complex.h>

#define SAME(a, b) CHECK(cabs((a) - (b)) < 1e-6)

static const double complex roots[2] = {I, 1 - I};

static float complex square(float complex z) {
  return z * z;
}

void complexes(const double *two, int *lines) {
  double complex z = 3 + 2 * *two * I, w = CMPLX(1, *two);
  CHECK(creal(z) == 3 && cimag(z) == 4 && cabs(z) == 5 && conj(w) == 1 - 2 * I);
  SAME(z * w, -5 + 10 * I);
  SAME(z / w, 2.2 - 0.4 * I);
  SAME(1e300 * z / (1e300 * w), 2.2 - 0.4 * I);
  SAME(square(CMPLXF(1, *two)) / (float complex)w, w);
  SAME(z * roots[(int)*two - 2], -4 + 3 * I);
  SAME(cexp(I * M_PI / *two) + carg(w - 1), I + M_PI_2);
  SAME(csqrt(z), 2 + I);
  SAME(csqrt(-z), 1 - 2 * I);
  SAME(csqrtf(-2 * *two) + csqrt(*two - 2), 2 * I);
  SAME(clog(-*two), M_LN2 + M_PI * I);
  SAME(cpow(w, *two) + cpow(*two - 2, 2), -3 + 4 * I);
  SAME(pow(*two, z) + fmaxf(w, 0) + erf(w - 1), 9);
  SAME(ccos(w) + I * csin(w), cexp(I * w));
}
