/* Goes before a user's own OpenCL C: see own_prelude in backend/backend.h. A compiler that is not
 * built on Clang leaves the types unchecked. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define MIRRORED_DOUBLES MIRRORED_WIDTHS(double, 9)
#else
#define MIRRORED_DOUBLES
#endif

#ifdef __clang__
/* Some drivers print a count of warnings to the application's terminal. */
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Wimplicit-function-declaration"
/* Through a name, or Clang would spell out the whole condition. */
#define MIRRORED_REQUIRE(condition, text) \
  { enum { mirrored_fits = condition }; _Static_assert(mirrored_fits, text); }
#else
#define MIRRORED_REQUIRE(condition, text)
#endif

#define MIRRORED_WIDTHS(T, type) \
  T: type, T##2: type, T##3: type, T##4: type, T##8: type, T##16: type,
#define MIRRORED_TYPE_OF(value) _Generic((value), signed char: 0, \
    MIRRORED_WIDTHS(char, 0) MIRRORED_WIDTHS(uchar, 1)            \
    MIRRORED_WIDTHS(short, 2) MIRRORED_WIDTHS(ushort, 3)          \
    MIRRORED_WIDTHS(int, 4) MIRRORED_WIDTHS(uint, 5)              \
    MIRRORED_WIDTHS(long, 6) MIRRORED_WIDTHS(ulong, 7)            \
    MIRRORED_WIDTHS(float, 8) MIRRORED_DOUBLES default: -1)

/* A view may start anywhere in its buffer, but a sub-buffer only on the device's alignment. */
#define MIRRORED_ADVANCE(space, pointer, bytes) pointer = (space void *)((space char *)pointer + bytes)
