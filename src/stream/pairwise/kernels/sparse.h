/* The measures of a batch where either set of points is sparse, for batches.h. The panel has the
 * own points in full, as strips of [axis][STRIP], so a pair costs the other point's entries. */

/* Which entry is on that axis, or the count if none is. */
MIRRORED_FUNCTION size_t mirrored_find(const MirroredEntries *entries, size_t axis) {
  if (!entries->index_bytes) return axis;
  size_t k = 0;
  while (k < entries->count && mirrored_axis(entries, k) != axis) k++;
  return k;
}

MIRRORED_FUNCTION bool mirrored_ascends(const MirroredEntries *entries) {
  if (!entries->index_bytes) return true;
  size_t k = 1;
  while (k < entries->count && mirrored_axis(entries, k - 1) < mirrored_axis(entries, k)) k++;
  return k >= entries->count;
}

/* For two points whose axes ascend. */
MIRRORED_FUNCTION Real mirrored_merge(const MirroredCall *call, const MirroredEntries *x,
                                      const MirroredEntries *y) {
  Real measure = 0;
  MIRRORED_ROLLED for (size_t i = 0, j = 0; i < x->count || j < y->count;) {
    const size_t of_x = i < x->count ? mirrored_axis(x, i) : call->dimensions;
    const size_t of_y = j < y->count ? mirrored_axis(y, j) : call->dimensions;
    const size_t axis = mirrored_least(of_x, of_y);
    measure = mirrored_extend(measure, of_x == axis ? mirrored_entry(x, i) : 0,
                              of_y == axis ? mirrored_entry(y, j) : 0, mirrored_scale(call, axis));
    i += of_x == axis, j += of_y == axis;
  }
  return measure;
}

/* With no panel and no cancellation. Where axes do not ascend, each entry is a search. */
MIRRORED_FUNCTION Real mirrored_measure_slowly(const MirroredCall *call, size_t row, size_t other) {
  const MirroredEntries x = mirrored_entries(call, &call->own, row);
  const MirroredEntries y = mirrored_entries(call, &call->other, other);
  if (mirrored_ascends(&x) && mirrored_ascends(&y)) return mirrored_merge(call, &x, &y);
  Real measure = 0;
  size_t shared = 0;
  MIRRORED_ROLLED for (size_t k = 0; k < x.count; k++) {
    const size_t axis = mirrored_axis(&x, k), match = mirrored_find(&y, axis);
    shared += match < y.count;
    measure = mirrored_extend(measure, mirrored_entry(&x, k),
                              match < y.count ? mirrored_entry(&y, match) : 0,
                              mirrored_scale(call, axis));
  }
  MIRRORED_ROLLED for (size_t k = 0; k < y.count && shared < y.count; k++) {
    const size_t axis = mirrored_axis(&y, k);
    if (mirrored_find(&x, axis) == x.count)
      measure = mirrored_extend(measure, 0, mirrored_entry(&y, k), mirrored_scale(call, axis));
  }
  return measure;
}

/* Bit j of a lane's doubts is set if its measure is not good. */
MIRRORED_FUNCTION void mirrored_measure_by_panel(const MirroredCall *call, const Real norms[LANES],
                                                 size_t row, size_t other, int j,
                                                 Real measures[LANES], uint32_t doubts[LANES]) {
  MIRRORED_GLOBAL const Real *strip =
      call->panel + row / STRIP * call->dimensions * STRIP + row % STRIP;
  const MirroredEntries y = mirrored_entries(call, &call->other, other);
  Real dots[LANES], norm = 0;
  MIRRORED_EACH_LANE dots[lane] = 0;
  MIRRORED_ROLLED for (size_t k = 0; k < y.count; k++, mirrored_end_turn()) {
    const size_t axis = mirrored_axis(&y, k);
    const Real value = mirrored_entry(&y, k) * mirrored_scale(call, axis);
    norm = value * value + norm;
    MIRRORED_EACH_LANE dots[lane] = strip[axis * STRIP + lane] * value + dots[lane];
  }
  MIRRORED_EACH_LANE {
    const bool is_good = mirrored_from_dot(call, dots[lane], norms[lane] + norm, &measures[lane]);
    doubts[lane] |= (uint32_t)!is_good << j;
  }
}

MIRRORED_FUNCTION void mirrored_measure(const MirroredCall *call, const MirroredOwn *own,
                                        size_t row, size_t first, int count,
                                        Real values[BATCH][LANES]) {
  uint32_t doubts[LANES];
  MIRRORED_EACH_LANE doubts[lane] = call->has_panel ? 0 : UINT32_MAX;
  MIRRORED_EACH(j, count, BATCH) {
    if (call->has_panel) {
      mirrored_measure_by_panel(call, own->norms, row, first + j, j, values[j], doubts);
    } else {
      MIRRORED_EACH_LANE values[j][lane] = 0;
    }
  }
  const int rows = (int)mirrored_least(call->own.count - row, LANES);
  MIRRORED_EACH(lane, rows, LANES) {
    if (!doubts[lane]) continue;
    MIRRORED_EACH(j, count, BATCH) {
      if (doubts[lane] >> j & 1)
        values[j][lane] = mirrored_measure_slowly(call, row + lane, first + j);
    }
  }
}
