/* One element of each built-in operation, on the addresses of its operands. The last is the output,
 * of type Output; the others are Values (arithmetic.h). */

#define FILL(a, x) *x = *a
#define CAST(x, y) *y = (Output)*x
#define SCALE(a, x, y) *y = multiply(*a, *x)
#define AXPY(a, x, y) *y = add(multiply(*a, *x), *y)
#define WAXPBY(a, x, b, y, w) *w = add(multiply(*a, *x), multiply(*b, *y))
#define AXPBYPCZ(a, x, b, y, c, z) \
  *z = add(add(multiply(*a, *x), multiply(*b, *y)), multiply(*c, *z))

/* Where OUTPUT_GREATEST is not a Part it rounds up, to the first value that is out of range. */
#define SATURATE(x, y)                                   \
  const Part real = real_part(*x);                       \
  *y = real != real                    ? 0               \
       : real <= (Part)OUTPUT_LEAST    ? OUTPUT_LEAST    \
       : real >= (Part)OUTPUT_GREATEST ? OUTPUT_GREATEST \
                                       : (Output)real

#define NEGATE(x, y) *y = negate(*x)
#define ABS(x, y) *y = modulus(*x)
#define CONJUGATE(x, y) *y = conjugate(*x)
#define RECIPROCAL(x, y) *y = (Value)1 / *x
#define SQRT(x, y) *y = square_root(*x)
#define EXP(x, y) *y = exponential(*x)
#define LOG(x, y) *y = logarithm(*x)

#define ADD(x, y, z) *z = add(*x, *y)
#define SUBTRACT(x, y, z) *z = subtract(*x, *y)
#define MULTIPLY(x, y, z) *z = multiply(*x, *y)
#define DIVIDE(x, y, z) *z = divide(*x, *y)
#define LESSER(x, y, z) *z = MIRRORED_MIN(*x, *y)
#define GREATER(x, y, z) *z = MIRRORED_MAX(*x, *y)

/* The terms of reductions; CAST serves the rest. `scale` is described in squares.h. */
#define SQUARE(x, term) *term = (*x * scale) * (*x * scale)
#if IS_COMPLEX
#define MAGNITUDE(x, term)                                              \
  *term = has_nan(*x) ? NAN : modulus(*x) /* a modulus prefers infinity \
                                           */
#else
#define MAGNITUDE ABS
#endif
#if IS_INTEGER
#define DOT(x, y, term) *term = (Output)*x * (Output)*y
#else
#define DOT(x, y, term) *term = multiply(conjugate(*x), *y)
#endif
