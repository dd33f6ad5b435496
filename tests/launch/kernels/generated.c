/* What form compilers write. */
#include <stdalign.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef const double Constant;

static const double after[2] __attribute__((aligned(64))) = {1, 2};
alignas(32) static const double before[2] = {3, 4};

static double second(const double *values) {
  return values[1];
}

#ifdef __cplusplus
}
#endif

#define DEFINE_TWICE(T)     \
  inline T twice_##T(T a) { \
    return 2 * a;           \
  }
DEFINE_TWICE(int)
static const double after_macro[2] = {15, 16};
DEFINE_TWICE(double)
typedef double Row[2];
static const Row rows[1] = {{17, 18}};

static const double outside[2] = {5, 6};

void generated(const double *__restrict__ two __attribute__((unused)), int *lines) {
  alignas(32) static const double first[2] = {7, 8};
  static _Alignas(32) const double between[2] = {9, 10};
  static Constant by_typedef[2] = {11, 12};
  static double never_written[2] = {13, 14};
  int i = (int)two[0] - 1;
  CHECK(after[i] == 2 && second(after) == 2 && second(before) == 4 && second(outside) == 6);
  CHECK(first[i] == 8 && second(between) == 10 && by_typedef[i] == 12 && never_written[i] == 14);
  CHECK(twice_double(second(after_macro)) == 32 && second(rows[twice_int(i) - 2]) == 18);
  CHECK(alignof(int32_t) == 4);
}
