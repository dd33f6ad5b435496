/* OpenCL C 1.2 as a dialect of C. */
#include "opencl.h"

extern const char opencl_prelude_text[];
extern const char opencl_complex_text[];

#define VECTORS(type) #type "2 " #type "3 " #type "4 " #type "8 " #type "16 "

const Dialect opencl_dialect = {
    .name = "OpenCL",
    .lacks = LACKS_RECURSION | LACKS_FUNCTION_POINTERS | LACKS_VARIABLE_LENGTHS |
             LACKS_LONG_DOUBLE | LACKS_BIT_FIELDS,
    .prelude = opencl_prelude_text,
    .complex_prelude = opencl_complex_text,
    // clang-format off
    .reserved =
        " kernel global local constant private generic read_only write_only read_write "
        "pipe uniform half quad uchar ushort uint ulong vec_step event_t sampler_t "
        "image1d_t image2d_t image3d_t dot cross length distance normalize fast_length "
        "fast_distance fast_normalize min max clamp mix step smoothstep sign degrees "
        "radians select bitselect any all shuffle shuffle2 mad mad24 mul24 mad_hi mul_hi "
        "mad_sat add_sat sub_sat abs_diff hadd rhadd clz ctz popcount rotate upsample "
        "rsqrt rootn pown powr exp10 fract sincos maxmag minmag sinpi cospi tanpi asinpi "
        "acospi atanpi atan2pi isequal isnotequal isordered barrier mem_fence prefetch "
        "atomic_add atomic_sub atomic_inc atomic_dec atomic_min atomic_max "
        "atomic_and atomic_or atomic_xor atomic_xchg atomic_cmpxchg as_int as_uint as_long "
        "as_ulong as_float as_double convert_int convert_float convert_double native_sqrt "
        "native_rsqrt native_recip native_divide native_exp native_log native_sin native_cos "
        VECTORS(char) VECTORS(uchar) VECTORS(short) VECTORS(ushort) VECTORS(int) VECTORS(uint)
        VECTORS(long) VECTORS(ulong) VECTORS(half) VECTORS(float) VECTORS(double),
    // clang-format on
    .has_address_spaces = true,
    .needs_unroll_hints = true,
};
