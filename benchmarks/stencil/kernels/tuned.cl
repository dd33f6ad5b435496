/* The example's mean, tuned for a little-endian CPU, in both C and OpenCL C. A row has more than 65
 * pixels, and the rows are even in number. Memory sets the speed, so both images are fetched ahead. Streaming stores are slower. */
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
#define STEP ((long)(2048 / sizeof(T)))
#define AHEAD(x, width) ((x) + STEP < (width) ? STEP : STEP + (width))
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

/* Sums are of three pixels in a row, or of nine. */
#if BYTES
typedef unsigned short Unsigned __attribute__((vector_size(VECTOR_BYTES)));
typedef struct {
  Vector firsts, seconds;
} Sums;
#define FIRSTS(pixel) ((Vector)((Unsigned)AT(pixel) << 8) >> 8)
#define SECONDS(pixel) (AT(pixel) >> 8)

INLINE Sums across(GLOBAL const T *pixel) {
  const Vector shared = SECONDS(pixel - 1) + FIRSTS(pixel + 1);
  return (Sums){shared + FIRSTS(pixel - 1), shared + SECONDS(pixel + 1)};
}

INLINE Sums add(Sums a, Sums b) {
  return (Sums){a.firsts + b.firsts, a.seconds + b.seconds};
}

INLINE Vector ninth(Sums sums) {
  const Unsigned firsts = (Unsigned)(sums.firsts + 9 * 128) / 9;
  const Unsigned seconds = (Unsigned)(sums.seconds + 9 * 128) / 9;
  return (Vector)((firsts | seconds << 8) ^ 0x8080);
}
#else
typedef Vector Sums;
#define across(pixel) (AT(pixel - 1) + AT(pixel) + AT(pixel + 1))
#define add(a, b) ((a) + (b))
#define ninth(sums) ((sums) * (1.0f / 9))
#endif

/* One vector of each of two rows, which share the sums of two of their three. */
INLINE void mean_vectors(GLOBAL const T *in, GLOBAL T *out, long width) {
  const Sums shared = add(across(in), across(in + width));
  const Vector upper = ninth(add(shared, across(in - width)));
  const Vector lower = ninth(add(shared, across(in + 2 * width)));
  AT(out) = upper;
  AT(out + width) = lower;
}

/* The two ends overlap the vectors between them, which are aligned in the upper row. */
INLINE void mean_rows(GLOBAL const T *in, GLOBAL T *out, long width) {
  const long lanes = VECTOR_BYTES / sizeof(T), last = width - 1 - lanes;
  for (long x = lanes - (long)((size_t)out % VECTOR_BYTES / sizeof(T)); x < last; x += lanes) {
    for (long row = 0; row < 2; row++) {
      __builtin_prefetch(in + (row + 1) * width + x + AHEAD(x, width));
      __builtin_prefetch(out + row * width + x + AHEAD(x, width), 1);
    }
    mean_vectors(in + x, out + x, width);
  }
  mean_vectors(in + 1, out + 1, width);
  mean_vectors(in + last, out + last, width);
  out[0] = out[width - 1] = out[width] = out[2 * width - 1] = 0;
}

/* Each odd row does the next one too. */
#ifdef __OPENCL_VERSION__
__kernel void mean(__global const T *in, __global T *out, long width, long height) {
  const long first = get_global_id(1), end = first + 1;
#else
void mean(const MirroredShare *share, const T *in, T *out, long width, long height) {
  const long first = (long)share->first[1], end = (long)share->end[1];
#endif
  for (long y = first; y < end; y++) {
    if (y == 0 || y == height - 1) {
      for (long x = 0; x < width; x++) out[y * width + x] = 0;
    } else if (y % 2) {
      mean_rows(in + y * width, out + y * width, width);
    }
  }
}
