/* Operations on one array that need no kernel. */
#include <string.h>

#include "array/array.h"
#include "array/ban.h"
#include "array/coherence.h"
#include "array/residents.h"
#include "base/trace.h"

/* Runs step under the hold, which it keeps only if all went well. Leaves the storage locked. */
static MirroredStatus hold_and_run(Storage *storage, Hold *hold, Step step) {
  hold->operation = hold;
  lock_take(&storage->lock);
  return coherence_hold(storage, hold, step);
}

MirroredStatus storage_run_step(Storage *storage, Hold hold, Step step) {
  MirroredStatus status = hold_and_run(storage, &hold, step);
  if (status == MIRRORED_OK) hold_remove(storage, hold_find(storage, hold.ticket));
  lock_give(&storage->lock);
  return status;
}

MirroredStatus host_access_begin(HostAccess *access, Span span, MirroredAccess mode) {
  Storage *storage = span.storage;
  *access =
      (HostAccess){storage, {.range = span.range, .side = MIRRORED_HOST, .access = mode}, NULL};
  MirroredStatus status = hold_and_run(storage, &access->hold, coherence_prepare);
  if (status == MIRRORED_OK && hold_writes(&access->hold)) coherence_commit(storage, &access->hold);
  if (status == MIRRORED_OK && !range_is_empty(span.range))
    access->data = block_address(storage_block(storage, MIRRORED_HOST)) + span.range.begin;
  lock_give(&storage->lock);
  return status;
}

void host_access_end(HostAccess *access) {
  Storage *storage = access->storage;
  lock_take(&storage->lock);
  hold_remove(storage, hold_find(storage, access->hold.ticket));
  storage_unlock(storage);
}

MirroredStatus span_zero(Span span) {
  Hold hold = {.range = span.range, .side = MIRRORED_HOST, .access = MIRRORED_WRITE};
  return storage_run_step(span.storage, hold, coherence_zero);
}

static MirroredStatus allocate(Storage *storage, MirroredSide side, bool pins) {
  MirroredStatus status = MIRRORED_OK;
  unsigned attempts = 0;
  do {
    lock_take(&storage->lock);
    status = storage->bytes ? coherence_allocate(storage, side) : MIRRORED_OK;
    if (status == MIRRORED_OK && pins) storage->pins++;
    lock_give(&storage->lock);
  } while (residents_should_retry(status, &attempts));
  return status;
}

MirroredStatus span_allocate(Span span, MirroredSide side) {
  return range_is_empty(span.range) ? MIRRORED_OK : allocate(span.storage, side, false);
}

static MirroredStatus prefetch_unless_forbidden(Storage *storage, const Hold *hold) {
  TRY(ban_check(storage, hold->range, hold->side));
  return coherence_prefetch(storage, hold);
}

MirroredStatus span_prefetch(Span span, MirroredSide side) {
  if (range_is_empty(span.range)) return MIRRORED_OK;
  Hold hold = {.range = span.range, .side = side, .access = MIRRORED_READ};
  return storage_run_step(span.storage, hold, prefetch_unless_forbidden);
}

void span_lose(Span span, const char *name) {
  Storage *storage = span.storage;
  lock_take(&storage->lock);
  storage_note_write(storage, &(Hold){.range = span.range, .access = MIRRORED_WRITE});
  if (!range_is_empty(span.range)) storage->lost = ranges_hull(storage->lost, span.range);
  storage_report_loss(name ? name : storage->name);
  lock_give(&storage->lock);
}

State span_state(Span span) {
  if (range_is_empty(span.range)) return STATE_BOTH;
  lock_take(&span.storage->lock);
  const Availability *availability = &span.storage->availability;
  Run run = availability_run(availability, span.range);
  State state = ranges_equal(run.range, span.range)
                    ? run.state | (run.state & STATE_ZERO ? STATE_BOTH : 0)
                    : availability_sides(availability, span.range);
  lock_give(&span.storage->lock);
  return state;
}

