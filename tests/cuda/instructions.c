/* The interpreter's arithmetic, conversions and maths functions against the host's. */
#include <fenv.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/instruction_cases.h"
#include "cuda/ptx_runner.h"

/* ---- The host's side ---- */

typedef int8_t s8;
typedef uint8_t u8;
typedef int16_t s16;
typedef uint16_t u16;
typedef int32_t s32;
typedef uint32_t u32;
typedef int64_t s64;
typedef uint64_t u64;
typedef float f32;
typedef double f64;
__extension__ typedef __int128 s128;
__extension__ typedef unsigned __int128 u128;

static long double clamp(long double value, long double low, long double high) {
  return value < low ? low : value > high ? high : value;
}

static float flush(float value) {
  return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

/* glibc's powl is wrong for -infinity to the power of -2^63. */
static long double power(double a, double b) {
  return isinf(a) ? pow(a, b) : powl(a, b);
}

/* The operands are volatile too, so the work stays between the changes of mode. */
static volatile f32 rounded_f32;
static volatile f64 rounded_f64;
#define UNDER(mode, R, ...) \
  (fesetround(mode), rounded_##R = (__VA_ARGS__), fesetround(FE_TONEAREST), rounded_##R)

/* Each value is in the low bytes of its word. */
typedef struct {
  u64 operands[3], result;
} Sample;

#define HOST_FUNCTION(name, T, R, device, host, error)                                  \
  static u64 host_##name(const Sample *sample) {                                        \
    T values[3];                                                                        \
    for (size_t i = 0; i < 3; i++) memcpy(values + i, sample->operands + i, sizeof(T)); \
    volatile T a = values[0], b = values[1], c = values[2];                             \
    (void)b, (void)c;                                                                   \
    R result = (R)(host);                                                               \
    u64 bits = 0;                                                                       \
    memcpy(&bits, &result, sizeof result);                                              \
    return bits;                                                                        \
  }
INTEGERS(HOST_FUNCTION)
BITS(HOST_FUNCTION)
REALS(HOST_FUNCTION)
ROUNDINGS(HOST_FUNCTION)
FUNCTIONS(HOST_FUNCTION)

/* ---- The device's side ---- */

typedef struct {
  const char *name, *operand_type, *result_type, *expression;
  u64 (*host)(const Sample *sample);
  u64 error;
} Case;

#define CASE(name, T, R, device, host, error) {"case_" #name, #T, #R, #device, host_##name, error},

static const char prelude[] =
    "typedef signed char s8; typedef unsigned char u8; typedef short s16;\n"
    "typedef unsigned short u16; typedef int s32; typedef unsigned u32; typedef long long s64;\n"
    "typedef unsigned long long u64; typedef float f32; typedef double f64;\n"
    "#define PTX3(text, a, b, c) [&] { s32 d; \\\n"
    "  asm(text : \"=r\"(d) : \"r\"(a), \"r\"(b), \"r\"(c)); return d; }()\n"
    "#define KERNEL(name, T, R, ...) extern \"C\" __global__ void name(u64 *data) { \\\n"
    "  data += 4 * (blockIdx.x * blockDim.x + threadIdx.x); \\\n"
    "  T a = *(T *)data, b = *(T *)(data + 1), c = *(T *)(data + 2); \\\n"
    "  *(R *)(data + 3) = (R)(__VA_ARGS__); }\n";

static PtxModule *compile_cases(const Case *cases, size_t count) {
  char *source = NULL;
  size_t bytes = 0;
  FILE *stream = open_memstream(&source, &bytes);
  ck_assert_ptr_nonnull(stream);
  fputs(prelude, stream);
  for (const Case *c = cases; c < cases + count; c++)
    fprintf(stream, "KERNEL(%s, %s, %s, %s)\n", c->name, c->operand_type, c->result_type,
            c->expression);
  fclose(stream);
  PtxModule *module = runner_compile(source);
  free(source);
  return module;
}

/* ---- Inputs: every pair of edge cases, then seeded values ---- */

enum { EDGES = 32, THREADS = 128, SAMPLES = 3 * EDGES * EDGES };

static u64 real_bits(const char *type, double value) {
  u64 bits = 0;
  float single = (float)value;
  if (strcmp(type, "f32") == 0)
    memcpy(&bits, &single, sizeof single);
  else
    memcpy(&bits, &value, sizeof value);
  return bits;
}

/* The odd ones are the even ones, negated or complemented. */
static u64 edge(const char *type, size_t index) {
  static const u64 integers[EDGES / 2] = {
      0,          1,
      2,          31,
      32,         127,
      255,        32767,
      65535,      0x1000001,
      0x1000003,  INT32_MAX,
      UINT32_MAX, (UINT64_C(1) << 53) + 1,
      INT64_MAX,  (UINT64_C(1) << 62) + (UINT64_C(1) << 38) + 1};
  static const double reals[EDGES / 2] = {0,       0.5,         1,        1.5,    2.5,    0x1p-149,
                                          FLT_MIN, DBL_MIN / 4, 0x1p31,   0x1p32, 0x1p63, 1e22,
                                          FLT_MAX, DBL_MAX,     INFINITY, NAN};
  if (type[0] != 'f') return index % 2 ? ~integers[index / 2] : integers[index / 2];
  return real_bits(type, index % 2 ? -reals[index / 2] : reals[index / 2]);
}

static u64 random_value(const char *type, u64 *seed, bool moderate) {
  u64 bits = 0;
  for (int i = 0; i < 4; i++) bits = bits << 16 | test_random(seed, 1 << 16);
  if (!moderate) return bits;
  if (type[0] != 'f') return (u64)((s64)bits >> test_random(seed, 64));
  return real_bits(type, ldexp((double)(s64)bits, (int)test_random(seed, 10) - 66));
}

static void make_samples(const char *type, Sample *samples) {
  u64 seed = 1;
  for (size_t i = 0; i < SAMPLES; i++) {
    const size_t edges[] = {i % EDGES, i / EDGES, test_random(&seed, EDGES)};
    samples[i].result = 0;
    for (size_t j = 0; j < 3; j++)
      samples[i].operands[j] =
          i / EDGES < EDGES ? edge(type, edges[j]) : random_value(type, &seed, i % 3 > 0);
  }
}

/* ---- Comparing ---- */

static bool is_nan(const char *type, u64 bits) {
  u64 infinity = real_bits(type, INFINITY), sign = real_bits(type, -0.0);
  return type[0] == 'f' && (bits & ~sign) > infinity;
}

/* Neighbouring floats of one sign have neighbouring bits. */
static bool agree(const Case *c, u64 got, u64 expected) {
  if (is_nan(c->result_type, got) || is_nan(c->result_type, expected))
    return is_nan(c->result_type, got) && is_nan(c->result_type, expected);
  return (got > expected ? got - expected : expected - got) <= c->error;
}

static void check_cases(const Case *cases, size_t count) {
  const PtxModule *module = compile_cases(cases, count);
  Sample *samples = test_allocate(SAMPLES, sizeof *samples);
  for (const Case *c = cases; c < cases + count; c++) {
    make_samples(c->operand_type, samples);
    runner_run(module, (Run){.kernel = c->name,
                             .blocks = SAMPLES / THREADS,
                             .threads = THREADS,
                             .data = samples,
                             .bytes = SAMPLES * sizeof *samples});
    for (const Sample *s = samples; s < samples + SAMPLES; s++)
      ASSERT_THAT(agree(c, s->result, c->host(s)),
                  "%s: %s of %" PRIx64 ", %" PRIx64 " and %" PRIx64 " is %" PRIx64 ", not %" PRIx64,
                  c->name, c->expression, s->operands[0], s->operands[1], s->operands[2], s->result,
                  c->host(s));
  }
}

#define CHECK_CASES(list)                   \
  static const Case cases[] = {list(CASE)}; \
  check_cases(cases, LENGTH(cases))

TEST(integer_arithmetic_matches_the_host, ANY_DEVICE) {
  CHECK_CASES(INTEGERS);
}

TEST(bit_operations_and_carries_match_the_host, ANY_DEVICE) {
  CHECK_CASES(BITS);
}

TEST(floating_point_arithmetic_matches_the_host, ANY_DEVICE) {
  CHECK_CASES(REALS);
}

TEST(rounding_modes_and_saturation_match_the_host, ANY_DEVICE) {
  CHECK_CASES(ROUNDINGS);
}

TEST(maths_functions_are_within_their_error_bounds, ANY_DEVICE) {
  CHECK_CASES(FUNCTIONS);
}
