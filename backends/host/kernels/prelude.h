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
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

/* The warnings that a user's flags ask for are meant for the user's code. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-variable"
#define MIRRORED_WARNINGS_ON _Pragma("GCC diagnostic pop")

#define MIRRORED_FUNCTION static inline __attribute__((always_inline))
#define MIRRORED_GLOBAL
#define MIRRORED_LOCAL
#define MIRRORED_CONSTANT
#define MIRRORED_SAME_TYPE(A, B) __builtin_types_compatible_p(A, B)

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
#define MIRRORED_PREFETCH(address) __builtin_prefetch(address)

#ifdef __clang__
#define MIRRORED_INLINE __attribute__((always_inline))
#define MIRRORED_UNROLL _Pragma("unroll")
#define MIRRORED_ROLLED _Pragma("nounroll")
#define MIRRORED_VECTORISE _Pragma("clang loop vectorize(assume_safety) unroll(disable)")
#define MIRRORED_VECTORISE_CALLS _Pragma("clang loop vectorize(enable) unroll(disable)")
#else
#define MIRRORED_INLINE /* GCC's flatten reaches every call */
#define MIRRORED_UNROLL _Pragma("GCC unroll 128")
#define MIRRORED_ROLLED _Pragma("GCC unroll 1")
#define MIRRORED_VECTORISE _Pragma("GCC ivdep")
#define MIRRORED_VECTORISE_CALLS _Pragma("GCC ivdep")
#endif

/* On x86, GCC calls libm for these four, and so vectorises no loop that has one. */
#if !defined(__clang__) && defined(__SSE2__)
#define MIRRORED_EXTREME(name, T, beats)                                      \
  extern inline __attribute__((gnu_inline, always_inline)) T name(T a, T b) { \
    return (a beats b) | (b != b) ? a : b;                                    \
  }
MIRRORED_EXTREME(fmax, double, >)
MIRRORED_EXTREME(fmin, double, <)
MIRRORED_EXTREME(fmaxf, float, >)
MIRRORED_EXTREME(fminf, float, <)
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
