/* Sums, the tasks that they are divided into, and where they go.
 *
 * A sum is high + low. A batch of terms is summed as the user chose, and batches are always joined
 * with compensation, so even a plain sum's error does not grow with its length. No backend lets its
 * compiler reassociate, and fusing a product into these additions only makes them more exact. */

/* Knuth's two-sum, which needs no order of magnitudes. */
#define MIRRORED_TWO_SUM(T, high, low, term)                                                \
  do {                                                                                      \
    const T mirrored_term = (term), mirrored_sum = (high) + mirrored_term;                  \
    const T mirrored_taken = mirrored_sum - (high);                                         \
    (low) += ((high) - (mirrored_sum - mirrored_taken)) + (mirrored_term - mirrored_taken); \
    (high) = mirrored_sum;                                                                  \
  } while (0)

/* One for each lane. */
typedef struct {
  Wide high[LANES], low[LANES];
} MirroredSums;

MIRRORED_FUNCTION void mirrored_clear(MirroredSums *sums) {
  MIRRORED_EACH_LANE sums->high[lane] = sums->low[lane] = 0;
}

MIRRORED_FUNCTION void mirrored_add(MirroredSums *batch, const Real values[LANES], Real weight) {
  MIRRORED_EACH_LANE {
    if (IS_COMPENSATED) {
      MIRRORED_TWO_SUM(Wide, batch->high[lane], batch->low[lane], values[lane] * weight);
    } else {
      batch->high[lane] = (Wide)values[lane] * (Wide)weight + batch->high[lane];
    }
  }
}

MIRRORED_FUNCTION void mirrored_join(MirroredSums *total, const MirroredSums *batch) {
  MIRRORED_EACH_LANE {
    MIRRORED_TWO_SUM(Wide, total->high[lane], total->low[lane], batch->high[lane]);
    if (IS_COMPENSATED) total->low[lane] += batch->low[lane];
  }
}

/* ---- Tasks ---- */

/* Points and sums stay in registers, at the cost of fewer groups at once. */
#undef MIRRORED_GROUPS_PER_UNIT
#define MIRRORED_GROUPS_PER_UNIT \
  (IS_FEW && DEPTH <= 4 && COLUMNS == 1 && !IS_DOUBLE && !IS_USERS ? 6 : 1)

/* A group's task has LANES own rows for each item, up to COLUMNS columns, and one split of the
 * other rows. */
typedef struct {
  size_t row, column, split, begin, end;
  int columns;
} MirroredTask;

MIRRORED_FUNCTION MirroredTask mirrored_task(const MirroredCall *call, size_t index, size_t item) {
  const size_t tiles = (call->own.count + GROUP_SIZE * LANES - 1) / (GROUP_SIZE * LANES);
  MirroredTask task;
  task.row = (index % tiles * GROUP_SIZE + item) * LANES;
  task.split = index / tiles % call->splits;
  task.column = index / tiles / call->splits * COLUMNS;
  task.columns = COLUMNS == 1 ? 1 : (int)mirrored_least(call->columns - task.column, COLUMNS);
  task.begin = mirrored_least(task.split * call->split_length, call->other.count);
  task.end = mirrored_least(task.begin + call->split_length, call->other.count);
  return task;
}

/* On a GPU every index into a private array must be a constant, or the array leaves the registers.
 */
#if GROUP_SIZE == 1
#define MIRRORED_EACH(i, count, most) \
  MIRRORED_ROLLED for (int i = 0; i < (count); i++, mirrored_end_turn())
#else
#define MIRRORED_EACH(i, count, most) \
  MIRRORED_UNROLL for (int i = 0; i < (most); i++) if (i < (count))
#endif

MIRRORED_FUNCTION size_t mirrored_place(const MirroredGrid *grid, size_t row, size_t column) {
  return (grid->first + row) * grid->row_step + column * grid->column_step;
}

/* ---- Results ---- */

/* Once high is not finite, low is NaN and means nothing. */
MIRRORED_FUNCTION void mirrored_store(const MirroredCall *call, size_t row, size_t column,
                                      Real high, Real low) {
  const size_t place = mirrored_place(&call->out, row, column);
  const size_t carried = (call->out.first + row) * call->columns + column;
  Real addend = 0;
  if (call->has_addend) addend = call->addend.values[mirrored_place(&call->addend, row, column)];
  if (call->adds_to_out) addend = call->out.values[place];
  if (call->adds_to_out && call->has_carry) low += call->carry[carried];
  MIRRORED_TWO_SUM(Real, high, low, addend);
  Real rest = 0;
  MIRRORED_TWO_SUM(Real, high, rest, MIRRORED_IS_FINITE(low) ? low : 0);
  call->out.values[place] = high;
  if (call->has_carry) call->carry[carried] = MIRRORED_IS_FINITE(rest) ? rest : 0;
}

MIRRORED_FUNCTION MIRRORED_GLOBAL Real *mirrored_partial(const MirroredCall *call, size_t split,
                                                         size_t row, size_t column) {
  return call->partials + 2 * ((split * call->columns + column) * call->own.count + row);
}

MIRRORED_FUNCTION void mirrored_emit(const MirroredCall *call, const MirroredTask *task,
                                     const MirroredSums totals[COLUMNS]) {
  const int rows = (int)mirrored_least(call->own.count - task->row, LANES);
  MIRRORED_EACH(t, task->columns, COLUMNS) MIRRORED_EACH(lane, rows, LANES) {
    const size_t row = task->row + lane, column = task->column + t;
    Real high = (Real)totals[t].high[lane];
    Real low = (Real)(totals[t].high[lane] - high + totals[t].low[lane]);
    if (call->has_partials) {
      MIRRORED_GLOBAL Real *partial = mirrored_partial(call, task->split, row, column);
      if (call->continues) {
        low += partial[1];
        MIRRORED_TWO_SUM(Real, high, low, partial[0]);
      }
      partial[0] = high;
      partial[1] = low;
    } else {
      mirrored_store(call, row, column, high, low);
    }
  }
}

/* The second kernel: joins the splits of each result, in their order. */
MIRRORED_FUNCTION void mirrored_gather(const MirroredCall *call, size_t item, size_t items) {
  const size_t results = call->own.count * call->columns;
  const size_t share = GROUP_SIZE == 1 ? (results + items - 1) / items : 1;
  for (size_t first = item * share; first < results; first += items * share) {
    for (size_t at = first; at < mirrored_least(first + share, results); at++) {
      const size_t row = at % call->own.count, column = at / call->own.count;
      Real high = 0, low = 0;
      for (size_t split = 0; split < call->splits; split++) {
        MIRRORED_GLOBAL const Real *partial = mirrored_partial(call, split, row, column);
        low += partial[1];
        MIRRORED_TWO_SUM(Real, high, low, partial[0]);
      }
      mirrored_store(call, row, column, high, low);
    }
  }
}
