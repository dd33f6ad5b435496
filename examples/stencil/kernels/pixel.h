/* Goes before each language's kernel. T is a pixel, and SUM holds nine. The border becomes 0. */
#if BYTES
typedef signed char T;
typedef short SUM;
/* Moved above 0 first, so that it rounds down, in lanes of 16 bits. */
#define NINTH(sum) (T)((unsigned short)((sum) + 9 * 128) / 9 - 128)
#else
typedef float T;
typedef float SUM;
#define NINTH(sum) ((sum) * (1.0f / 9))
#endif

#define THREE(row, x) ((SUM)(row)[(x)-1] + (SUM)(row)[x] + (SUM)(row)[(x) + 1])
#define MEAN(row, x, width) \
  NINTH(THREE((row) - (width), x) + THREE(row, x) + THREE((row) + (width), x))
