/* A sum of squares that neither overflows nor underflows.
 *
 * Each work-item sums the squares of its elements as they are. Only if that sum is too small or too
 * large to trust does it go over them again, multiplied by a power of two. Sums of the three scales
 * are kept apart until the root is taken. */

/* Squares that underflow are too small to matter in a sum of LEAST_TRUSTED, and a sum of
 * MOST_TRUSTED from every work-item is still finite. */
#if IS_SINGLE
#define LEAST_TRUSTED 0x1p-60F
#define MOST_TRUSTED 0x1p100F
#define SCALE_UP 0x1p80F
#define SCALE_DOWN 0x1p-80F
#else
#define LEAST_TRUSTED 0x1p-900
#define MOST_TRUSTED 0x1p900
#define SCALE_UP 0x1p600
#define SCALE_DOWN 0x1p-600
#endif

typedef struct {
  Part small, medium, large;
} Squares;

/* Takes the sum of (scale x)^2 and returns 0, or returns the scale to try instead. */
MIRRORED_FUNCTION Part squares_accept(Squares *squares, Part sum, Part scale) {
  if (scale == 1 && sum < LEAST_TRUSTED) return SCALE_UP;
  if (scale == 1 && sum > MOST_TRUSTED) return SCALE_DOWN;
  squares->small = scale > 1 ? sum : 0;
  squares->medium = scale == 1 ? sum : 0;
  squares->large = scale < 1 ? sum : 0;
  return 0;
}

MIRRORED_FUNCTION Squares squares_add(Squares a, Squares b) {
  Squares sum = {a.small + b.small, a.medium + b.medium, a.large + b.large};
  return sum;
}

/* A NaN is always in medium. */
MIRRORED_FUNCTION Part squares_root(Squares squares) {
  if (squares.large != 0)
    return MATH(sqrt)(squares.large + squares.medium * SCALE_DOWN * SCALE_DOWN) * SCALE_UP;
  if (squares.medium != 0)
    return MATH(sqrt)(squares.medium + squares.small * SCALE_DOWN * SCALE_DOWN);
  return MATH(sqrt)(squares.small) * SCALE_DOWN;
}
