/* <tgmath.h>, for a dialect that has overloads instead. A last argument, a null pointer to the type
 * that C would work in, picks the overload. */
#define MIRRORED_WORKS_IN(T, Work)                              \
  MIRRORED_FUNCTION MIRRORED_OVERLOAD Work mirrored_work(T x) { \
    return x;                                                   \
  }
MIRRORED_WORKS_IN(int, double)
MIRRORED_WORKS_IN(unsigned, double)
MIRRORED_WORKS_IN(long, double)
MIRRORED_WORKS_IN(unsigned long, double)
MIRRORED_WORKS_IN(float, float)
MIRRORED_WORKS_IN(double, double)
MIRRORED_WORKS_IN(mirrored_complex64, mirrored_complex64)
MIRRORED_WORKS_IN(mirrored_complex128, mirrored_complex128)

#define MIRRORED_CALL1(name, x) name(x, (MIRRORED_TYPEOF(mirrored_work(x)) *)0)
#define MIRRORED_CALL2(name, x, y) \
  name(x, y, (MIRRORED_TYPEOF(mirrored_work(x) + mirrored_work(y)) *)0)

#define MIRRORED_CASE1(name, R, T, function)                 \
  MIRRORED_FUNCTION MIRRORED_OVERLOAD R name(T x, T *type) { \
    return function(x);                                      \
  }
#define MIRRORED_CASE2(name, T, function)                         \
  MIRRORED_FUNCTION MIRRORED_OVERLOAD T name(T x, T y, T *type) { \
    return function(x, y);                                        \
  }
