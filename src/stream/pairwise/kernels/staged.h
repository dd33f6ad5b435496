/* The body of the kernel for few dimensions on a GPU. A group stages other points with their
 * weights, and each item keeps several own points in registers. One wide read of shared memory then
 * serves them all. Spare axes and columns are zeros. */

enum { WIDTH = (DEPTH + COLUMNS + 3) / 4 * 4 };
MIRRORED_LOCAL Real stage[GROUP_SIZE][WIDTH] __attribute__((aligned(16)));

Real numbers[NUMBERS];
mirrored_load_numbers(&call, 0, numbers);

for (size_t index = MIRRORED_GROUP; index < call.tasks; index += MIRRORED_GROUPS) {
  const MirroredTask task = mirrored_task(&call, index, MIRRORED_ITEM);
  const bool has_rows = task.row < call.own.count;
  Real x[LANES][DEPTH];
  MIRRORED_EACH_LANE {
    MIRRORED_GLOBAL const Real *point = mirrored_point(&call.own, task.row + lane);
    MIRRORED_EACH_AXIS x[lane][d] = d < call.dimensions ? point[d * call.own.column_step] : 0;
  }
  MirroredSums totals[COLUMNS];
  MIRRORED_EACH(t, COLUMNS, COLUMNS) mirrored_clear(&totals[t]);

  for (size_t first = task.begin; first < task.end; first += GROUP_SIZE) {
    const int count = (int)mirrored_least(task.end - first, GROUP_SIZE);
    const int item = (int)MIRRORED_ITEM;
    if (item < count) {
      MIRRORED_GLOBAL const Real *point = mirrored_point(&call.other, first + item);
      MIRRORED_GLOBAL const Real *weights =
          call.v.values + mirrored_place(&call.v, first + item, task.column);
      MIRRORED_EACH_AXIS {
        stage[item][d] = d < call.dimensions ? point[d * call.other.column_step] : 0;
      }
      MIRRORED_EACH(t, COLUMNS, COLUMNS) {
        stage[item][DEPTH + t] = t < task.columns ? weights[t * call.v.column_step] : 0;
      }
    }
    MIRRORED_BARRIER();
    if (has_rows) {
      MirroredSums batch[COLUMNS];
      MIRRORED_EACH(t, COLUMNS, COLUMNS) mirrored_clear(&batch[t]);
      MIRRORED_SPECIALISE(&call) {
        STAGE_HINT for (int j = 0; j < count; j++) {
          Real y[DEPTH + COLUMNS], values[LANES];
          MIRRORED_UNROLL for (int k = 0; k < DEPTH + COLUMNS; k++) y[k] = stage[j][k];
          MIRRORED_EACH_LANE values[lane] =
              mirrored_pair(&call, 0, x[lane], y, numbers, is_special);
          mirrored_shape(&call, values);
          MIRRORED_EACH(t, COLUMNS, COLUMNS) mirrored_add(&batch[t], values, y[DEPTH + t]);
        }
      }
      MIRRORED_EACH(t, COLUMNS, COLUMNS) mirrored_join(&totals[t], &batch[t]);
    }
    MIRRORED_BARRIER();
  }
  if (has_rows) mirrored_emit(&call, &task, totals);
}
