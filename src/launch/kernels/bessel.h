/* POSIX's Bessel functions, which neither C nor OpenCL has. */

typedef struct {
  double j, y;
} mirrored_bessel;

/* Order 0 or 1 for x >= 25, where Hankel's expansion reaches full precision. */
MIRRORED_FUNCTION mirrored_bessel mirrored_bessel_far(int order, double x) {
  double p = 1, q = 0, term = 1;
  MIRRORED_ROLLED
  for (int k = 1; k < 24; k += 2) {
    term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
    q += term;
    term *= ((2 * k + 1) * (2 * k + 1) - 4 * order) / (8 * (k + 1) * x);
    p += term;
  }
  const double sum = sin(x) + cos(x), difference = sin(x) - cos(x), scale = 1 / sqrt(M_PI * x);
  const double c = order ? difference : sum, s = order ? -sum : difference;
  const mirrored_bessel result = {scale * (p * c - q * s), scale * (p * s + q * c)};
  return result;
}

typedef struct {
  double j, y0, y1;
} mirrored_bessel_sums;

/* J of that order by Miller's backward recurrence, and Y0 and Y1 by Neumann's series in the same
 * values. */
MIRRORED_FUNCTION mirrored_bessel_sums mirrored_bessel_near(int order, double x) {
  const double reach = fmax(order, x);
  double above = 0, here = 1, wanted = 0, norm = 0, even = 0, odd = 0;
  for (long k = (long)(reach + 16 + 12 * cbrt(reach)); k > 0; k--) {
    const double half_k = (double)(k / 2), term = k / 2 % 2 ? here : -here;
    if (k == order) wanted = here;
    if (k % 2 == 0) norm += 2 * here, even += term / half_k;
    if (k % 2 == 1 && k > 1) odd += term * k / (half_k * (half_k + 1));
    const double below = 2 * k / x * here - above;
    const double scale = fabs(below) > 1e100 ? 1e-100 : 1;
    above = here * scale, here = below * scale;
    wanted *= scale, norm *= scale, even *= scale, odd *= scale;
  }
  norm += here;
  const double logarithm = log(x / 2) + 0.577215664901532860607;
  const mirrored_bessel_sums result = {
      (order ? wanted : here) / norm, M_2_PI * ((logarithm * here + 2 * even) / norm),
      M_2_PI * (((logarithm - 1) * above + odd) / norm - here / norm / x)};
  return result;
}

/* Upwards, which is stable for Y, and for J while the order is below x. */
MIRRORED_FUNCTION double mirrored_bessel_raise(double zeroth, double first, int order, double x) {
  for (int k = 1; k < order && fabs(first) <= DBL_MAX; k++) {
    const double next = 2.0 * k / x * first - zeroth;
    zeroth = first, first = next;
  }
  return order ? first : zeroth;
}

static double mirrored_jn(int n, double x) {
  const int order = (int)fabs((double)n);
  const double sign = order % 2 && (n < 0) != (x < 0) ? -1 : 1;
  x = fabs(x);
  if (!(x <= DBL_MAX)) return 1 / x;
  if (x < 1e-9) {
    double term = sign;
    for (int k = 1; k <= order && term != 0; k++) term *= x / 2 / k;
    return term;
  }
  if (x < 25 || order >= x) return sign * mirrored_bessel_near(order, x).j;
  return sign *
         mirrored_bessel_raise(mirrored_bessel_far(0, x).j, mirrored_bessel_far(1, x).j, order, x);
}

static double mirrored_yn(int n, double x) {
  const int order = (int)fabs((double)n);
  mirrored_bessel_sums low = {0, M_2_PI * (log(x / 2) + 0.577215664901532860607), -M_2_PI / x};
  if (!(x >= 0)) return NAN;
  if (x > DBL_MAX) return 0;
  if (x >= 25) {
    low.y0 = mirrored_bessel_far(0, x).y, low.y1 = mirrored_bessel_far(1, x).y;
  } else if (x >= 1e-9) {
    low = mirrored_bessel_near(0, x);
  }
  return (n < 0 && order % 2 ? -1 : 1) * mirrored_bessel_raise(low.y0, low.y1, order, x);
}