#define MIRRORED_REAL1(function)                                    \
  MIRRORED_CASE1(mirrored_any_##function, double, double, function) \
  MIRRORED_CASE1(mirrored_any_##function, float, float, function##f)
#define MIRRORED_REAL2(function)                            \
  MIRRORED_CASE2(mirrored_any_##function, double, function) \
  MIRRORED_CASE2(mirrored_any_##function, float, function##f)
#define MIRRORED_ANY1(function)                                                                  \
  MIRRORED_CASE1(mirrored_any_##function, double, double, function)                              \
  MIRRORED_CASE1(mirrored_any_##function, float, float, function##f)                             \
  MIRRORED_CASE1(mirrored_any_##function, mirrored_complex128, mirrored_complex128, c##function) \
  MIRRORED_CASE1(mirrored_any_##function, mirrored_complex64, mirrored_complex64, c##function##f)

// clang-format off
MIRRORED_ANY1(acos) MIRRORED_ANY1(asin) MIRRORED_ANY1(atan) MIRRORED_ANY1(acosh)
MIRRORED_ANY1(asinh) MIRRORED_ANY1(atanh) MIRRORED_ANY1(cos) MIRRORED_ANY1(sin)
MIRRORED_ANY1(tan) MIRRORED_ANY1(cosh) MIRRORED_ANY1(sinh) MIRRORED_ANY1(tanh)
MIRRORED_ANY1(exp) MIRRORED_ANY1(log) MIRRORED_ANY1(sqrt)
MIRRORED_REAL1(cbrt) MIRRORED_REAL1(ceil) MIRRORED_REAL1(erf) MIRRORED_REAL1(erfc)
MIRRORED_REAL1(exp2) MIRRORED_REAL1(expm1) MIRRORED_REAL1(floor) MIRRORED_REAL1(lgamma)
MIRRORED_REAL1(log10) MIRRORED_REAL1(log1p) MIRRORED_REAL1(log2) MIRRORED_REAL1(logb)
MIRRORED_REAL1(nearbyint) MIRRORED_REAL1(rint) MIRRORED_REAL1(round) MIRRORED_REAL1(tgamma)
MIRRORED_REAL1(trunc) MIRRORED_REAL1(fabs)
MIRRORED_REAL2(atan2) MIRRORED_REAL2(copysign) MIRRORED_REAL2(fdim) MIRRORED_REAL2(fmax)
MIRRORED_REAL2(fmin) MIRRORED_REAL2(fmod) MIRRORED_REAL2(hypot) MIRRORED_REAL2(nextafter)
MIRRORED_REAL2(remainder) MIRRORED_REAL2(pow)
MIRRORED_CASE1(mirrored_any_fabs, double, mirrored_complex128, cabs)
MIRRORED_CASE1(mirrored_any_fabs, float, mirrored_complex64, cabsf)
MIRRORED_CASE2(mirrored_any_pow, mirrored_complex128, cpow)
MIRRORED_CASE2(mirrored_any_pow, mirrored_complex64, cpowf)

#undef acos
#define acos(x) MIRRORED_CALL1(mirrored_any_acos, x)
#undef asin
#define asin(x) MIRRORED_CALL1(mirrored_any_asin, x)
#undef atan
#define atan(x) MIRRORED_CALL1(mirrored_any_atan, x)
#undef acosh
#define acosh(x) MIRRORED_CALL1(mirrored_any_acosh, x)
#undef asinh
#define asinh(x) MIRRORED_CALL1(mirrored_any_asinh, x)
#undef atanh
#define atanh(x) MIRRORED_CALL1(mirrored_any_atanh, x)
#undef cos
#define cos(x) MIRRORED_CALL1(mirrored_any_cos, x)
#undef sin
#define sin(x) MIRRORED_CALL1(mirrored_any_sin, x)
#undef tan
#define tan(x) MIRRORED_CALL1(mirrored_any_tan, x)
#undef cosh
#define cosh(x) MIRRORED_CALL1(mirrored_any_cosh, x)
#undef sinh
#define sinh(x) MIRRORED_CALL1(mirrored_any_sinh, x)
#undef tanh
#define tanh(x) MIRRORED_CALL1(mirrored_any_tanh, x)
#undef exp
#define exp(x) MIRRORED_CALL1(mirrored_any_exp, x)
#undef log
#define log(x) MIRRORED_CALL1(mirrored_any_log, x)
#undef sqrt
#define sqrt(x) MIRRORED_CALL1(mirrored_any_sqrt, x)
#undef cbrt
#define cbrt(x) MIRRORED_CALL1(mirrored_any_cbrt, x)
#undef ceil
#define ceil(x) MIRRORED_CALL1(mirrored_any_ceil, x)
#undef erf
#define erf(x) MIRRORED_CALL1(mirrored_any_erf, x)
#undef erfc
#define erfc(x) MIRRORED_CALL1(mirrored_any_erfc, x)
#undef exp2
#define exp2(x) MIRRORED_CALL1(mirrored_any_exp2, x)
#undef expm1
#define expm1(x) MIRRORED_CALL1(mirrored_any_expm1, x)
#undef floor
#define floor(x) MIRRORED_CALL1(mirrored_any_floor, x)
#undef lgamma
#define lgamma(x) MIRRORED_CALL1(mirrored_any_lgamma, x)
#undef log10
#define log10(x) MIRRORED_CALL1(mirrored_any_log10, x)
#undef log1p
#define log1p(x) MIRRORED_CALL1(mirrored_any_log1p, x)
#undef log2
#define log2(x) MIRRORED_CALL1(mirrored_any_log2, x)
#undef logb
#define logb(x) MIRRORED_CALL1(mirrored_any_logb, x)
#undef nearbyint
#define nearbyint(x) MIRRORED_CALL1(mirrored_any_nearbyint, x)
#undef rint
#define rint(x) MIRRORED_CALL1(mirrored_any_rint, x)
#undef round
#define round(x) MIRRORED_CALL1(mirrored_any_round, x)
#undef tgamma
#define tgamma(x) MIRRORED_CALL1(mirrored_any_tgamma, x)
#undef trunc
#define trunc(x) MIRRORED_CALL1(mirrored_any_trunc, x)
#undef fabs
#define fabs(x) MIRRORED_CALL1(mirrored_any_fabs, x)
#undef atan2
#define atan2(x, y) MIRRORED_CALL2(mirrored_any_atan2, x, y)
#undef copysign
#define copysign(x, y) MIRRORED_CALL2(mirrored_any_copysign, x, y)
#undef fdim
#define fdim(x, y) MIRRORED_CALL2(mirrored_any_fdim, x, y)
#undef fmax
#define fmax(x, y) MIRRORED_CALL2(mirrored_any_fmax, x, y)
#undef fmin
#define fmin(x, y) MIRRORED_CALL2(mirrored_any_fmin, x, y)
#undef fmod
#define fmod(x, y) MIRRORED_CALL2(mirrored_any_fmod, x, y)
#undef hypot
#define hypot(x, y) MIRRORED_CALL2(mirrored_any_hypot, x, y)
#undef nextafter
#define nextafter(x, y) MIRRORED_CALL2(mirrored_any_nextafter, x, y)
#undef remainder
#define remainder(x, y) MIRRORED_CALL2(mirrored_any_remainder, x, y)
#undef pow
#define pow(x, y) MIRRORED_CALL2(mirrored_any_pow, x, y)
    // clang-format on
