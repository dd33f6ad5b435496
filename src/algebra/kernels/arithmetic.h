/* Arithmetic on Value, whichever type that is. Before this come the typedefs of Value and of its
 * real type Part, and IS_INTEGER, IS_SIGNED, IS_COMPLEX and IS_SINGLE as 0 or 1. */

#if IS_SINGLE
#define MATH(name) name##f
#define complex_from CMPLXF
#else
#define MATH(name) name
#define complex_from CMPLX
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
#define square_root MATH(csqrt)
#define exponential MATH(cexp)
#define logarithm MATH(clog)
#define has_nan(a) (isnan(real_part(a)) || isnan(imaginary_part(a)))

/* As in BLAS. C's own product also recovers infinities, by a call that keeps it out of vectors. */
MIRRORED_FUNCTION Value multiply(Value a, Value b) {
  return complex_from(real_part(a) * real_part(b) - imaginary_part(a) * imaginary_part(b),
                      real_part(a) * imaginary_part(b) + imaginary_part(a) * real_part(b));
}

#endif
