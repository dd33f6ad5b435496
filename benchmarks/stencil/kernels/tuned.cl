/* The example's mean, tuned for a little-endian CPU, in both C and OpenCL C. A row has more than 65
 * pixels. Memory sets the speed, so both images are fetched ahead. Streaming stores are slower. */
#ifdef __OPENCL_VERSION__
#define GLOBAL __global
#else
#define GLOBAL
#endif
#ifdef __AVX512BW__
#define VECTOR_BYTES 64
#else
#define VECTOR_BYTES 32
#endif
#define AHEAD (2048 / sizeof(T))
#define INLINE static inline __attribute__((always_inline))

#if BYTES
typedef signed char T;
typedef short Lane; /* a pair of pixels */
#else
typedef float T;
typedef float Lane;
#endif
typedef Lane Vector __attribute__((vector_size(VECTOR_BYTES)));
typedef Lane Unaligned __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));
#define AT(pixel) (*(GLOBAL Unaligned *)(pixel))

#if BYTES
typedef unsigned short Unsigned __attribute__((vector_size(VECTOR_BYTES)));
#define FIRSTS(pixel) ((Vector)((Unsigned)AT(pixel) << 8) >> 8)
#define SECONDS(pixel) (AT(pixel) >> 8)
#define COLUMNS(half, pixel) (half(pixel - width) + half(pixel) + half(pixel + width))

INLINE Vector means(GLOBAL const T *pixel, long width) {
  const Vector shared = COLUMNS(SECONDS, pixel - 1) + COLUMNS(FIRSTS, pixel + 1) + 9 * 128;
  const Unsigned firsts = (Unsigned)(shared + COLUMNS(FIRSTS, pixel - 1)) / 9;
  const Unsigned seconds = (Unsigned)(shared + COLUMNS(SECONDS, pixel + 1)) / 9;
  return (Vector)((firsts | seconds << 8) ^ 0x8080);
}
#else
#define COLUMNS(pixel) (AT(pixel - width) + AT(pixel) + AT(pixel + width))

INLINE Vector means(GLOBAL const T *pixel, long width) {
  return (COLUMNS(pixel - 1) + COLUMNS(pixel) + COLUMNS(pixel + 1)) * (1.0f / 9);
}
#endif

/* The two ends overlap the aligned vectors between them. */
INLINE void mean_row(GLOBAL const T *in, GLOBAL T *out, long width, int is_border) {
  const long lanes = VECTOR_BYTES / sizeof(T), last = width - 1 - lanes;
  if (is_border) {
    for (long x = 0; x < width; x++) out[x] = 0;
    return;
  }
  for (long x = lanes - (long)((size_t)out % VECTOR_BYTES / sizeof(T)); x < last; x += lanes) {
    __builtin_prefetch(in + width + x + AHEAD);
    __builtin_prefetch(out + x + AHEAD, 1);
    AT(out + x) = means(in + x, width);
  }
  AT(out + 1) = means(in + 1, width);
  AT(out + last) = means(in + last, width);
  out[0] = out[width - 1] = 0;
}

#ifdef __OPENCL_VERSION__
__kernel void mean(__global const T *in, __global T *out, long width, long height) {
  const long first = get_global_id(1), end = first + 1;
#else
void mean(const MirroredShare *share, const T *in, T *out, long width, long height) {
  const long first = (long)share->first[1], end = (long)share->end[1];
#endif
  for (long y = first; y < end; y++)
    mean_row(in + y * width, out + y * width, width, y == 0 || y == height - 1);
}
