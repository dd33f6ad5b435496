/* What the kernels of every sweep use. sweep.h describes their operands and parameters. */

/* On a CPU, the elements of each group: whole cache lines, and whole sets of lanes. */
#define MIRRORED_CHUNK \
  ((MIRRORED_ELEMENTS + 64 * MIRRORED_RUN_GROUPS - 1) / (64 * MIRRORED_RUN_GROUPS) * 64)

/* Declares a number of type T from its bytes, which start at parameter k. */
#define MIRRORED_NUMBER(name, T, k)                                                          \
  const union {                                                                              \
    uint64_t words[2];                                                                       \
    T value;                                                                                 \
  } name##_bytes = {{MIRRORED_PARAMETER(k), MIRRORED_PARAMETER((k) + (sizeof(T) - 1) / 8)}}; \
  T name = name##_bytes.value

/* Declares scalar operand i: that number, or what its array holds, which is a T or a Part. */
#define MIRRORED_SCALAR(name, T, Part, i, k)                            \
  MIRRORED_NUMBER(name, T, k);                                          \
  if (sizeof(Part) < sizeof(T) && MIRRORED_SOURCES >> (32 + (i)) & 1) { \
    name = *MIRRORED_OPERAND(Part, i);                                  \
  } else if (MIRRORED_SOURCES >> (i)&1) {                               \
    name = *MIRRORED_OPERAND(T, i);                                     \
  }

/* Each group's share of the nth reduction. */
#define MIRRORED_PARTIALS(T, n)                                          \
  ((MIRRORED_GLOBAL T *)(MIRRORED_OPERAND(char, MIRRORED_LAST_OPERAND) + \
                         MIRRORED_RUN_GROUPS * MIRRORED_PARTIAL_BYTES * (n)))

/* Statements that have no array and take no address keep all their variables in registers. */
#ifdef MIRRORED_TAKES_ADDRESSES
#undef MIRRORED_VECTORISE
#define MIRRORED_VECTORISE MIRRORED_VECTORISE_CALLS
#endif

/* Before a loop over the 32 lanes of a reduction. Left alone, Clang takes one vector in each turn,
 * and keeps the lanes in memory. */
#if defined(__clang__) && !defined(MIRRORED_TAKES_ADDRESSES)
#define MIRRORED_VECTORISE_LANES \
  _Pragma("clang loop vectorize(assume_safety) vectorize_width(8) interleave_count(4)")
#else
#define MIRRORED_VECTORISE_LANES MIRRORED_VECTORISE
#endif

/* The same holds for a loop over a whole chunk. */
#if defined(__clang__) && !defined(MIRRORED_TAKES_ADDRESSES)
#undef MIRRORED_VECTORISE
#define MIRRORED_VECTORISE _Pragma("clang loop vectorize(assume_safety) interleave_count(4)")
#endif
