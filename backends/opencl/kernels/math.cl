/* <math.h> as C has it. OpenCL overloads each function, so sqrt(2) and fmax(x, 0) are ambiguous, and
 * it has no sqrtf. Each name is taken over by a function with C's parameters. */
#ifdef cl_khr_fp64
typedef double mirrored_widest;
#else
typedef float mirrored_widest;
#endif
#define float_t float
#define double_t mirrored_widest

#define MIRRORED_MATH1(builtin, single, wide)                                                      \
  MIRRORED_FUNCTION float single(float x) { return builtin(x); }                                   \
  MIRRORED_FUNCTION mirrored_widest wide(mirrored_widest x) { return builtin(x); }
#define MIRRORED_MATH2(builtin, single, wide)                                                      \
  MIRRORED_FUNCTION float single(float x, float y) { return builtin(x, y); }                       \
  MIRRORED_FUNCTION mirrored_widest wide(mirrored_widest x, mirrored_widest y) {                   \
    return builtin(x, y);                                                                          \
  }

MIRRORED_MATH1(acos, acosf, mirrored_acos)
#undef acos
#define acos mirrored_acos
MIRRORED_MATH1(acosh, acoshf, mirrored_acosh)
#undef acosh
#define acosh mirrored_acosh
MIRRORED_MATH1(asin, asinf, mirrored_asin)
#undef asin
#define asin mirrored_asin
MIRRORED_MATH1(asinh, asinhf, mirrored_asinh)
#undef asinh
#define asinh mirrored_asinh
MIRRORED_MATH1(atan, atanf, mirrored_atan)
#undef atan
#define atan mirrored_atan
MIRRORED_MATH1(atanh, atanhf, mirrored_atanh)
#undef atanh
#define atanh mirrored_atanh
MIRRORED_MATH1(cbrt, cbrtf, mirrored_cbrt)
#undef cbrt
#define cbrt mirrored_cbrt
MIRRORED_MATH1(ceil, ceilf, mirrored_ceil)
#undef ceil
#define ceil mirrored_ceil
MIRRORED_MATH1(cos, cosf, mirrored_cos)
#undef cos
#define cos mirrored_cos
MIRRORED_MATH1(cosh, coshf, mirrored_cosh)
#undef cosh
#define cosh mirrored_cosh
MIRRORED_MATH1(erf, erff, mirrored_erf)
#undef erf
#define erf mirrored_erf
MIRRORED_MATH1(erfc, erfcf, mirrored_erfc)
#undef erfc
#define erfc mirrored_erfc
MIRRORED_MATH1(exp, expf, mirrored_exp)
#undef exp
#define exp mirrored_exp
MIRRORED_MATH1(exp2, exp2f, mirrored_exp2)
#undef exp2
#define exp2 mirrored_exp2
MIRRORED_MATH1(expm1, expm1f, mirrored_expm1)
#undef expm1
#define expm1 mirrored_expm1
MIRRORED_MATH1(fabs, fabsf, mirrored_fabs)
#undef fabs
#define fabs mirrored_fabs
MIRRORED_MATH1(floor, floorf, mirrored_floor)
#undef floor
#define floor mirrored_floor
MIRRORED_MATH1(lgamma, lgammaf, mirrored_lgamma)
#undef lgamma
#define lgamma mirrored_lgamma
MIRRORED_MATH1(log, logf, mirrored_log)
#undef log
#define log mirrored_log
MIRRORED_MATH1(log10, log10f, mirrored_log10)
#undef log10
#define log10 mirrored_log10
MIRRORED_MATH1(log1p, log1pf, mirrored_log1p)
#undef log1p
#define log1p mirrored_log1p
MIRRORED_MATH1(log2, log2f, mirrored_log2)
#undef log2
#define log2 mirrored_log2
MIRRORED_MATH1(logb, logbf, mirrored_logb)
#undef logb
#define logb mirrored_logb
MIRRORED_MATH1(rint, rintf, mirrored_rint)
#undef rint
#define rint mirrored_rint
MIRRORED_MATH1(round, roundf, mirrored_round)
#undef round
#define round mirrored_round
MIRRORED_MATH1(sin, sinf, mirrored_sin)
#undef sin
#define sin mirrored_sin
MIRRORED_MATH1(sinh, sinhf, mirrored_sinh)
#undef sinh
#define sinh mirrored_sinh
MIRRORED_MATH1(sqrt, sqrtf, mirrored_sqrt)
#undef sqrt
#define sqrt mirrored_sqrt
MIRRORED_MATH1(tan, tanf, mirrored_tan)
#undef tan
#define tan mirrored_tan
MIRRORED_MATH1(tanh, tanhf, mirrored_tanh)
#undef tanh
#define tanh mirrored_tanh
MIRRORED_MATH1(tgamma, tgammaf, mirrored_tgamma)
#undef tgamma
#define tgamma mirrored_tgamma
MIRRORED_MATH1(trunc, truncf, mirrored_trunc)
#undef trunc
#define trunc mirrored_trunc
MIRRORED_MATH2(atan2, atan2f, mirrored_atan2)
#undef atan2
#define atan2 mirrored_atan2
MIRRORED_MATH2(copysign, copysignf, mirrored_copysign)
#undef copysign
#define copysign mirrored_copysign
MIRRORED_MATH2(fdim, fdimf, mirrored_fdim)
#undef fdim
#define fdim mirrored_fdim
MIRRORED_MATH2(fmax, fmaxf, mirrored_fmax)
#undef fmax
#define fmax mirrored_fmax
MIRRORED_MATH2(fmin, fminf, mirrored_fmin)
#undef fmin
#define fmin mirrored_fmin
MIRRORED_MATH2(fmod, fmodf, mirrored_fmod)
#undef fmod
#define fmod mirrored_fmod
MIRRORED_MATH2(hypot, hypotf, mirrored_hypot)
#undef hypot
#define hypot mirrored_hypot
MIRRORED_MATH2(nextafter, nextafterf, mirrored_nextafter)
#undef nextafter
#define nextafter mirrored_nextafter
MIRRORED_MATH2(pow, powf, mirrored_pow)
#undef pow
#define pow mirrored_pow
MIRRORED_MATH2(remainder, remainderf, mirrored_remainder)
#undef remainder
#define remainder mirrored_remainder

