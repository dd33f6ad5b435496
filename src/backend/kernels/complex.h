/* For a dialect with no <complex.h>: its core, for one type, from creal, cimag and name##_from. The
 * dialect also defines _Complex_I. */
#define MIRRORED_COMPLEX_FUNCTIONS(T, name, f)                                            \
  MIRRORED_FUNCTION name conj##f(name z) {                                                \
    return name##_from(creal##f(z), -cimag##f(z));                                        \
  }                                                                                       \
  MIRRORED_FUNCTION T cabs##f(name z) {                                                   \
    return hypot##f(creal##f(z), cimag##f(z));                                            \
  }                                                                                       \
  MIRRORED_FUNCTION T carg##f(name z) {                                                   \
    return atan2##f(cimag##f(z), creal##f(z));                                            \
  }                                                                                       \
  MIRRORED_FUNCTION name cexp##f(name z) {                                                \
    return exp##f(creal##f(z)) * name##_from(cos##f(cimag##f(z)), sin##f(cimag##f(z)));   \
  }                                                                                       \
  MIRRORED_FUNCTION name clog##f(name z) {                                                \
    return name##_from(log##f(cabs##f(z)), carg##f(z));                                   \
  }                                                                                       \
  MIRRORED_FUNCTION name cpow##f(name z, name w) {                                        \
    return z == 0 ? (name)(w == 0) : cexp##f(w * clog##f(z));                             \
  }                                                                                       \
  MIRRORED_FUNCTION name csqrt##f(name z) {                                               \
    T x = creal##f(z), y = cimag##f(z), large = sqrt##f(cabs##f(z) / 2 + fabs##f(x) / 2); \
    T small = large == 0 ? 0 : fabs##f(y) / (2 * large);                                  \
    return name##_from(x < 0 ? small : large, copysign##f(x < 0 ? large : small, y));     \
  }                                                                                       \
  MIRRORED_FUNCTION name csin##f(name z) {                                                \
    T x = creal##f(z), y = cimag##f(z);                                                   \
    return name##_from(sin##f(x) * cosh##f(y), cos##f(x) * sinh##f(y));                   \
  }                                                                                       \
  MIRRORED_FUNCTION name ccos##f(name z) {                                                \
    T x = creal##f(z), y = cimag##f(z);                                                   \
    return name##_from(cos##f(x) * cosh##f(y), -sin##f(x) * sinh##f(y));                  \
  }

#define I _Complex_I
#define CMPLXF(real, imaginary) mirrored_complex64_from(real, imaginary)
#define CMPLX(real, imaginary) mirrored_complex128_from(real, imaginary)
