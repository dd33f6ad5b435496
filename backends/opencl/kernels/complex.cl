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
  MIRRORED_COMPLEX_FUNCTIONS(T, name, f)                                                           \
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
