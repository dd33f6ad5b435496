/* Exponentials with no branch, table or call, so that a loop over them runs in vector lanes.
 *
 * Adding SHIFT rounds a number to an integer n, and leaves n plus the exponent's bias in the low
 * bits of the sum. Moving those bits up makes 2^n. A minimax polynomial gives the rest. */

#define MIRRORED_SHIFT_float (0x1.8p23F + 127)
#define MIRRORED_SHIFT_double (0x1.8p52 + 1023)

/* 2^f for |f| <= 1/2, to 9.2e-8 before rounding. */
MIRRORED_FUNCTION float mirrored_near_one_float(float f) {
  float p = 0.00132647198F * f + 0.00967151315F;
  p = p * f + 0.0555073377F;
  p = p * f + 0.240222421F;
  p = p * f + 0.693146978F;
  return p * f + 1;
}

#if HAS_DOUBLE
/* Likewise, to 3.4e-18. */
MIRRORED_FUNCTION double mirrored_near_one_double(double f) {
  double p = 4.4347703603418823e-10 * f + 7.0737833276823881e-09;
  p = p * f + 1.0178199578614083e-07;
  p = p * f + 1.3215435281794184e-06;
  p = p * f + 1.5252733493109469e-05;
  p = p * f + 0.00015403530457113268;
  p = p * f + 0.0013333558146774642;
  p = p * f + 0.0096181291075941189;
  p = p * f + 0.055504108664820084;
  p = p * f + 0.2402265069591013;
  p = p * f + 0.69314718055994529;
  return p * f + 1;
}
#endif

/* mirrored_decay_T is 2^(-rate a) for an a that is not negative. rate times reach is the bias, so
 * from there on the bits of 2^n are those of zero.
 *
 * mirrored_exp_T is C's exp, over its whole range. Beyond `most` the result is 0 or infinite. ln 2
 * is in two parts, of which n times the first is exact, and 2^n is in two that are both normal. */
#define MIRRORED_EXPONENTIALS(T, Bits, fraction_bits, most, log2_e, ln2_high, ln2_low)          \
  MIRRORED_FUNCTION T mirrored_power_##T(T shifted) {                                           \
    union {                                                                                     \
      T value;                                                                                  \
      Bits bits;                                                                                \
    } power = {shifted};                                                                        \
    power.bits <<= (fraction_bits);                                                             \
    return power.value;                                                                         \
  }                                                                                             \
  MIRRORED_FUNCTION T mirrored_decay_##T(T a, T rate, T reach) {                                \
    const T held = reach < a ? reach : a;                                                       \
    const T shifted = MIRRORED_SHIFT_##T - rate * held;                                         \
    const T rest = (MIRRORED_SHIFT_##T - shifted) - rate * held;                                \
    return mirrored_near_one_##T(rest) * mirrored_power_##T(shifted);                           \
  }                                                                                             \
  MIRRORED_FUNCTION T mirrored_exp_##T(T x) {                                                   \
    const T n = (x * (log2_e) + MIRRORED_SHIFT_##T) - MIRRORED_SHIFT_##T;                       \
    const T rest = (x - n * (ln2_high)) - n * (ln2_low);                                        \
    const T half_shifted = n * (T)0.5F + MIRRORED_SHIFT_##T;                                    \
    const T other_shifted = n - (half_shifted - MIRRORED_SHIFT_##T) + MIRRORED_SHIFT_##T;       \
    const T value = mirrored_near_one_##T(rest * (log2_e)) * mirrored_power_##T(half_shifted) * \
                    mirrored_power_##T(other_shifted);                                          \
    return x < -(most) ? 0 : x > (most) ? (T)INFINITY : value;                                  \
  }

MIRRORED_EXPONENTIALS(float, uint32_t, 23, 105, 1.44269504F, 0x1.62e4p-1F, 0x1.7f7d1cp-20F)
#if HAS_DOUBLE
MIRRORED_EXPONENTIALS(double, uint64_t, 52, 750, 1.4426950408889634, 0x1.62e42feep-1,
                      0x1.a39ef35793c76p-33)
#endif
