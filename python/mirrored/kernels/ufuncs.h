/* The statements of an expression that does one of NumPy's ufuncs to the operands `first` and
 * `second`, which may have any types, and stores it in `result`.
 *
 * Before this come the types Value, in which to compute, and Output; MATH(name), which is that
 * function for a Value; COMPLEX_FROM; IS_INTEGER, IS_SIGNED, IS_COMPLEX and IS_BINARY as 0 or 1;
 * and one macro that names the ufunc, or else FUNCTION as the name of a function of C. */

const Value x = (Value)first;
#if IS_BINARY
const Value y = (Value)second;
#endif
Value z = x;

#if IS_INTEGER
#define WRAPS(a) ((uint64_t)(a))
#define TIMES(a, b) ((Value)(WRAPS(a) * WRAPS(b)))
#elif IS_COMPLEX
/* As in NumPy. C's own product also recovers infinities, by a call that keeps it out of vectors. */
#define WRAPS(a) (a)
#define TIMES(a, b)                                                           \
  COMPLEX_FROM(MATH(real)(a) * MATH(real)(b) - MATH(imag)(a) * MATH(imag)(b), \
               MATH(real)(a) * MATH(imag)(b) + MATH(imag)(a) * MATH(real)(b))
#else
#define WRAPS(a) (a)
#define TIMES(a, b) ((a) * (b))
#endif

#if defined(FUNCTION) && IS_BINARY
z = FUNCTION(x, y);
#elif defined(FUNCTION)
z = FUNCTION(x);
#elif defined(UFUNC_ADD)
z = (Value)(WRAPS(x) + WRAPS(y));
#elif defined(UFUNC_SUBTRACT)
z = (Value)(WRAPS(x) - WRAPS(y));
#elif defined(UFUNC_MULTIPLY)
z = TIMES(x, y);
#elif defined(UFUNC_SQUARE)
z = TIMES(x, x);
#elif defined(UFUNC_DIVIDE)
z = x / y;
#elif defined(UFUNC_RECIPROCAL)
z = (Value)1 / x;
#elif defined(UFUNC_NEGATIVE)
z = (Value)(-WRAPS(x));
#elif defined(UFUNC_CONJUGATE) && IS_COMPLEX
z = COMPLEX_FROM(MATH(real)(x), -MATH(imag)(x));
#elif defined(UFUNC_ABSOLUTE) && IS_INTEGER
if (x < 0) z = (Value)(-WRAPS(x));
#elif defined(UFUNC_MINIMUM)
z = x < y || x != x ? x : y;
#elif defined(UFUNC_MAXIMUM)
z = x > y || x != x ? x : y;
#elif defined(UFUNC_BITWISE_AND)
z = x & y;
#elif defined(UFUNC_BITWISE_OR)
z = x | y;
#elif defined(UFUNC_BITWISE_XOR)
z = x ^ y;
#elif defined(UFUNC_INVERT)
z = (Value)~x;

#elif defined(UFUNC_POWER) && IS_INTEGER
Value square = x;
z = 1;
for (uint64_t bits = (uint64_t)y; bits != 0; bits >>= 1) {
  if (bits & 1) z = TIMES(z, square);
  square = TIMES(square, square);
}
#elif defined(UFUNC_POWER)
z = 1;
if (y != 0) z = MATH(pow)(x, y);

#elif defined(UFUNC_FLOOR_DIVIDE) || defined(UFUNC_REMAINDER)
/* C rounds a quotient towards zero, and Python rounds it down. */
Value quotient = 0, rest = 0;
#if IS_INTEGER
if (IS_SIGNED && y == (Value)(-1)) { /* a processor traps on the least value over -1, and on 0 */
  quotient = (Value)(-WRAPS(x));
} else if (y != 0) {
  quotient = x / y;
  rest = x % y;
}
#else
rest = MATH(fmod)(x, y);
quotient = y == 0 ? x / y : MATH(rint)((x - rest) / y);
#endif
if (y != 0 && rest != 0 && (rest < 0) != (y < 0)) {
  quotient -= 1;
  rest += y;
}
#if !IS_INTEGER
if (rest == 0) rest = MATH(copysign)((Value)0, y);
if (quotient == 0) quotient = MATH(copysign)((Value)0, x / y);
#endif
#if defined(UFUNC_REMAINDER)
z = rest;
#else
z = quotient;
#endif
#endif

#if IS_COMPLEX && defined(UFUNC_ABSOLUTE)
result = (Output)MATH(abs)(z);
#else
result = (Output)z;
#endif
