/* gamma is a scalar, stencil is [2][3] and counts from 1, and big is [50000][2] and counts from 0.
 */
#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define REAL double
#define UNUSED __attribute__((unused))
#define PRESSURE(energy) (gamma_less_one() * (energy))

extern double gamma;
double of_another_loop, big[50000][2];

static REAL gamma_less_one(void);

static double sum(const double *values, int count) {
  return count == 2 ? values[0] + values[1] : 0;
}

static double hidden_by_a_parameter(double gamma) {
  return gamma + stencil[0][0];
}

static double hidden_by_a_variable(void) {
  const double before = gamma;
  double gamma = 10, stencil[1] = {20};
  return before + gamma + stencil[0] + (double)sizeof stencil;
}

static double through_a_macro(double energy) {
  return PRESSURE(energy);
}

void constants(const double *two, int *lines, double const value, const int32_t count UNUSED,
               void *nothing, const float unused[3][2]) {
  const int n = (int)*two;
  const struct { double gamma; } gas = {7};
  CHECK(value == gamma && count == 3 && !nothing && !unused);
  CHECK(through_a_macro(4) == 4 * (value - 1) && gas.gamma == 7);
  CHECK(hidden_by_a_parameter(n) == 3 && hidden_by_a_variable() == value + 38);
  CHECK(stencil[n - 1][n] == 6 && COUNT_OF(stencil) == 2 && sizeof stencil == 6 * sizeof(int));
  CHECK(big[49999][n - 1] == 99999 && sum(big[n], n) == 9);
}

static double gamma_less_one(void) {
  return gamma - 1;
}
