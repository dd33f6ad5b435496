/* The expressions of instructions.c, in a, b and c. A case is
 *   X(name, type of the operands, type of the result, CUDA C, host C, units in the last place).
 * SAME is for those that read alike on both sides. */
#ifndef CUDA_INSTRUCTION_CASES_H
#define CUDA_INSTRUCTION_CASES_H

#define SAME(X, name, T, R, ...) X(name##_##T, T, R, (__VA_ARGS__), (__VA_ARGS__), 0)

/* U is an unsigned type in which T's arithmetic wraps. */
#define INTEGER_CASES(X, T, U)                                                                 \
  SAME(X, sum, T, T, (U)a + (U)b - (U)c)                                                       \
  SAME(X, product, T, T, (U)c + (U)a * (U)b)                                                   \
  SAME(X, quotient, T, T, b == 0 || b == (T)~0 ? c : a / b)                                    \
  SAME(X, remainder, T, T, b == 0 || b == (T)~0 ? c : a % b)                                   \
  SAME(X, by_constant, T, T, a / 7 + b % 10)                                                   \
  SAME(X, logic, T, T, (a & b) ^ (~c | a))                                                     \
  SAME(X, shifts, T, T, ((U)a << (U)b % (8 * sizeof a)) ^ (U)(c >> (U)b % (8 * sizeof a)))     \
  SAME(X, field, T, T, (a >> 3 & 13) | (b >> 5))                                               \
  SAME(X, extremes, T, T, (a < b ? a : b) ^ (a > c ? a : c))                                   \
  SAME(X, order, T, u32, (a < b) + 2 * (a <= c) + 4 * (b == c) + 8 * (a != c) + 16 * (b >= c)) \
  SAME(X, widened, T, u64, (u64)(s64)a *(u64)(s64)b)                                           \
  SAME(X, narrowed, T, s64, (s64)(s8)a + (u8)b + (s16)c)                                       \
  SAME(X, to_float, T, f32, a)                                                                 \
  SAME(X, to_double, T, f64, a)

#define INTEGERS(X)          \
  INTEGER_CASES(X, s8, u32)  \
  INTEGER_CASES(X, u8, u32)  \
  INTEGER_CASES(X, s16, u32) \
  INTEGER_CASES(X, u16, u32) \
  INTEGER_CASES(X, s32, u32) \
  INTEGER_CASES(X, u32, u32) \
  INTEGER_CASES(X, s64, u64) \
  INTEGER_CASES(X, u64, u64)

/* PTX3 runs inline PTX on three 32-bit operands. */
#define BITS(X)                                                                                    \
  X(high_s32, s32, s32, __mulhi(a, b), ((s64)a * b) >> 32, 0)                                      \
  X(high_u32, u32, u32, __umulhi(a, b), ((u64)a * b) >> 32, 0)                                     \
  X(high_s64, s64, s64, __mul64hi(a, b), ((s128)a * b) >> 64, 0)                                   \
  X(high_u64, u64, u64, __umul64hi(a, b), ((u128)a * b) >> 64, 0)                                  \
  X(ones, u64, s32, __popcll(a) + 99 * __popc(b),                                                  \
    __builtin_popcountll(a) + 99 * __builtin_popcount((u32)b), 0)                                  \
  X(zeros, u64, s32, __clzll(a) + 99 * __clz(b),                                                   \
    (a ? __builtin_clzll(a) : 64) + 99 * ((u32)b ? __builtin_clz((u32)b) : 32), 0)                 \
  X(first_set, s64, s32, __ffsll(a) + 99 * __ffs(b),                                               \
    __builtin_ffsll(a) + 99 * __builtin_ffs((s32)b), 0)                                            \
  X(distance, s32, u32, __sad(a, b, c), llabs((s64)a - b) + c, 0)                                  \
  X(magnitude, s32, s32, abs(a | 1), abs(a | 1), 0)                                                \
  X(funnel_left, u32, u32, __funnelshift_l(a, b, c), ((u64)b << 32 | a) << c % 32 >> 32, 0)        \
  X(funnel_right, u32, u32, __funnelshift_rc(a, b, c), ((u64)b << 32 | a) >> (c < 32 ? c : 32), 0) \
  X(bytes, u32, u32, __byte_perm(a, b, 0x0374),                                                    \
    (b & 0xFF) | b >> 24 << 8 | a >> 24 << 16 | a << 24, 0)                                        \
  X(clamped_shift, s32, s32, PTX3("shr.s32 %0, %1, %2;", a, b & 127, c),                           \
    a >> ((b & 127) < 31 ? b & 127 : 31), 0)                                                       \
  X(signed_field, s32, s32, PTX3("bfe.s32 %0, %1, 4, 8;", a, b, c), (s8)(a >> 4), 0)               \
  X(field_past_the_top, s32, s32, PTX3("bfe.s32 %0, %1, 28, 9;", a, b, c), a >> 28, 0)             \
  X(inserted, u32, u32, PTX3("bfi.b32 %0, %1, %2, 8, 4;", a, b, c), (b & ~0xF00U) | (a & 15) << 8, \
    0)                                                                                             \
  X(table, u32, u32, PTX3("lop3.b32 %0, %1, %2, %3, 0x6A;", a, b, c), (a & b) ^ c, 0)              \
  X(dot, u32, u32, PTX3("dp2a.hi.s32.u32 %0, %1, %2, %3;", a, b, c),                               \
    c + (s16)a * (u8)(b >> 16) + (s16)(a >> 16) * (u8)(b >> 24), 0)                                \
  X(saturated_sum, s32, s32, PTX3("add.sat.s32 %0, %1, %2;", a, b, c),                             \
    clamp((s64)a + b, INT32_MIN, INT32_MAX), 0)                                                    \
  X(saturated_s8, s32, s32, PTX3("cvt.sat.s8.s32 %0, %1;", a, b, c), clamp(a, -128, 127), 0)       \
  X(saturated_u16, s32, s32, PTX3("cvt.sat.u16.s32 %0, %1;", a, b, c), clamp(a, 0, 65535), 0)      \
  X(carry, u32, u32, PTX3("{.reg .u32 t; add.cc.u32 t, %1, %2; addc.u32 %0, %3, 0;}", a, b, c),    \
    c + (((u64)a + b) >> 32), 0)                                                                   \
  X(borrow, u32, u32, PTX3("{.reg .u32 t; sub.cc.u32 t, %1, %2; subc.u32 %0, %3, 0;}", a, b, c),   \
    c - (a < b), 0)                                                                                \
  X(carried_product, u32, u32,                                                                     \
    PTX3("{.reg .u32 t; mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, 0;}", a, b, c),       \
    ((u64)a * b + c) >> 32, 0)                                                                     \
  X(guarded, u32, u32,                                                                             \
    PTX3("{.reg .pred p, q; setp.lo.u32 p|q, %1, %2; setp.ne.and.u32 p, %3, 0, !q;"                \
         "@p mov.u32 %0, 5; @!p mov.u32 %0, 6;}",                                                  \
         a, b, c),                                                                                 \
    a < b && c ? 5 : 6, 0)

