/* What a write, or a side that is given up, does to the state of a range. */
#include "array/coherence.h"
#include "array/history.h"

MirroredStatus coherence_reserve(Storage *storage, Range range) {
  if (ranges_equal(range, storage_range(storage)) ||
      availability_reserve(&storage->availability, storage->hold_count + 1))
    return MIRRORED_OK;
  return FAIL_HOST_MEMORY("the availability of a range");
}

static void set_state(Storage *storage, Range range, State state) {
  if (storage->is_guarded) guard_poison(storage, range, STATE_BOTH & ~state);
  availability_set(&storage->availability, range, state);
}

/* What is lost is one range, so new values in its middle do not count. */
static void recover(Storage *storage, Range range) {
  Range *lost = &storage->lost;
  if (!ranges_overlap(*lost, range)) return;
  if (range.begin <= lost->begin) {
    lost->begin = range.end;
  } else if (range.end >= lost->end) {
    lost->end = range.begin;
  }
  if (lost->begin >= lost->end) *lost = (Range){0};
}

static void overwrite(Storage *storage, const Hold *hold, State state) {
  Range range = hold->range;
  storage_note_write(storage, hold);
  if (range_is_empty(range)) return;
  if (storage->history) history_note_write(storage, hold);
  set_state(storage, range, state);
  recover(storage, range);
}

void coherence_commit(Storage *storage, const Hold *hold) {
  overwrite(storage, hold, storage_sides(storage, hold->side));
}

void coherence_stamp(Storage *storage, const Hold *hold, Stamp stamp) {
  if (!stamp.fence || range_is_empty(hold->range)) return;
  block_stamp(storage_block(storage, hold->side), stamp);
  if (storage->one_buffer && hold_writes(hold))
    storage->arriving = ranges_hull(storage->arriving, hold->range);
}

MirroredStatus coherence_zero(Storage *storage, const Hold *hold) {
  TRY(guard_check(storage, hold));
  TRY(coherence_reserve(storage, hold->range));
  overwrite(storage, hold, STATE_ZERO);
  return MIRRORED_OK;
}

void coherence_discard(Storage *storage, Range range) {
  if (storage->lease) return;
  if (storage->history) history_note_discard(storage, range);
  Run run = availability_run(&storage->availability, range);
  if (ranges_equal(run.range, range) && (run.state & STATE_ZERO)) return;
  if (!availability_reserve(&storage->availability, storage->hold_count + 1)) return;
  set_state(storage, range, STATE_ZERO);
  recover(storage, range);
}

/* Marks range as stale on side, wherever the values are known without it. */
static MirroredStatus forget(Storage *storage, MirroredSide side, Range range) {
  for (Run run; !range_is_empty(range); range.begin = run.range.end) {
    run = availability_run(&storage->availability, range);
    State rest = run.state & ~storage_sides(storage, side);
    if (!rest || rest == run.state) continue;
    TRY(coherence_reserve(storage, run.range));
    set_state(storage, run.range, rest);
    if (storage->history) history_note_drop(storage, side, run.range);
  }
  return MIRRORED_OK;
}

bool coherence_abandon(Storage *storage, const Hold *hold) {
  storage_note_write(storage, hold);
  (void)forget(storage, hold->side, hold->range);
  bool has_lost = false;
  for (Range rest = hold->range; !range_is_empty(rest);) {
    Run run = availability_run(&storage->availability, rest);
    rest.begin = run.range.end;
    if (!(run.state & hold->side)) continue;
    storage->lost = ranges_hull(storage->lost, run.range);
    has_lost = true;
  }
  return has_lost;
}

MirroredStatus coherence_move(Storage *storage, const Hold *hold) {
  TRY(guard_check(storage, hold));
  TRY(coherence_prefetch(storage, hold));
  return forget(storage, side_other(hold->side), hold->range);
}

/* With no memory to split a range, all of the storage can still be given one state. */
void coherence_keep_only(Storage *storage, MirroredSide side, Range range) {
  State state = storage_sides(storage, side);
  Run run = availability_run(&storage->availability, range);
  if (ranges_equal(run.range, range) && run.state == state) return;
  if (coherence_reserve(storage, range) != MIRRORED_OK) {
    range = storage_range(storage);
    if (storage->hold_count > 1 || !(availability_sides(&storage->availability, range) & side))
      return;
  }
  set_state(storage, range, state);
  if (storage->history && !storage->one_buffer) history_note_drop(storage, side_other(side), range);
}
