/* A user's formula on whole points of many dimensions, one pair at a time, for batches.h. The
 * points are dense, and each is contiguous. */

typedef struct {
  Real numbers[NUMBERS];
} MirroredOwn;

MIRRORED_FUNCTION void mirrored_begin(const MirroredCall *call, size_t row, MirroredOwn *own) {
  mirrored_load_numbers(call, 0, own->numbers);
}

MIRRORED_FUNCTION Real mirrored_call_user(const MirroredCall *call, MIRRORED_GLOBAL const Real *x,
                                          MIRRORED_GLOBAL const Real *y, Real numbers[NUMBERS]) {
  Real value = 0;
#if POINTS_ARE_IN_BUFFER
  mirrored_element(&value, x, y, MIRRORED_USERS_NUMBERS);
#else
  Real x_copy[LENGTH], y_copy[LENGTH];
  for (size_t d = 0; d < LENGTH; d++) x_copy[d] = x[d], y_copy[d] = y[d];
  mirrored_element(&value, x_copy, y_copy, MIRRORED_USERS_NUMBERS);
#endif
  return value;
}

MIRRORED_FUNCTION void mirrored_measure(const MirroredCall *call, MirroredOwn *own, size_t row,
                                        size_t first, int count, Real values[BATCH][LANES]) {
  const int rows = (int)mirrored_least(call->own.count - row, LANES);
  MIRRORED_EACH(j, count, BATCH) {
    MIRRORED_EACH_LANE values[j][lane] = 0;
    MIRRORED_GLOBAL const Real *y = mirrored_point(&call->other, first + j);
    MIRRORED_EACH(lane, rows, LANES) {
      MIRRORED_GLOBAL const Real *x = mirrored_point(&call->own, row + lane);
      values[j][lane] = mirrored_call_user(call, call->is_special ? y : x, call->is_special ? x : y,
                                           own->numbers);
    }
  }
}