static MirroredStatus begin_plain_copy(HostAccess *access, MirroredArray *array, size_t bytes,
                                       const void *data, MirroredAccess mode) {
  if (bytes != range_size(array->span.range))
    return FAIL_ARGUMENT("it has %zu bytes, but the plain memory has %zu",
                         range_size(array->span.range), bytes);
  if (bytes && !data) return FAIL_ARGUMENT("data is NULL");
  return host_access_begin(access, array->span, mode);
}

static MirroredStatus read_out(MirroredArray *array, size_t bytes, void *data) {
  HostAccess access;
  TRY(array_status(array, begin_plain_copy(&access, array, bytes, data, MIRRORED_READ)));
  if (access.data && data && access.data != data) memmove(data, access.data, bytes);
  host_access_end(&access);
  return MIRRORED_OK;
}

MirroredStatus mirrored_array_read(MirroredArray *array, size_t bytes, void *data) {
  REQUIRE(array);
  return TRACED(OPERATION, __func__, NULL, read_out(array, bytes, data));
}

MirroredStatus array_write(MirroredArray *array, size_t bytes, const void *data) {
  HostAccess access;
  TRY(array_status(array, begin_plain_copy(&access, array, bytes, data, MIRRORED_WRITE)));
  if (access.data && data) memmove(access.data, data, bytes);
  host_access_end(&access);
  return MIRRORED_OK;
}

MirroredStatus mirrored_array_write(MirroredArray *array, size_t bytes, const void *data) {
  REQUIRE(array);
  return TRACED(OPERATION, __func__, NULL, array_write(array, bytes, data));
}

MirroredStatus mirrored_array_prefetch(MirroredArray *array, MirroredSide side) {
  REQUIRE(array);
  TRY(array_status(array, context_resolve_side(array_context(array), &side)));
  Hold hold = {.range = array->span.range, .side = side, .access = MIRRORED_READ};
  return array_status(array,
                      TRACED(OPERATION, __func__, NULL,
                             storage_run_step(array->span.storage, hold, coherence_prefetch)));
}

static MirroredStatus drop_other_side(Storage *storage, const Hold *hold) {
  MirroredSide side = side_other(hold->side);
  TRY(coherence_move(storage, hold));
  if (!ranges_equal(hold->range, storage_range(storage)) || (storage->borrowed & side))
    return MIRRORED_OK;
  if (side == MIRRORED_HOST) block_release(storage_swap_block(storage, side, NULL));
  if (side == MIRRORED_DEVICE && !storage->pins) residents_dismiss(storage);
  return MIRRORED_OK;
}

MirroredStatus mirrored_array_drop(MirroredArray *array, MirroredSide side) {
  REQUIRE(array);
  TRY(array_status(array, context_resolve_side(array_context(array), &side)));
  Storage *storage = array->span.storage;
  lock_take(&storage->lock);
  bool has_sides = !storage->one_buffer;
  lock_give(&storage->lock);
  if (!has_sides || !array->count) return MIRRORED_OK;
  Hold hold = {.range = array->span.range,
               .side = side_other(side),
               .access = MIRRORED_READ,
               .evicts = side};
  return array_status(array, TRACED(OPERATION, __func__, NULL,
                                    storage_run_step(array->span.storage, hold, drop_other_side)));
}

MirroredStatus mirrored_array_pin(MirroredArray *array) {
  REQUIRE(array);
  return array_status(array, TRACED(OPERATION, __func__, NULL,
                                    allocate(array->span.storage, MIRRORED_DEVICE, true)));
}

MirroredStatus mirrored_array_unpin(MirroredArray *array) {
  REQUIRE(array);
  Storage *storage = array->span.storage;
  lock_take(&storage->lock);
  bool was_pinned = storage->pins > 0;
  if (was_pinned) storage->pins--;
  lock_give(&storage->lock);
  return was_pinned ? MIRRORED_OK : array_status(array, FAIL_ARGUMENT("it is not pinned"));
}
