// A comment is not code: void language(int *wrong) { #include <stdio.h>
#define TWICE(x) (2 * (x))
#define max(a, b) ((a) > (b) ? (a) : (b))
#define FOR(i, n) for (int i = 0; i < (n); i++)
#define GETTER(name, value)     \
  static int get_##name(void) { \
    return value;               \
  }
#if 0
#include "missing.h"
#endif

enum { DIMENSION = 3 };
typedef double real;
typedef struct {
  real min, length;
  int local[2];
} Span;

GETTER(seven, 7)
static real later(real x);

inline real dot(const real *restrict a, const real *restrict b) {
  real sum = 0;
  FOR(i, DIMENSION) sum += a[i] * b[i];
  return sum;
}

static inline void cross(const real a[3], const real b[static 3], real *const out) {
  FOR(i, 3) out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

__attribute__((unused)) static Span normalize(Span span) {
  return (Span){.min = span.min / span.length, .length = 1, .local = {4, 5}};
}

static int native_sqrt(int as_float, int convert_int) {
  return as_float + convert_int;
}

static void first(const void *values, real *out) {
  *out = *(const real *)values;
}

/* Some dialects get a hint before each loop, with a copy of its bound. */
static int count_turns(int n) {
  int turns = 0, i = 0, left = 3;
  const int list[3] = {0};
  for (i = 0; i < left--; i++) turns++;
  for (int k = 0, end = n; k < end; k++) turns++;
  for (int k = 1; k <= DIMENSION; k++)
    for (int j = 0; j < k; j++) turns++;
  for (const int *p = list; p < list + 3; p++) turns++;
  for (real x = 0; x < 1.5; x++) turns++;
  if (n)
    for (int k = -3; k < -1; k++) turns++;
  else
    turns = 0;
  for (int k = 0; k < 5 - k; k++) turns++;
  for (int k = 0; k < 12; k += 5) turns++;
  return turns;
}

void language(const real *restrict two, int *restrict lines) {
  real a[3] = {*two, 0, 1}, b[3] = {0, 3, 1}, c[3];
  cross(a, b, c);
  CHECK(dot(a, a) == 5 && c[0] == -3 && c[1] == -2 && c[2] == 6);
  CHECK(max(TWICE(*two), 3) == 4 && get_seven() == 7 && later(*two) == 3);
  Span span = normalize((Span){.min = 6, .length = *two});
  CHECK(span.min == 3 && span.local[1] == 5 && native_sqrt(1, 2) == 3);
  first(two, c);
  CHECK(c[0] == 2);

  int kernel = 1, global = 2, constant = 3, private = 4, half = 5, uint = 6, float4 = 7, step = 8;
  int y1 = 1, gamma = 2, index = 3, exp = 4, I = 5, complex = 6, read_only = 7, pipe = 8;
  CHECK(kernel + global + constant + private + half + uint + float4 + step == 36);
  CHECK(y1 + gamma + index + exp + I + complex + read_only + pipe == 36);

  register unsigned long long wide = 1ULL << 63;
  CHECK(sizeof(long long) == 8 && sizeof(1LL) == 8 && wide * (int)*two == 0);
  CHECK(sizeof(1.0) == 8 && 0x1p-40 + *two != 2 && '}' == 125);
  switch ((int)*two) {
  case 2: goto done;
  default: CHECK(0); return;
  }
done:
  CHECK(count_turns((int)*two) == 2 + 2 + 6 + 3 + 2 + 2 + 3 + 3);
}

static real later(real x) {
  return x + 1;
}
