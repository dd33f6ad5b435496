/* The body of the kernel whose work-items share nothing. Each measures a batch of other points
 * against its own, shapes the measures, and sums them for each column. The loops are short and
 * separate, so a CPU overlaps their turns and many columns share one evaluation. */

for (size_t index = MIRRORED_GROUP; index < call.tasks; index += MIRRORED_GROUPS) {
  const MirroredTask task = mirrored_task(&call, index, MIRRORED_ITEM);
  if (task.row >= call.own.count) continue;
  MirroredSums totals[COLUMNS];
  MIRRORED_EACH(t, task.columns, COLUMNS) mirrored_clear(&totals[t]);
  MirroredOwn own;
  mirrored_begin(&call, task.row, &own);

  for (size_t first = task.begin; first < task.end; first += BATCH) {
    const int count = (int)mirrored_least(task.end - first, BATCH);
    Real values[BATCH][LANES] __attribute__((aligned(GROUP_SIZE == 1 ? 64 : sizeof(Real))));
    mirrored_measure(&call, &own, task.row, first, count, values);
    /* The first column is summed while its values are still in registers. */
    MirroredSums batch;
    mirrored_clear(&batch);
    MIRRORED_GLOBAL const Real *weights =
        call.v.values + mirrored_place(&call.v, first, task.column);
    MIRRORED_EACH(j, count, BATCH) {
      mirrored_shape(&call, values[j]);
      mirrored_add(&batch, values[j], weights[j * call.v.row_step]);
    }
    mirrored_join(&totals[0], &batch);
    MIRRORED_EACH(t, task.columns, COLUMNS) {
      if (t == 0) continue;
      weights += call.v.column_step;
      mirrored_clear(&batch);
      MIRRORED_EACH(j, count, BATCH) mirrored_add(&batch, values[j], weights[j * call.v.row_step]);
      mirrored_join(&totals[t], &batch);
    }
  }
  mirrored_emit(&call, &task, totals);
}
