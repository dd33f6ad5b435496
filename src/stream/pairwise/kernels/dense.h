/* The measures of a batch of dense points, for batches.h. */

/* DEPTH axes of a work-item's own points. */
typedef struct {
  Real x[DEPTH][LANES];
} MirroredAxes;

MIRRORED_FUNCTION void mirrored_load_axes(const MirroredCall *call, size_t row, size_t axis,
                                          MirroredAxes *axes) {
  MIRRORED_EACH(lane, LANES, LANES) {
    MIRRORED_GLOBAL const Real *point = mirrored_point(&call->own, row + lane);
    MIRRORED_EACH_AXIS {
      axes->x[d][lane] = axis + d < LENGTH ? point[(axis + d) * call->own.column_step] : 0;
    }
  }
}

/* With few dimensions those axes are all there is. Otherwise it adds to the measures. */
MIRRORED_FUNCTION void mirrored_measure_axes(const MirroredCall *call, const MirroredAxes *axes,
                                             size_t axis, size_t first, int count,
                                             Real values[BATCH][LANES]) {
  Real numbers[NUMBERS];
  mirrored_load_numbers(call, axis, numbers);
  MIRRORED_GLOBAL const Real *points = mirrored_point(&call->other, first);
  MIRRORED_SPECIALISE(call) MIRRORED_EACH(j, count, BATCH) {
    MIRRORED_GLOBAL const Real *point = points + j * call->other.row_step;
    Real y[DEPTH];
    MIRRORED_EACH_AXIS y[d] = axis + d < LENGTH ? point[(axis + d) * call->other.column_step] : 0;
    MIRRORED_EACH_LANE {
      Real x[DEPTH];
      MIRRORED_EACH_AXIS x[d] = axes->x[d][lane];
      values[j][lane] =
          mirrored_pair(call, IS_FEW ? 0 : values[j][lane], x, y, numbers, is_special);
    }
  }
}

#if IS_FEW

typedef MirroredAxes MirroredOwn;

MIRRORED_FUNCTION void mirrored_begin(const MirroredCall *call, size_t row, MirroredOwn *own) {
  mirrored_load_axes(call, row, 0, own);
}

MIRRORED_FUNCTION void mirrored_measure(const MirroredCall *call, const MirroredOwn *own,
                                        size_t row, size_t first, int count,
                                        Real values[BATCH][LANES]) {
  mirrored_measure_axes(call, own, 0, first, count, values);
}

#else

/* The panel has the dot products: a row for each other point, of whole strips of own points. */
MIRRORED_FUNCTION bool mirrored_read_panel(const MirroredCall *call, const MirroredOwn *own,
                                           size_t row, size_t first, int count,
                                           Real values[BATCH][LANES]) {
  const int width = ((int)call->own.count + STRIP - 1) / STRIP * STRIP;
  MIRRORED_GLOBAL const Real *dots = call->panel + first * width + row;
  MIRRORED_GLOBAL const Real *norms = call->other_norms + first;
  Real doubts[LANES];
  MIRRORED_EACH_LANE doubts[lane] = 0;
  /* A GPU reads a whole batch with no branch, so that all its loads are under way at once. */
  MIRRORED_EACH(j, GROUP_SIZE == 1 ? count : BATCH, BATCH) {
    const int at = j < count ? j : count - 1;
    const Real norm = norms[at];
    MIRRORED_EACH_LANE {
      const bool is_good = mirrored_from_dot(call, dots[at * width + lane], own->norms[lane] + norm,
                                             &values[j][lane]);
      doubts[lane] = is_good ? doubts[lane] : 1;
    }
  }
  int doubtful = 0;
  for (int lane = 0; lane < LANES; lane++) doubtful |= doubts[lane] != 0;
  return !doubtful;
}

/* One pair that cancellation has spoilt sends its whole batch back to the points themselves. That
 * runs in vector lanes, so the worst data costs a few times the best. */
MIRRORED_FUNCTION void mirrored_measure(const MirroredCall *call, const MirroredOwn *own,
                                        size_t row, size_t first, int count,
                                        Real values[BATCH][LANES]) {
  if (call->has_panel && mirrored_read_panel(call, own, row, first, count, values)) return;
  MIRRORED_EACH(j, count, BATCH) MIRRORED_EACH_LANE values[j][lane] = 0;
  MIRRORED_ROLLED for (size_t axis = 0; axis < call->dimensions; axis += DEPTH) {
    MirroredAxes axes;
    mirrored_load_axes(call, row, axis, &axes);
    mirrored_measure_axes(call, &axes, axis, first, count, values);
  }
}

#endif