/* F is the suffix of the maths functions for T. */
#define REAL_CASES(X, T, F)                                                                     \
  SAME(X, sum, T, T, a + b - c)                                                                 \
  SAME(X, quotient, T, T, (a * b) / c)                                                          \
  SAME(X, fused, T, T, fma##F(a, b, c))                                                         \
  SAME(X, inverse_root, T, T, 1 / sqrt##F(a))                                                   \
  SAME(X, signs, T, T, a == a ? copysign##F(b, -a) / fabs##F(c) : 0)                            \
  SAME(X, extremes, T, T, fabs##F(fmin##F(a + 0, b + 0) - fmax##F(a + 0, c + 0)))               \
  SAME(X, order, T, u32, (a < b) + 2 * !(a <= c) + 4 * (b == c) + 8 * (a != c) + 16 * !(b > c)) \
  X(classes_##T, T, u32, !isnan(a) + 2 * !isinf(b) + 4 * !isfinite(c),                          \
    !isnan(a) + 2 * !isinf(b) + 4 * !isfinite(c), 0)                                            \
  SAME(X, floor, T, T, floor##F(a))                                                             \
  SAME(X, ceil, T, T, ceil##F(a))                                                               \
  SAME(X, trunc, T, T, trunc##F(a))                                                             \
  SAME(X, rint, T, T, rint##F(a))                                                               \
  SAME(X, round, T, T, round##F(a))                                                             \
  SAME(X, fmod, T, T, fmod##F(a, b))                                                            \
  SAME(X, remainder, T, T, fabs##F(remainder##F(a, b)))                                         \
  SAME(X, nextafter, T, T, a == b ? c : nextafter##F(a, b))                                     \
  SAME(X, logb, T, T, logb##F(a))

#define REALS(X) REAL_CASES(X, f32, f) REAL_CASES(X, f64, )

/* M is CUDA's name for the rounding mode, MODE is C's, and `integral` rounds that way. */
#define ROUNDING_CASES(X, M, MODE, integral)                                        \
  X(fadd_##M, f32, f32, __fadd_##M(a, b), UNDER(MODE, f32, a + b), 0)               \
  X(fmul_##M, f32, f32, __fmul_##M(a, b), UNDER(MODE, f32, (a) * (b)), 0)           \
  X(fdiv_##M, f32, f32, __fdiv_##M(a, b), UNDER(MODE, f32, a / b), 0)               \
  X(ffma_##M, f32, f32, __fmaf_##M(a, b, c), UNDER(MODE, f32, fmaf(a, b, c)), 0)    \
  X(dsub_##M, f64, f64, __dsub_##M(a, b), UNDER(MODE, f64, a - b), 0)               \
  X(drcp_##M, f64, f64, __drcp_##M(a), UNDER(MODE, f64, 1 / a), 0)                  \
  X(dsqrt_##M, f64, f64, __dsqrt_##M(a), UNDER(MODE, f64, sqrt(a)), 0)              \
  X(dfma_##M, f64, f64, __fma_##M(a, b, c), UNDER(MODE, f64, fma(a, b, c)), 0)      \
  X(f64_f32_##M, f64, f32, __double2float_##M(a), UNDER(MODE, f32, (f32)a), 0)      \
  X(s32_f32_##M, s32, f32, __int2float_##M(a), UNDER(MODE, f32, (f32)a), 0)         \
  X(s64_f64_##M, s64, f64, __ll2double_##M(a), UNDER(MODE, f64, (f64)a), 0)         \
  X(u64_f32_##M, u64, f32, __ull2float_##M(a), a ? UNDER(MODE, f32, (f32)a) : 0, 0) \
  X(f32_s32_##M, f32, s32, __float2int_##M(a),                                      \
    isnan(a) ? 0 : clamp(integral(a), INT32_MIN, INT32_MAX), 0)                     \
  X(f32_u64_##M, f32, u64, __float2ull_##M(a),                                      \
    isnan(a) ? 0x1p63L : clamp(integral(a), 0, UINT64_MAX), 0)                      \
  X(f64_u32_##M, f64, u32, __double2uint_##M(a),                                    \
    isnan(a) ? 0x1p31L : clamp(integral(a), 0, UINT32_MAX), 0)                      \
  X(f64_s64_##M, f64, s64, __double2ll_##M(a),                                      \
    isnan(a) ? -0x1p63L : clamp(integral(a), INT64_MIN, INT64_MAX), 0)

#define ROUNDINGS(X)                                                                          \
  ROUNDING_CASES(X, rn, FE_TONEAREST, rintl)                                                  \
  ROUNDING_CASES(X, rz, FE_TOWARDZERO, truncl)                                                \
  ROUNDING_CASES(X, rd, FE_DOWNWARD, floorl)                                                  \
  ROUNDING_CASES(X, ru, FE_UPWARD, ceill)                                                     \
  SAME(X, widened, f32, f64, a)                                                               \
  X(saturated, f32, f32, __saturatef(a), a > 0 ? fminf(a, 1) : 0, 0)                          \
  X(flushed, f32, f32,                                                                        \
    __int_as_float(PTX3("add.ftz.f32 %0, %1, %2;", __float_as_int(a), __float_as_int(b), 0)), \
    flush(flush(a) + flush(b)), 0)

/* The host works in long double. The errors allowed are libdevice's own, for float and double. */
#define FUNCTION(X, name, float_error, double_error, ...)                          \
  X(name##_f32, f32, f32, name##f(__VA_ARGS__), name##l(__VA_ARGS__), float_error) \
  X(name##_f64, f64, f64, name(__VA_ARGS__), name##l(__VA_ARGS__), double_error)

// clang-format off
#define FUNCTIONS(X)                                 \
  FUNCTION(X, exp, 2, 1, a)                          \
  FUNCTION(X, exp2, 2, 1, a)                         \
  FUNCTION(X, expm1, 1, 1, a)                        \
  FUNCTION(X, log, 1, 1, a)                          \
  FUNCTION(X, log2, 1, 1, a)                         \
  FUNCTION(X, log10, 2, 1, a)                        \
  FUNCTION(X, log1p, 1, 1, a)                        \
  FUNCTION(X, sin, 2, 2, a)                          \
  FUNCTION(X, cos, 2, 2, a)                          \
  FUNCTION(X, tan, 4, 2, a)                          \
  FUNCTION(X, asin, 2, 2, a)                         \
  FUNCTION(X, acos, 2, 2, a)                         \
  FUNCTION(X, atan, 2, 2, a)                         \
  FUNCTION(X, atan2, 3, 2, a, b)                     \
  FUNCTION(X, sinh, 3, 2, a)                         \
  FUNCTION(X, cosh, 2, 1, a)                         \
  FUNCTION(X, tanh, 2, 1, a)                         \
  FUNCTION(X, asinh, 3, 3, a)                        \
  FUNCTION(X, acosh, 4, 3, a)                        \
  FUNCTION(X, atanh, 3, 2, a)                        \
  X(pow_f32, f32, f32, powf(a, b), power(a, b), 4)   \
  X(pow_f64, f64, f64, pow(a, b), power(a, b), 2)    \
  FUNCTION(X, cbrt, 1, 1, a)                         \
  FUNCTION(X, hypot, 3, 2, a, b)                     \
  FUNCTION(X, erf, 2, 2, a)                          \
  FUNCTION(X, erfc, 4, 5, a)                         \
  FUNCTION(X, tgamma, 5, 10, a < 0 ? -a : a)         \
  FUNCTION(X, lgamma, 6, 4, a < 0 ? -a : a)          \
  X(rsqrt_f32, f32, f32, rsqrtf(a), 1 / sqrtl(a), 2) \
  X(rsqrt_f64, f64, f64, rsqrt(a), 1 / sqrtl(a), 1)
// clang-format on

#endif
