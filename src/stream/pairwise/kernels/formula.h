/* A built-in formula is a function of a pair's `measure`: its dot product for a polynomial, and
 * otherwise its squared distance. A user's formula is its own measure. */

/* Loops over a work-item's own rows: vector lanes on a CPU, and registers on a GPU. Left alone,
 * Clang takes one vector in each turn, and waits for its latencies. */
#if GROUP_SIZE > 1
#define MIRRORED_LANE_HINT MIRRORED_UNROLL
#elif defined(__clang__) && IS_USERS /* as MIRRORED_VECTORISE_CALLS */
#define MIRRORED_LANE_HINT \
  _Pragma("clang loop vectorize(enable) vectorize_width(8) interleave_count(4)")
#elif defined(__clang__)
#define MIRRORED_LANE_HINT \
  _Pragma("clang loop vectorize(assume_safety) vectorize_width(8) interleave_count(4)")
#else
#define MIRRORED_LANE_HINT MIRRORED_VECTORISE
#endif
#define MIRRORED_EACH_LANE MIRRORED_LANE_HINT for (int lane = 0; lane < LANES; lane++)
#define MIRRORED_EACH_AXIS MIRRORED_UNROLL for (int d = 0; d < DEPTH; d++)

/* In a loop around one over lanes. GCC would join two of its turns, and then keep the lanes' sums
 * in memory or not vectorise them at all. */
MIRRORED_FUNCTION void mirrored_end_turn(void) {
#if defined(__GNUC__) && !defined(__clang__) && GROUP_SIZE == 1
  __asm__ volatile("");
#endif
}

/* Makes two copies of a statement, in each of which is_special is a constant. */
#define MIRRORED_SPECIALISE(call)                                      \
  MIRRORED_UNROLL                                                      \
  for (int is_special = 0; is_special <= !IS_POLYNOMIAL; is_special++) \
    if (is_special ? (call)->is_special != 0 : (call)->is_special == 0)

/* Subtracting first is what keeps distances accurate far from the origin. */
MIRRORED_FUNCTION Real mirrored_extend(Real measure, Real x, Real y, Real scale) {
  if (IS_POLYNOMIAL) return x * y + measure;
  const Real apart = (y - x) * scale;
  return apart * apart + measure;
}

#if IS_DOUBLE
#define mirrored_root(a) sqrt(a)
#define mirrored_decay(call, a) mirrored_decay_double(a, (call)->rate, (call)->reach)
#define MIRRORED_LN2 0.69314718055994531
#else
#define MIRRORED_LN2 0.693147181F
#if GROUP_SIZE == 1
#define mirrored_root(a) sqrtf(a)
#define mirrored_decay(call, a) mirrored_decay_float(a, (call)->rate, (call)->reach)
#elif defined(MIRRORED_QUICK_EXP2)
#define mirrored_root(a) MIRRORED_QUICK_SQRT(a)
#define mirrored_decay(call, a) MIRRORED_QUICK_EXP2(-(call)->rate *(a))
#else
#define mirrored_root(a) sqrtf(a)
#define mirrored_decay(call, a) exp2f(-(call)->rate *(a))
#endif
#endif

/* Turns measures into values of the formula. */
MIRRORED_FUNCTION void mirrored_shape(const MirroredCall *call, Real values[LANES]) {
#if IS_GAUSSIAN
  MIRRORED_EACH_LANE values[lane] = mirrored_decay(call, values[lane]);
#elif IS_POLYNOMIAL
  Real bases[LANES];
  MIRRORED_EACH_LANE {
    bases[lane] = call->rate * values[lane] + call->offset;
    values[lane] = call->degree ? bases[lane] : 1;
  }
  MIRRORED_ROLLED for (uint32_t bit = (uint32_t)call->top_bit / 2; bit; bit /= 2) {
    const bool is_set = (uint32_t)call->degree & bit;
    MIRRORED_EACH_LANE values[lane] *= values[lane] * (is_set ? bases[lane] : 1);
  }
#elif !IS_USERS
  MIRRORED_EACH_LANE {
    const Real r = mirrored_root(values[lane]);
    /* An infinite distance must not meet the zero that it decays to. */
    const Real z = call->rate * MIRRORED_LN2 * (call->reach < r ? call->reach : r);
    const Real factor = SMOOTHNESS == 0   ? 1
                        : SMOOTHNESS == 1 ? z + 1
                                          : (z * ((Real)1 / 3) + 1) * z + 1;
    values[lane] = factor * mirrored_decay(call, r);
  }
#endif
}

/* Whether a measure that came from a dot product and the sum of two squared norms is good. A
 * distance loses at most three bits to cancellation, unless both points are so near the centre that
 * a smooth formula cannot tell. What has overflowed is not good. */
MIRRORED_FUNCTION bool mirrored_from_dot(const MirroredCall *call, Real dot, Real norms,
                                         Real *measure) {
  if (IS_POLYNOMIAL) {
    *measure = dot;
    return MIRRORED_IS_FINITE(norms);
  }
  const Real squared = norms - 2 * dot;
  *measure = squared > 0 ? squared : 0;
  return (squared > norms * (Real)0.125F) | (norms <= call->near);
}

/* ---- DEPTH axes of one pair ---- */

/* The axes' scales, or a user's parameters. */
MIRRORED_FUNCTION void mirrored_load_numbers(const MirroredCall *call, size_t first,
                                             Real numbers[NUMBERS]) {
  MIRRORED_UNROLL for (int i = 0; i < NUMBERS; i++) numbers[i] = mirrored_scale(call, first + i);
}

#if NUMBERS_ARE_IN_BUFFER
#define MIRRORED_USERS_NUMBERS call->numbers
#else
#define MIRRORED_USERS_NUMBERS numbers
#endif

#if IS_FEW || !IS_USERS
MIRRORED_FUNCTION Real mirrored_pair(const MirroredCall *call, Real measure, Real x[DEPTH],
                                     Real y[DEPTH], Real numbers[NUMBERS], bool is_special) {
#if IS_USERS
  Real of_x1[DEPTH], of_x2[DEPTH];
  MIRRORED_EACH_AXIS {
    const Real own = x[d], other = y[d];
    of_x1[d] = is_special ? other : own;
    of_x2[d] = is_special ? own : other;
  }
  mirrored_element(&measure, of_x1, of_x2, MIRRORED_USERS_NUMBERS);
#else
  MIRRORED_EACH_AXIS measure = mirrored_extend(measure, x[d], y[d], is_special ? numbers[d] : 1);
#endif
  return measure;
}
#endif
