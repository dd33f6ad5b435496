/* Arithmetic on Value, whichever type that is. Before this come the typedefs of Value and of its
 * real type Part, and IS_INTEGER, IS_SIGNED, IS_COMPLEX and IS_SINGLE as 0 or 1. */

#if IS_SINGLE
#define MATH(name) name##f
#else
#define MATH(name) name
#endif

#if IS_INTEGER

/* Unsigned, so that overflow wraps. Compilers narrow it again. */
#define add(a, b) ((Value)((uint64_t)(a) + (uint64_t)(b)))
#define subtract(a, b) ((Value)((uint64_t)(a) - (uint64_t)(b)))
#define multiply(a, b) ((Value)((uint64_t)(a) * (uint64_t)(b)))
#define negate(a) subtract(0, a)
#define modulus(a) ((a) < 0 ? negate(a) : (a))

/* A processor traps on zero, and on the least value over -1. */
#define divide(a, b) ((b) == 0 ? 0 : IS_SIGNED && (b) == (Value)(-1) ? negate(a) : (a) / (b))

#else

#define add(a, b) ((a) + (b))
#define subtract(a, b) ((a) - (b))
#define divide(a, b) ((a) / (b))
#define negate(a) (-(a))

#endif

#if !IS_COMPLEX

#define real_part(a) (a)
#define conjugate(a) (a)

#endif

#if !IS_COMPLEX && !IS_INTEGER

#define multiply(a, b) ((a) * (b))
#define modulus MATH(fabs)
#define square_root MATH(sqrt)
#define exponential MATH(exp)
#define logarithm MATH(log)

#elif IS_COMPLEX

#define real_part MATH(creal)
#define imaginary_part MATH(cimag)
#define conjugate MATH(conj)
#define modulus MATH(cabs)
#define exponential MATH(cexp)
#define has_nan(a) (isnan(real_part(a)) || isnan(imaginary_part(a)))

MIRRORED_FUNCTION Value from_parts(Part real, Part imaginary) {
  Value z;
  __real__ z = real;
  __imag__ z = imaginary;
  return z;
}

/* As in BLAS. C's own product also recovers infinities, by a call that keeps it out of vectors. */
MIRRORED_FUNCTION Value multiply(Value a, Value b) {
  return from_parts(real_part(a) * real_part(b) - imaginary_part(a) * imaginary_part(b),
                    real_part(a) * imaginary_part(b) + imaginary_part(a) * real_part(b));
}

/* The larger part of the root comes from a sum, which cannot cancel, and the other by division. */
MIRRORED_FUNCTION Value square_root(Value z) {
  const Part x = real_part(z), y = imaginary_part(z);
  if (isinf(y) || (x == 0 && y == 0)) return from_parts(MATH(fabs)(y), y);
  const Part root_scale = MATH(fabs)(x) > 1 || MATH(fabs)(y) > 1 ? 0.5F : 0x1p30F;
  const Part u = x * root_scale * root_scale, v = y * root_scale * root_scale;
  const Part larger = MATH(sqrt)((MATH(fabs)(u) + MATH(hypot)(u, v)) / 2) / root_scale;
  return x >= 0 ? from_parts(larger, y / (2 * larger))
                : from_parts(MATH(fabs)(y) / (2 * larger), MATH(copysign)(larger, y));
}

MIRRORED_FUNCTION Value logarithm(Value z) {
  return from_parts(MATH(log)(modulus(z)), MATH(carg)(z));
}

#endif
