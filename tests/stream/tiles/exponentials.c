/* The kernels' own exponentials, compiled here as plain C, over their whole ranges. */
#include <float.h>
#include <math.h>
#include <stdint.h>

#include "support/harness.h"

#define MIRRORED_FUNCTION static inline
#define HAS_DOUBLE 1
#include "stream/pairwise/kernels/exp.h"

enum { SAMPLES = 100003 };

/* In units of epsilon, of the exact value or of the least normal number. */
static double error_of(long double value, long double exact, double least, double epsilon) {
  return (double)(fabsl(value - exact) / fmaxl(exact, least) / epsilon);
}

TEST(decay_is_within_two_epsilons_until_it_is_zero, HOST_ONLY) {
  for (int i = 0; i <= SAMPLES; i++) {
    float a = (float)(126.0 * i / SAMPLES);
    double b = 1022.0 * i / SAMPLES;
    ASSERT_THAT(error_of(mirrored_decay_float(a, 1, 127), exp2l(-a), 0, FLT_EPSILON) < 2, "%a", a);
    ASSERT_THAT(error_of(mirrored_decay_double(b, 1, 1023), exp2l(-b), 0, DBL_EPSILON) < 2, "%a",
                b);
  }
  ck_assert(mirrored_decay_float(0, 2, 63.5F) == 1 && mirrored_decay_double(0, 2, 511.5) == 1);
  const float beyond[] = {1023, 1e7F, 1e17F, FLT_MAX, INFINITY};
  for (size_t i = 0; i < LENGTH(beyond); i++)
    ck_assert(mirrored_decay_float(beyond[i], 1, 127) == 0 &&
              mirrored_decay_double(beyond[i], 1, 1023) == 0);
  ck_assert(isnan(mirrored_decay_float(nanf("0x155"), 1, 127)));
  ck_assert(isnan(mirrored_decay_double(nan("0x155"), 1, 1023)));
}

TEST(exp_is_within_two_epsilons_from_subnormal_numbers_to_overflow, HOST_ONLY) {
  for (int i = 0; i <= SAMPLES; i++) {
    float a = (float)(-110 + 198.72 * i / SAMPLES);
    double b = -760 + 1469.78 * i / SAMPLES;
    ASSERT_THAT(error_of(mirrored_exp_float(a), expl(a), FLT_MIN, FLT_EPSILON) < 2, "%a", a);
    ASSERT_THAT(error_of(mirrored_exp_double(b), expl(b), DBL_MIN, DBL_EPSILON) < 2, "%a", b);
  }
  ck_assert(mirrored_exp_float(0) == 1 && mirrored_exp_double(0) == 1);
  ck_assert(mirrored_exp_float(88.73F) == INFINITY && mirrored_exp_double(709.79) == INFINITY);
  const float beyond[] = {749, 751, 1e7F, 1e17F, FLT_MAX, INFINITY};
  for (size_t i = 0; i < LENGTH(beyond); i++) {
    ck_assert(mirrored_exp_float(beyond[i]) == INFINITY && mirrored_exp_float(-beyond[i]) == 0);
    ck_assert(mirrored_exp_double(beyond[i]) == INFINITY && mirrored_exp_double(-beyond[i]) == 0);
  }
  ck_assert(isnan(mirrored_exp_float(NAN)) && isnan(mirrored_exp_double(NAN)));
}
