/* Includes nothing. */
void headers(const double *two, int *lines) {
  const double x = *two, h = x / 4;
  const float f = (float)x;
  const int n = (int)x;
  NEAR(sqrt(x) + sqrt(2) + sqrtf(f), 3 * M_SQRT2);
  NEAR(pow(x, 3) + pow(n, n) + powf(f, 0.5) + cbrt(4 * x), 14 + M_SQRT2);
  NEAR(sin(M_PI / x) + cosf(f - 2) + tan(M_PI_4 * h * 2), 3);
  NEAR(asin(h) + acos(h) + atan2(n, 2) + atan(x - 1), M_PI);
  NEAR(exp(x - 1) + exp2(n) + log(x) + log2(x) + log10(50 * x), M_E + 7 + M_LN2);
  NEAR(cosh(x) - sinh(x) + tanh(atanh(h)) + expm1(log1p(x)), 0.1353353 + 2.5);
  NEAR(erf(h) + erfc(h) + tgamma(x + 2) + hypot(3, 2 * x), 12);
  CHECK(fmax(x, 0) == 2 && fmin(f, 1.5) == 1.5 && fabs(-n) == 2 && fmod(7, x) == 1);
  const double gap = (x - 2) / (x - 2);
  CHECK(fmax(gap, x) == 2 && fmax(x, gap) == 2 && fmin(gap, x) == 2 && fmin(x, gap) == 2);
  CHECK(fmaxf(gap, 1) == 1 && fminf(1, gap) == 1 && fmaxf(1, x) == 2 && isnan(fmin(gap, gap)));
  CHECK(floor(-h) == -1 && ceil(h) == 1 && round(h) == 1 && rint(h) == 0 && trunc(-h) == 0);
  CHECK(lround(x + h) == 3 && llroundf(f) == 2 && lrint(x + h) == 2 && nearbyint(h) == 0);
  CHECK(fma(x, 3, 1) == 7 && copysign(x, -1) == -2 && ldexp(1, n) == 4 && ilogb(n) == 1);
  int exponent = 0;
  double whole = 0;
  CHECK(frexp(n, &exponent) == 0.5 && exponent == 2 && modf(x + h, &whole) == 0.5 && whole == 2);
  CHECK(sizeof sqrt(f) == 8 && sizeof sqrtf(x) == 4 && sizeof(float_t) + sizeof(double_t) >= 12);
  CHECK(isnan(sqrt(-x)) && isinf(x * HUGE_VAL) && isfinite(f) && signbit(-x) && isnan(NAN));
  CHECK(INFINITY > DBL_MAX && x - 1 + DBL_EPSILON > 1 && FLT_EPSILON == 0x1p-23);

  CHECK((int8_t)(100 * n) == -56 && (uint8_t)-n == UINT8_MAX - 1 && (uint16_t)-n == 65534);
  CHECK(INT16_MIN == -32768 && INT32_MAX == 2147483647 && (uint32_t)-n == UINT32_MAX - 1);
  CHECK(INT64_C(1) << 20 * n == 1099511627776 && UINT64_MAX / n == INT64_MAX && UINT8_C(2) == n);
  CHECK(sizeof(int_fast32_t) >= 4 && sizeof(uint_least8_t) == 1 && sizeof(intmax_t) == 8);
  bool yes = true;
  const double *nothing = NULL;
  CHECK(yes && !nothing && sizeof(ptrdiff_t) == sizeof(size_t) && INT_MAX > SHRT_MAX);
}