MIRRORED_FUNCTION float fmaf(float x, float y, float z) { return fma(x, y, z); }
MIRRORED_FUNCTION mirrored_widest mirrored_fma(mirrored_widest x, mirrored_widest y,
                                               mirrored_widest z) {
  return fma(x, y, z);
}
#undef fma
#define fma mirrored_fma

#define MIRRORED_MATH_WITH(builtin, single, wide, T)                                               \
  MIRRORED_FUNCTION float single(float x, T y) { return builtin(x, y); }                           \
  MIRRORED_FUNCTION mirrored_widest wide(mirrored_widest x, T y) { return builtin(x, y); }
MIRRORED_MATH_WITH(ldexp, ldexpf, mirrored_ldexp, int)
#undef ldexp
#define ldexp mirrored_ldexp
MIRRORED_MATH_WITH(frexp, frexpf, mirrored_frexp, int *)
#undef frexp
#define frexp mirrored_frexp

MIRRORED_FUNCTION int ilogbf(float x) { return ilogb(x); }
MIRRORED_FUNCTION int mirrored_ilogb(mirrored_widest x) { return ilogb(x); }
#undef ilogb
#define ilogb mirrored_ilogb

#define nearbyint(x) rint(x)
#define nearbyintf(x) rintf(x)
#define lround(x) ((long)round(x))
#define lroundf(x) ((long)roundf(x))
#define llround(x) lround(x)
#define llroundf(x) lroundf(x)
#define lrint(x) ((long)rint(x))
#define lrintf(x) ((long)rintf(x))
#define llrint(x) lrint(x)
#define llrintf(x) lrintf(x)
#define scalbn(x, n) ldexp(x, n)
#define scalbnf(x, n) ldexpf(x, n)
#define modff(x, whole) modf((float)(x), whole)

/* OpenCL's abs is unsigned. */
MIRRORED_FUNCTION long labs(long x) { return (long)abs(x); }
MIRRORED_FUNCTION int mirrored_abs(int x) { return (int)abs(x); }
#undef abs
#define abs mirrored_abs
#define llabs labs
