/* The host's complex numbers: see complex_prelude in backend/dialect.h. */
#include <complex.h>

typedef float _Complex mirrored_complex64;
typedef double _Complex mirrored_complex128;

/* glibc has these only for GCC. */
#ifndef CMPLX
#define CMPLX(x, y) __builtin_complex((double)(x), (double)(y))
#define CMPLXF(x, y) __builtin_complex((float)(x), (float)(y))
#endif
