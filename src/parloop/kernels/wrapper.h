/* What the wrappers of loops use, in any dialect. */

#define MIRRORED_EACH(i, count) MIRRORED_UNROLL for (size_t i = 0; i < (count); i++)
#define MIRRORED_EACH_ROLLED(i, count) for (size_t i = 0; i < (count); i++)

/* The lanes that are gathered before the kernel is called for them. Where one gather fills a
 * vector, the kernel gets it at once, in a register. A vector that several stores have filled is
 * slow to load until they are done, so otherwise the whole batch is gathered first. */
#if defined(MIRRORED_DOUBLES_ALONE) && defined(__AVX__) && !defined(__AVX512F__)
#define MIRRORED_WIDTH 4
#else
#define MIRRORED_WIDTH MIRRORED_LANES
#endif

/* GCC unrolls a loop of 16 or fewer before it could vectorise it. */
#if MIRRORED_WIDTH == 4 && !defined(__clang__)
#define MIRRORED_VECTORISE_WIDTH MIRRORED_VECTORISE_CALLS MIRRORED_ROLLED
#else
#define MIRRORED_VECTORISE_WIDTH MIRRORED_VECTORISE_CALLS
#endif

/* How many elements ahead the rows of a wide map are asked for. It gains nothing while a whole
 * batch is being gathered. */
#if MIRRORED_WIDTH == 4 && defined(MIRRORED_PREFETCH)
#define MIRRORED_AHEAD 16
#define MIRRORED_FETCH_AHEAD MIRRORED_PREFETCH
#else
#define MIRRORED_AHEAD 0
#define MIRRORED_FETCH_AHEAD(address) ((void)0)
#endif

/* Declares `rows`, for so many 32-bit values of a map. The empty statement keeps the compiler from
 * splitting a load again. */
#if defined(__x86_64__) && defined(__SSE2__)
#define MIRRORED_ROWS_IN_PAIRS(rows, values, count)                 \
  size_t rows[count];                                               \
  MIRRORED_EACH(pair, (count) / 2) {                                \
    typedef uint64_t Pair __attribute__((aligned(4), may_alias));   \
    uint64_t both = ((const MIRRORED_GLOBAL Pair *)(values))[pair]; \
    __asm__("" : "+r"(both));                                       \
    rows[2 * pair] = (uint32_t)both;                                \
    rows[2 * pair + 1] = both >> 32;                                \
  }                                                                 \
  if ((count) % 2) rows[(count)-1] = (values)[(count)-1]
#else
#define MIRRORED_ROWS_IN_PAIRS(rows, values, count) \
  const MIRRORED_GLOBAL uint32_t *const rows = values
#endif

/* ---- Columns ---- */

/* How many offsets an entry has grown by, `step` cells up a periodic column. step is at most the
 * height, so this divides only for a quotient that is a whole turn or more. */
MIRRORED_FUNCTION int64_t mirrored_wrap(int64_t step, int64_t quotient, int64_t height) {
  if (quotient >= height) quotient %= height;
  return step + quotient < height ? step : step - height;
}

/* ---- Defines the type `name` of a value with its place, name_of(value, place), and name_best(a,
 * b) for `beats`, which is < or >. A NaN wins, and among equal values the least place. ---- */

#define MIRRORED_LOCATED(name, T, Place, beats)                                                 \
  typedef struct {                                                                              \
    T value;                                                                                    \
    Place place;                                                                                \
  } name;                                                                                       \
  MIRRORED_FUNCTION name name##_of(T value, Place place) {                                      \
    name both = {value, place};                                                                 \
    return both;                                                                                \
  }                                                                                             \
  MIRRORED_FUNCTION name name##_best(name a, name b) {                                          \
    const int a_wins = (a.value beats b.value) | ((a.value != a.value) & (b.value == b.value)); \
    const int b_wins = (b.value beats a.value) | ((b.value != b.value) & (a.value == a.value)); \
    const int takes_b = b_wins | (!a_wins & (b.place < a.place));                               \
    return name##_of(takes_b ? b.value : a.value, takes_b ? b.place : a.place);                 \
  }

/* ---- Atomics: these define name(place, value), which combines value into *place ---- */

/* The first guess is zero, since a plain load would race with other items' swaps. */
#define MIRRORED_ATOMIC_SWAPS(name, T, bits, combine)                                          \
  MIRRORED_FUNCTION void name(MIRRORED_GLOBAL T *place, T value) {                             \
    union {                                                                                    \
      uint##bits##_t word;                                                                     \
      T value;                                                                                 \
    } found = {0}, expected, next;                                                             \
    do {                                                                                       \
      expected.word = found.word;                                                              \
      next.value = combine(expected.value, value);                                             \
      found.word =                                                                             \
          mirrored_swap##bits((MIRRORED_GLOBAL uint##bits##_t *)place, found.word, next.word); \
    } while (found.word != expected.word);                                                     \
  }

