/* The host's dialect: see backend/dialect.h. A group is one call, and has one work-item. */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wincompatible-pointer-types"
#pragma GCC diagnostic error "-Wint-conversion"
#pragma GCC diagnostic error "-Wpointer-sign"

/* Strict C11 keeps names such as y1 and gamma free for kernels, but hides these. */
#ifndef M_PI
#define M_E 2.718281828459045235360
#define M_LOG2E 1.442695040888963407360
#define M_LOG10E 0.434294481903251827651
#define M_LN2 0.693147180559945309417
#define M_LN10 2.302585092994045684018
#define M_PI 3.141592653589793238463
#define M_PI_2 1.570796326794896619231
#define M_PI_4 0.785398163397448309616
#define M_1_PI 0.318309886183790671538
#define M_2_PI 0.636619772367581343076
#define M_2_SQRTPI 1.128379167095512573896
#define M_SQRT2 1.414213562373095048802
#define M_SQRT1_2 0.707106781186547524401
#endif

#define MIRRORED_FUNCTION static inline __attribute__((always_inline))
#define MIRRORED_GLOBAL
#define MIRRORED_LOCAL
#define MIRRORED_CONSTANT

#define MIRRORED_KERNEL(name, group_size, buffers)                                          \
  __attribute__((visibility("default"), flatten)) void name(                                \
      void *const *mirrored_buffers, const uint64_t *mirrored_words, size_t mirrored_group, \
      size_t mirrored_groups)
#define MIRRORED_BUFFER(i)
#define MIRRORED_BASE(i) ((char *)mirrored_buffers[i])
#define MIRRORED_WORD(i) mirrored_words[i]
#define MIRRORED_GROUP mirrored_group
#define MIRRORED_GROUPS mirrored_groups
#define MIRRORED_ITEM ((size_t)0)
#define MIRRORED_BARRIER() ((void)0)

#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#define MIRRORED_INLINE __attribute__((always_inline))
#define MIRRORED_UNROLL _Pragma("unroll")
#define MIRRORED_ROLLED _Pragma("nounroll")
#define MIRRORED_VECTORISE _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
#else
#define MIRRORED_INLINE /* GCC's flatten reaches every call */
#define MIRRORED_UNROLL _Pragma("GCC unroll 128")
#define MIRRORED_ROLLED _Pragma("GCC unroll 1")
#define MIRRORED_VECTORISE _Pragma("GCC ivdep")
#endif

#define MIRRORED_ATOMICS(bits)                                                                     \
  MIRRORED_FUNCTION uint##bits##_t mirrored_swap##bits(uint##bits##_t *p, uint##bits##_t expected, \
                                                       uint##bits##_t desired) {                   \
    __atomic_compare_exchange_n(p, &expected, desired, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED);     \
    return expected;                                                                               \
  }                                                                                                \
  MIRRORED_FUNCTION void mirrored_add##bits(uint##bits##_t *p, uint##bits##_t value) {             \
    __atomic_fetch_add(p, value, __ATOMIC_RELAXED);                                                \
  }
MIRRORED_ATOMICS(32)
MIRRORED_ATOMICS(64)
