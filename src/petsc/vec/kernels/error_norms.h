/* One entry of VecErrorWeightedNorms; reductions.c declares the names. */
const double size_u = ABS(u), size_y = ABS(y);
if (size_u < REAL(ignored_below) || size_y < REAL(ignored_below)) return;

const double error = has_e != 0 ? ABS(e) : ABS(y - u);
const double absolute = has_atols != 0 ? REAL(atols) : REAL(atol);
const double relative = (has_rtols != 0 ? REAL(rtols) : REAL(rtol)) * fmax(size_u, size_y);

#define WEIGH(norm, count, tolerance)            \
  if ((tolerance) > 0) {                         \
    const double ratio = error / (tolerance);    \
    norm = squares != 0 ? ratio * ratio : ratio; \
    count = 1;                                   \
  }

WEIGH(both_norm, both_count, absolute + relative)
WEIGH(absolute_norm, absolute_count, absolute)
WEIGH(relative_norm, relative_count, relative)
