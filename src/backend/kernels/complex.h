/* For a dialect with no <complex.h>: its functions, for one type, from creal, cimag and
 * name##_from. The dialect also defines _Complex_I. */
#define MIRRORED_COMPLEX_FUNCTIONS(T, name, f)                                             \
  MIRRORED_FUNCTION name conj##f(name z) {                                                 \
    return name##_from(creal##f(z), -cimag##f(z));                                         \
  }                                                                                        \
  MIRRORED_FUNCTION T cabs##f(name z) {                                                    \
    return hypot##f(creal##f(z), cimag##f(z));                                             \
  }                                                                                        \
  MIRRORED_FUNCTION T carg##f(name z) {                                                    \
    return atan2##f(cimag##f(z), creal##f(z));                                             \
  }                                                                                        \
  MIRRORED_FUNCTION name cexp##f(name z) {                                                 \
    return exp##f(creal##f(z)) * name##_from(cos##f(cimag##f(z)), sin##f(cimag##f(z)));    \
  }                                                                                        \
  MIRRORED_FUNCTION name clog##f(name z) {                                                 \
    return name##_from(log##f(cabs##f(z)), carg##f(z));                                    \
  }                                                                                        \
  MIRRORED_FUNCTION name cpow##f(name z, name w) {                                         \
    return z == 0 ? (name)(w == 0) : cexp##f(w * clog##f(z));                              \
  }                                                                                        \
  MIRRORED_FUNCTION name csqrt##f(name z) {                                                \
    T x = creal##f(z), y = cimag##f(z), large = sqrt##f(cabs##f(z) / 2 + fabs##f(x) / 2);  \
    T small = large == 0 ? 0 : fabs##f(y) / (2 * large);                                   \
    return name##_from(x < 0 ? small : large, copysign##f(x < 0 ? large : small, y));      \
  }                                                                                        \
  MIRRORED_FUNCTION name csin##f(name z) {                                                 \
    T x = creal##f(z), y = cimag##f(z);                                                    \
    return name##_from(sin##f(x) * cosh##f(y), cos##f(x) * sinh##f(y));                    \
  }                                                                                        \
  MIRRORED_FUNCTION name ccos##f(name z) {                                                 \
    T x = creal##f(z), y = cimag##f(z);                                                    \
    return name##_from(cos##f(x) * cosh##f(y), -sin##f(x) * sinh##f(y));                   \
  }                                                                                        \
  MIRRORED_FUNCTION name csinh##f(name z) {                                                \
    T x = creal##f(z), y = cimag##f(z);                                                    \
    return name##_from(sinh##f(x) * cos##f(y), cosh##f(x) * sin##f(y));                    \
  }                                                                                        \
  MIRRORED_FUNCTION name ccosh##f(name z) {                                                \
    T x = creal##f(z), y = cimag##f(z);                                                    \
    return name##_from(cosh##f(x) * cos##f(y), sinh##f(x) * sin##f(y));                    \
  }                                                                                        \
  /* Divided through by cosh(x) squared, so that a large x does not overflow. */           \
  MIRRORED_FUNCTION name ctanh##f(name z) {                                                \
    T t = tanh##f(creal##f(z)), r = 1 / cosh##f(creal##f(z));                              \
    T c = r * cos##f(cimag##f(z)), s = r * sin##f(cimag##f(z)), norm = t * t + c * c;      \
    return name##_from(t / norm, s * c / norm);                                            \
  }                                                                                        \
  /* Kahan's formulas, which keep the sign of a zero on a branch cut. */                   \
  MIRRORED_FUNCTION name casin##f(name z) {                                                \
    T x = creal##f(z), y = cimag##f(z);                                                    \
    name a = csqrt##f(name##_from(1 - x, -y)), b = csqrt##f(name##_from(1 + x, y));        \
    return name##_from(atan2##f(x, creal##f(a) * creal##f(b) - cimag##f(a) * cimag##f(b)), \
                       asinh##f(creal##f(a) * cimag##f(b) - cimag##f(a) * creal##f(b)));   \
  }                                                                                        \
  MIRRORED_FUNCTION name cacos##f(name z) {                                                \
    T x = creal##f(z), y = cimag##f(z);                                                    \
    name a = csqrt##f(name##_from(1 - x, -y)), b = csqrt##f(name##_from(1 + x, y));        \
    return name##_from(2 * atan2##f(creal##f(a), creal##f(b)),                             \
                       asinh##f(creal##f(b) * cimag##f(a) - cimag##f(b) * creal##f(a)));   \
  }                                                                                        \
  MIRRORED_FUNCTION name cacosh##f(name z) {                                               \
    name w = cacos##f(z);                                                                  \
    return name##_from(fabs##f(cimag##f(w)), copysign##f(creal##f(w), cimag##f(z)));       \
  }                                                                                        \
  MIRRORED_FUNCTION name catanh##f(name z) {                                               \
    T x = fabs##f(creal##f(z)), y = cimag##f(z), distance = hypot##f(1 - x, y);            \
    T real = distance < 0.5F ? log##f(hypot##f(1 + x, y) / distance) / 2                   \
                             : log1p##f(4 * (x / distance) / distance) / 4;                \
    return name##_from(copysign##f(real, creal##f(z)),                                     \
                       atan2##f(2 * y, (1 - x) * (1 + x) - y * y) / 2);                    \
  }                                                                                        \
  /* Swapping the parts turns each of these into its twin. */                              \
  MIRRORED_FUNCTION name name##_swap(name z) {                                             \
    return name##_from(cimag##f(z), creal##f(z));                                          \
  }                                                                                        \
  MIRRORED_FUNCTION name ctan##f(name z) {                                                 \
    return name##_swap(ctanh##f(name##_swap(z)));                                          \
  }                                                                                        \
  MIRRORED_FUNCTION name casinh##f(name z) {                                               \
    return name##_swap(casin##f(name##_swap(z)));                                          \
  }                                                                                        \
  MIRRORED_FUNCTION name catan##f(name z) {                                                \
    return name##_swap(catanh##f(name##_swap(z)));                                         \
  }                                                                                        \
  MIRRORED_FUNCTION name cproj##f(name z) {                                                \
    bool is_infinite = isinf(creal##f(z)) || isinf(cimag##f(z));                           \
    return is_infinite ? name##_from(INFINITY, copysign##f(0, cimag##f(z))) : z;           \
  }

#define I _Complex_I
#define CMPLXF(real, imaginary) mirrored_complex64_from(real, imaginary)
#define CMPLX(real, imaginary) mirrored_complex128_from(real, imaginary)
