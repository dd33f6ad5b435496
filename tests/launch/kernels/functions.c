/* The expected values are from Python's cmath and glibc's Bessel functions. */
#include <assert.h>
#include <tgmath.h>

#define SAME(a, b) CHECK(fabs((a) - (b)) < 1e-13 * fabs(b))

static_assert(sizeof(double complex) == 16, "two doubles");

void functions(const double *two, int *lines) {
  const double x = *two;
  const double complex z = CMPLX(x / 4, -0.75 * x);
  const float f = (float)x;
  assert(x < 0);
  CHECK(sizeof sqrt(f) == 4 && sizeof sqrt(2) == 8 && sizeof sqrt(z) == 16 && sizeof fabs(z) == 8);
  CHECK(sizeof pow(f, f) == 4 && sizeof pow(f, 2) == 8 && sizeof pow(f, f * I) == 8);
  CHECK(fmax(1, x) == 2 && floor(f / 3) == 0 && fabs(3 + 2 * x * I) == 5);
  SAME(tan(z), CMPLX(0.0793244548039567, -0.944372986422621));
  SAME(sinh(z), CMPLX(0.0368608237128045, -1.12480124705792));
  SAME(cosh(z), CMPLX(0.0797651053065419, -0.519789954772921));
  SAME(tanh(z), CMPLX(2.124799127743, -0.255149221813652));
  SAME(asin(z), CMPLX(0.273487290141557, -1.22645687125141));
  SAME(acos(z), CMPLX(1.29730903665334, 1.22645687125141));
  SAME(atan(z), CMPLX(1.27679502502111, -0.641237339365384));
  SAME(asinh(z), CMPLX(1.06931104315811, -1.17115725945837));
  SAME(acosh(z), CMPLX(1.22645687125141, -1.29730903665334));
  SAME(atanh(z), CMPLX(0.14694666622553, -1.01722196789785));
  SAME(cacos(x), CMPLX(0, -1.31695789692482));
  SAME(ctanh(500 * x + I) + cproj(z), 1 + z);
  SAME(j0(x), 0.223890779141236);
  SAME(j1(-x), -0.576724807756873);
  SAME(jn(20, x), 3.91897280509075e-19);
  SAME(jn(-3, 20 * x), 0.126144815505821);
  SAME(y0(x), 0.510375672649745);
  SAME(y1(10 * x), -0.165511614362521);
  SAME(yn(4, 20 * x), 0.125201726837331);
}
