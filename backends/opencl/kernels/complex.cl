/* The core of <complex.h>, for drivers whose compiler keeps C's _Complex, as those built on Clang do.
 * The compiler calls __muldc3 and its kin, which no OpenCL library has. */
#define MIRRORED_COMPLEX(T, name, f, letter)                                                       \
  typedef T _Complex name;                                                                         \
  MIRRORED_FUNCTION name name##_from(T real, T imaginary) {                                        \
    name z;                                                                                        \
    __real__ z = real;                                                                             \
    __imag__ z = imaginary;                                                                        \
    return z;                                                                                      \
  }                                                                                                \
  MIRRORED_FUNCTION T creal##f(name z) { return __real__ z; }                                      \
  MIRRORED_FUNCTION T cimag##f(name z) { return __imag__ z; }                                      \
  MIRRORED_FUNCTION name conj##f(name z) { return name##_from(__real__ z, -__imag__ z); }          \
  MIRRORED_FUNCTION T cabs##f(name z) { return hypot##f(__real__ z, __imag__ z); }                 \
  MIRRORED_FUNCTION T carg##f(name z) { return atan2##f(__imag__ z, __real__ z); }                 \
  MIRRORED_FUNCTION name cexp##f(name z) {                                                         \
    return exp##f(__real__ z) * name##_from(cos##f(__imag__ z), sin##f(__imag__ z));               \
  }                                                                                                \
  MIRRORED_FUNCTION name clog##f(name z) { return name##_from(log##f(cabs##f(z)), carg##f(z)); }   \
  MIRRORED_FUNCTION name cpow##f(name z, name w) {                                                 \
    return z == 0 ? (name)(w == 0) : cexp##f(w * clog##f(z));                                      \
  }                                                                                                \
  MIRRORED_FUNCTION name csqrt##f(name z) {                                                        \
    T x = __real__ z, y = __imag__ z, large = sqrt##f(cabs##f(z) / 2 + fabs##f(x) / 2);            \
    T small = large == 0 ? 0 : fabs##f(y) / (2 * large);                                           \
    return name##_from(x < 0 ? small : large, copysign##f(x < 0 ? large : small, y));              \
  }                                                                                                \
  MIRRORED_FUNCTION name csin##f(name z) {                                                         \
    T x = __real__ z, y = __imag__ z;                                                              \
    return name##_from(sin##f(x) * cosh##f(y), cos##f(x) * sinh##f(y));                            \
  }                                                                                                \
  MIRRORED_FUNCTION name ccos##f(name z) {                                                         \
    T x = __real__ z, y = __imag__ z;                                                              \
    return name##_from(cos##f(x) * cosh##f(y), -sin##f(x) * sinh##f(y));                           \
  }                                                                                                \
  name __mul##letter##c3(T a, T b, T c, T d) { return name##_from(a * c - b * d, a * d + b * c); } \
  name __div##letter##c3(T a, T b, T c, T d) {                                                     \
    T scale = fmax##f(fabs##f(c), fabs##f(d)), x = c / scale, y = d / scale;                       \
    T norm = x * x + y * y;                                                                        \
    return name##_from((a * x + b * y) / norm / scale, (b * x - a * y) / norm / scale);            \
  }

MIRRORED_COMPLEX(float, mirrored_complex64, f, s)
#ifdef cl_khr_fp64
MIRRORED_COMPLEX(double, mirrored_complex128, , d)
#endif

#define complex _Complex
#define _Complex_I (__extension__ 1.0iF)
#define I _Complex_I
#define CMPLXF(real, imaginary) mirrored_complex64_from(real, imaginary)
#define CMPLX(real, imaginary) mirrored_complex128_from(real, imaginary)