#define MIRRORED_ATOMIC_INTEGER_SUM(name, T, bits)                                      \
  MIRRORED_FUNCTION void name(MIRRORED_GLOBAL T *place, T value) {                      \
    mirrored_add##bits((MIRRORED_GLOBAL uint##bits##_t *)place, (uint##bits##_t)value); \
  }

#ifdef mirrored_add_real
#define MIRRORED_ATOMIC_REAL_SUM(name, T, bits)                    \
  MIRRORED_FUNCTION void name(MIRRORED_GLOBAL T *place, T value) { \
    mirrored_add_real(place, value);                               \
  }
#else
#define MIRRORED_ATOMIC_REAL_SUM(name, T, bits) MIRRORED_ATOMIC_SWAPS(name, T, bits, MIRRORED_INC)
#endif

#define MIRRORED_ATOMIC_COMPLEX_SUM(name, T, Part, bits)           \
  MIRRORED_ATOMIC_REAL_SUM(name##_part, Part, bits)                \
  MIRRORED_FUNCTION void name(MIRRORED_GLOBAL T *place, T value) { \
    union {                                                        \
      T whole;                                                     \
      Part parts[2];                                               \
    } both = {value};                                              \
    name##_part((MIRRORED_GLOBAL Part *)place, both.parts[0]);     \
    name##_part((MIRRORED_GLOBAL Part *)place + 1, both.parts[1]); \
  }

/* ---- Gathers: these define name(lanes, data, a, b, c, d), which copies those four rows of data
 * into four neighbouring lanes of an array [components][MIRRORED_WIDTH] ---- */

#define MIRRORED_GATHER(name, T, components)                                                       \
  MIRRORED_FUNCTION void name(T *lanes, const MIRRORED_GLOBAL T *data, size_t a, size_t b,         \
                              size_t c, size_t d) {                                                \
    const size_t rows[4] = {a, b, c, d};                                                           \
    MIRRORED_EACH(k, components)                                                                   \
    MIRRORED_EACH(lane, 4) lanes[k * MIRRORED_WIDTH + lane] = data[rows[lane] * (components) + k]; \
  }

/* The same for one component of rows that have `stride` of them. */
#define MIRRORED_GATHER_ONE(name, T, stride, component)                                    \
  MIRRORED_FUNCTION void name(T *lanes, const MIRRORED_GLOBAL T *data, size_t a, size_t b, \
                              size_t c, size_t d) {                                        \
    const size_t rows[4] = {a, b, c, d};                                                   \
    MIRRORED_EACH(lane, 4) lanes[lane] = data[rows[lane] * (stride) + (component)];        \
  }

/* Declares `four` from two vectors of two; `where` is "m" if the second is in memory, or else "x".
 * Left alone, GCC would load that one apart, and Clang would store the two apart. */
#if MIRRORED_WIDTH == 4
#define MIRRORED_JOIN(Four, four, low, high, where) \
  Four four;                                        \
  __asm__("vinsertf128 {$1, %2, %t1, %0|%0, %t1, %2, 1}" : "=x"(four) : "x"(low), where(high))
#else
#define MIRRORED_JOIN(Four, four, low, high, where) \
  const Four four = __builtin_shufflevector(low, high, 0, 1, 2, 3)
#endif

/* Loads two components at a time and transposes them in registers. That takes half the loads and a
 * quarter of the stores, and compilers do not find it by themselves. */
#if defined(__clang__) || __GNUC__ >= 12
#define MIRRORED_GATHER_PAIRS(name, T, components)                                            \
  typedef T name##_two __attribute__((vector_size(2 * sizeof(T)), aligned(sizeof(T))));       \
  typedef T name##_four __attribute__((vector_size(4 * sizeof(T)), aligned(sizeof(T))));      \
  MIRRORED_FUNCTION void name(T *lanes, const MIRRORED_GLOBAL T *data, size_t a, size_t b,    \
                              size_t c, size_t d) {                                           \
    typedef const MIRRORED_GLOBAL name##_two *Pair;                                           \
    a *= components, b *= components, c *= components, d *= components;                       \
    MIRRORED_EACH(pair, (components) / 2) {                                                   \
      MIRRORED_JOIN(name##_four, ac, *(Pair)(data + a), *(Pair)(data + c), "m");              \
      MIRRORED_JOIN(name##_four, bd, *(Pair)(data + b), *(Pair)(data + d), "m");              \
      *(name##_four *)lanes = __builtin_shufflevector(ac, bd, 0, 4, 2, 6);                    \
      *(name##_four *)(lanes + MIRRORED_WIDTH) = __builtin_shufflevector(ac, bd, 1, 5, 3, 7); \
      data += 2, lanes += 2 * MIRRORED_WIDTH;                                                 \
    }                                                                                         \
    if ((components) % 2) {                                                                   \
      const name##_two ab = {data[a], data[b]}, cd = {data[c], data[d]};                      \
      MIRRORED_JOIN(name##_four, last, ab, cd, "x");                                          \
      *(name##_four *)lanes = last;                                                           \
    }                                                                                         \
  }
#else
#define MIRRORED_GATHER_PAIRS MIRRORED_GATHER
#endif
