/* C's complex types, as a class. One converts to a real only by a cast, since with both ways
 * implicit `c ? z : 0` would be ambiguous. */
template <class T> struct mirrored_complex {
  T real, imaginary;
  mirrored_complex() = default;
  constexpr mirrored_complex(T x, T y) : real(x), imaginary(y) {}
  template <class U> requires(!__is_class(U)) constexpr mirrored_complex(U x) : real(x), imaginary(0) {}
  template <class U> constexpr mirrored_complex(mirrored_complex<U> z) : real(z.real), imaginary(z.imaginary) {}
  template <class U> requires(!__is_class(U)) explicit constexpr operator U() const { return (U)real; }
  explicit constexpr operator bool() const { return real != 0 || imaginary != 0; }
  constexpr mirrored_complex operator+() const { return *this; }
  constexpr mirrored_complex operator-() const { return {-real, -imaginary}; }
  template <class U> mirrored_complex &operator+=(U other) { return *this = *this + other; }
  template <class U> mirrored_complex &operator-=(U other) { return *this = *this - other; }
  template <class U> mirrored_complex &operator*=(U other) { return *this = *this * other; }
  template <class U> mirrored_complex &operator/=(U other) { return *this = *this / other; }
};

typedef mirrored_complex<float> mirrored_complex64;
typedef mirrored_complex<double> mirrored_complex128;

/* Scaled first, so that no square overflows. */
template <class T>
constexpr mirrored_complex<T> mirrored_quotient(mirrored_complex<T> a, mirrored_complex<T> b) {
  const T first = b.real < 0 ? -b.real : b.real, second = b.imaginary < 0 ? -b.imaginary : b.imaginary;
  const T scale = first < second ? second : first;
  const T x = b.real / scale, y = b.imaginary / scale, norm = x * x + y * y;
  return {(a.real * x + a.imaginary * y) / norm / scale, (a.imaginary * x - a.real * y) / norm / scale};
}

/* For complex a and b, and a real x. Each result has the type that C would give it. */
#define MIRRORED_OPERATOR(op, both, real_second, real_first)                                   \
  template <class A, class B> constexpr auto operator op(mirrored_complex<A> a, mirrored_complex<B> b) { \
    typedef mirrored_complex<decltype(A() + B())> Result;                                      \
    return both;                                                                               \
  }                                                                                            \
  template <class A, class B> requires(!__is_class(B)) constexpr auto operator op(mirrored_complex<A> a, B x) { \
    typedef mirrored_complex<decltype(A() + B())> Result;                                      \
    return real_second;                                                                        \
  }                                                                                            \
  template <class A, class B> requires(!__is_class(A)) constexpr auto operator op(A x, mirrored_complex<B> b) { \
    typedef mirrored_complex<decltype(A() + B())> Result;                                      \
    return real_first;                                                                         \
  }

MIRRORED_OPERATOR(+, Result(a.real + b.real, a.imaginary + b.imaginary),
                  Result(a.real + x, a.imaginary), Result(x + b.real, b.imaginary))
MIRRORED_OPERATOR(-, Result(a.real - b.real, a.imaginary - b.imaginary),
                  Result(a.real - x, a.imaginary), Result(x - b.real, -b.imaginary))
MIRRORED_OPERATOR(*, Result(a.real * b.real - a.imaginary * b.imaginary,
                            a.real * b.imaginary + a.imaginary * b.real),
                  Result(a.real * x, a.imaginary * x), Result(x * b.real, x * b.imaginary))
MIRRORED_OPERATOR(/, mirrored_quotient(Result(a), Result(b)), Result(a.real / x, a.imaginary / x),
                  mirrored_quotient(Result(x), Result(b)))
MIRRORED_OPERATOR(==, a.real == b.real && a.imaginary == b.imaginary,
                  a.real == x && a.imaginary == 0, x == b.real && b.imaginary == 0)

#define MIRRORED_COMPLEX(T, name, f)                                                  \
  constexpr name name##_from(T real, T imaginary) { return {real, imaginary}; }       \
  constexpr T creal##f(name z) { return z.real; }                                     \
  constexpr T cimag##f(name z) { return z.imaginary; }                                \
  MIRRORED_COMPLEX_FUNCTIONS(T, name, f)

MIRRORED_COMPLEX(float, mirrored_complex64, f)
MIRRORED_COMPLEX(double, mirrored_complex128, )

/* C gives these the real part of a complex argument, and FFCx's code relies on it. */
#define MIRRORED_REAL_PART(T, name) \
  template <class A> MIRRORED_FUNCTION T name(mirrored_complex<A> z) { return name((T)z); }
#define MIRRORED_REAL_PARTS(T, name)                                                  \
  template <class A, class B> requires(__is_class(A) || __is_class(B))                \
  MIRRORED_FUNCTION T name(A a, B b) { return name((T)a, (T)b); }
using ::erff, ::powf, ::atan2f, ::fmaxf, ::fminf;
MIRRORED_REAL_PART(double, erf) MIRRORED_REAL_PART(float, erff)
MIRRORED_REAL_PARTS(double, pow) MIRRORED_REAL_PARTS(float, powf)
MIRRORED_REAL_PARTS(double, atan2) MIRRORED_REAL_PARTS(float, atan2f)
MIRRORED_REAL_PARTS(double, fmax) MIRRORED_REAL_PARTS(float, fmaxf)
MIRRORED_REAL_PARTS(double, fmin) MIRRORED_REAL_PARTS(float, fminf)

#undef MIRRORED_COMPLEX_float
#undef MIRRORED_COMPLEX_double
#define MIRRORED_COMPLEX_float mirrored_complex64
#define MIRRORED_COMPLEX_double mirrored_complex128
#define _Complex_I mirrored_complex64(0, 1)
