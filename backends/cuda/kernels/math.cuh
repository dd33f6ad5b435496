/* <math.h> and <float.h>. C++ picks a function by its argument's type, and finds sqrt(2) ambiguous.
 * These hide its overloads, so that a name with no f always works in double, as in C. */
typedef float float_t;
typedef double double_t;

#define MIRRORED_UNARY(R, name) \
  MIRRORED_FUNCTION R name(double x) { return ::name(x); }
#define MIRRORED_BINARY(name, Second) \
  MIRRORED_FUNCTION double name(double x, Second y) { return ::name(x, y); }
#define MIRRORED_FOUR(a, b, c, d) \
  MIRRORED_UNARY(double, a) MIRRORED_UNARY(double, b) MIRRORED_UNARY(double, c) MIRRORED_UNARY(double, d)

MIRRORED_FOUR(sin, cos, tan, sqrt)
MIRRORED_FOUR(asin, acos, atan, cbrt)
MIRRORED_FOUR(sinh, cosh, tanh, fabs)
MIRRORED_FOUR(asinh, acosh, atanh, logb)
MIRRORED_FOUR(exp, exp2, expm1, nearbyint)
MIRRORED_FOUR(log, log2, log10, log1p)
MIRRORED_FOUR(erf, erfc, tgamma, lgamma)
MIRRORED_FOUR(floor, ceil, round, trunc)
MIRRORED_UNARY(double, rint)
MIRRORED_UNARY(int, ilogb)
MIRRORED_UNARY(long, lrint)
MIRRORED_UNARY(long, lround)
MIRRORED_UNARY(long, llrint)
MIRRORED_UNARY(long, llround)
MIRRORED_BINARY(atan2, double)
MIRRORED_BINARY(copysign, double)
MIRRORED_BINARY(fdim, double)
MIRRORED_BINARY(fmax, double)
MIRRORED_BINARY(fmin, double)
MIRRORED_BINARY(fmod, double)
MIRRORED_BINARY(hypot, double)
MIRRORED_BINARY(nextafter, double)
MIRRORED_BINARY(pow, double)
MIRRORED_BINARY(remainder, double)
MIRRORED_BINARY(ldexp, int)
MIRRORED_BINARY(scalbn, int)
MIRRORED_BINARY(frexp, int *)
MIRRORED_BINARY(modf, double *)
MIRRORED_FUNCTION double fma(double x, double y, double z) { return ::fma(x, y, z); }
MIRRORED_FUNCTION int abs(int x) { return ::abs(x); }

#define MIRRORED_QUICK(name, instruction)                                \
  MIRRORED_FUNCTION float name(float x) {                                \
    asm(instruction ".approx.ftz.f32 %0, %1;" : "=f"(x) : "f"(x));       \
    return x;                                                            \
  }
MIRRORED_QUICK(mirrored_quick_exp2, "ex2")
MIRRORED_QUICK(mirrored_quick_sqrt, "sqrt")
#define MIRRORED_QUICK_EXP2 mirrored_quick_exp2
#define MIRRORED_QUICK_SQRT mirrored_quick_sqrt

template <class T> MIRRORED_FUNCTION bool isnormal(T x) {
  return ::isfinite(x) && fabs(x) >= (sizeof(T) == 4 ? 0x1p-126 : 0x1p-1022);
}
#define isunordered(x, y) (::isnan((double)(x)) || ::isnan((double)(y)))
#define isgreater(x, y) ((x) > (y))
#define isgreaterequal(x, y) ((x) >= (y))
#define isless(x, y) ((x) < (y))
#define islessequal(x, y) ((x) <= (y))
#define islessgreater(x, y) ((x) < (y) || (x) > (y))

/* Only the first form is a constant, which can stand in a table. */
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1209
#define MIRRORED_FLOAT_FROM(bits) __builtin_bit_cast(float, bits)
#else
#define MIRRORED_FLOAT_FROM(bits) __int_as_float(bits)
#endif
#define INFINITY MIRRORED_FLOAT_FROM(0x7f800000)
#define NAN MIRRORED_FLOAT_FROM(0x7fc00000)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)

#define FLT_RADIX 2
#define FLT_DIG 6
#define FLT_MANT_DIG 24
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX_10_EXP 38
#define FLT_EPSILON 0x1p-23F
#define FLT_MIN 0x1p-126F
#define FLT_MAX 0x1.fffffep127F
#define DBL_DIG 15
#define DBL_MANT_DIG 53
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX_10_EXP 308
#define DBL_EPSILON 0x1p-52
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.fffffffffffffp1023

