/* Bringing a side up to date, and waiting until it is. */
#include "array/coherence.h"

#include "array/ban.h"
#include "array/history.h"
#include "array/residents.h"
#include "base/trace.h"

MirroredStatus coherence_allocate(Storage *storage, MirroredSide side) {
  bool is_apart = side == MIRRORED_DEVICE && !storage->one_buffer;
  if (storage_block(storage, side)) {
    if (is_apart) residents_note_use(storage);
    return MIRRORED_OK;
  }
  if (is_apart) return residents_admit(storage);
  Block *block = NULL;
  MirroredStatus status = storage_take_host_block(storage, &block);
  if (status == MIRRORED_OK) storage_swap_block(storage, side, block);
  if (status != MIRRORED_ERROR_MEMORY || !storage->one_buffer) return status;

  /* What the device cannot share can still live on the host, and go to the device in blocks. */
  storage->one_buffer = false;
  status =
      side == MIRRORED_DEVICE ? residents_admit(storage) : storage_take_host_block(storage, &block);
  if (block) storage_swap_block(storage, side, block);
  return status;
}

/* ---- Waiting ---- */

MirroredStatus coherence_hold(Storage *storage, Hold *hold, Step step) {
  for (unsigned attempts = 0;;) {
    TRY(hold_wait(storage, hold));
    MirroredStatus status = step(storage, hold);
    if (status == MIRRORED_OK) return MIRRORED_OK;
    hold_remove(storage, hold_find(storage, hold->ticket));
    lock_give(&storage->lock);
    bool retries = residents_should_retry(status, &attempts);
    lock_take(&storage->lock);
    if (!retries) return status;
  }
}

/* The host's block is used by copies or, on one buffer, by kernels; never by both. */
static Fence **host_fence(const Storage *storage) {
  Block *block = storage_block(storage, MIRRORED_HOST);
  return storage->one_buffer ? &block->work.fence : &block->copy;
}

/* Waits for the work that uses the host's block so far. Other threads may queue more meanwhile. */
static void wait_for_host(Storage *storage) {
  if (!*host_fence(storage)) return;
  Device *device = context_device(storage->context);
  Fence *fence = NULL;
  fence_assign(device, &fence, *host_fence(storage));
  lock_give(&storage->lock);
  MirroredStatus status = context_wait(storage->context, fence);
  lock_take(&storage->lock);
  if (status != MIRRORED_OK && !range_is_empty(storage->arriving))
    storage->lost = ranges_hull(storage->lost, storage->arriving);
  if (*host_fence(storage) == fence) {
    fence_clear(device, host_fence(storage));
    storage->arriving = (Range){0};
  }
  fence_clear(device, &fence);
}

static MirroredStatus check_not_lost(const Storage *storage, Range range) {
  if (!ranges_overlap(storage->lost, range)) return MIRRORED_OK;
  return FAIL(MIRRORED_ERROR_DEVICE, "bytes %zu to %zu were lost when work on them failed",
              storage->lost.begin, storage->lost.end);
}

/* ---- Bringing a side up to date ---- */

static MirroredStatus start_copy(Storage *storage, MirroredSide side, Range range) {
  return block_copy(storage_block(storage, MIRRORED_HOST), storage_block(storage, MIRRORED_DEVICE),
                    side, range.begin, range_size(range));
}

static MirroredStatus copy_to(Storage *storage, MirroredSide side, Range range) {
  TRY(is_tracing() ? history_copy(storage, side, range, start_copy)
                   : start_copy(storage, side, range));
  Counters *counters = &storage->context->counters;
  counter_add(counters, MIRRORED_COPIES, 1);
  counter_add(counters, side == MIRRORED_HOST ? MIRRORED_BYTES_TO_HOST : MIRRORED_BYTES_TO_DEVICE,
              range_size(range));
  if (side == MIRRORED_HOST && *host_fence(storage))
    storage->arriving = ranges_hull(storage->arriving, range);
  return MIRRORED_OK;
}

static MirroredStatus fill_zeros(Storage *storage, MirroredSide side, Range range) {
  Executor *executor = context_executor(storage->context, side);
  Block *block = storage_block(storage, side);
  void *buffer = block_buffer(block, side);
  Stamp stamp = {0};
  if (side == MIRRORED_DEVICE) TRY(block_follow_copies(block));
  TRY(executor_zero(executor, buffer, block->offset + range.begin, range_size(range), &stamp));
  block_stamp(block, stamp);
  stamp_clear(executor, &stamp);
  return MIRRORED_OK;
}

/* Makes range current on side, passing over the runs that have any of the states in skip. If the
 * caller will wait anyway, it waits now and then, since a driver keeps a record of each queued
 * copy. */
static MirroredStatus refresh_runs(Storage *storage, MirroredSide side, Range range, State skip,
                                   bool waits) {
  enum { RUNS_BETWEEN_WAITS = 1024 };
  size_t runs = 0;
  for (Run run; !range_is_empty(range); range.begin = run.range.end) {
    if (waits && ++runs % RUNS_BETWEEN_WAITS == 0) wait_for_host(storage);
    run = availability_run(&storage->availability, range);
    if (run.state & skip) continue;
    TRY(coherence_reserve(storage, run.range));
    TRY(run.state & STATE_ZERO ? fill_zeros(storage, side, run.range)
                               : copy_to(storage, side, run.range));
    availability_set(&storage->availability, run.range, run.state | storage_sides(storage, side));
  }
  return MIRRORED_OK;
}

static MirroredStatus refresh(Storage *storage, const Hold *hold, State skip, bool waits) {
  if (storage->is_guarded) guard_open(storage, hold->range);
  MirroredStatus status = refresh_runs(storage, hold->side, hold->range, skip, waits);
  if (storage->is_guarded) guard_close(storage, hold->range);
  return status;
}

MirroredStatus coherence_prepare(Storage *storage, const Hold *hold) {
  if (range_is_empty(hold->range)) return MIRRORED_OK;
  bool reads = hold->access != MIRRORED_WRITE;
  if (reads && ban_covers(storage)) TRY(ban_check(storage, hold->range, hold->side));
  TRY(guard_check(storage, hold));
  TRY(coherence_allocate(storage, hold->side));
  if (hold->side == MIRRORED_HOST) wait_for_host(storage); /* before filling in zeros */
  TRY(refresh(storage, hold, reads ? hold->side : STATE_BOTH | STATE_ZERO,
              hold->side == MIRRORED_HOST));
  if (hold->side == MIRRORED_HOST) {
    wait_for_host(storage);
  } else {
    TRY(block_follow_copies(storage_block(storage, MIRRORED_DEVICE)));
  }
  if (reads) TRY(check_not_lost(storage, hold->range));
  if (storage->history && reads) history_note_read(storage, hold);
  return hold_writes(hold) ? coherence_reserve(storage, hold->range) : MIRRORED_OK;
}

MirroredStatus coherence_prefetch(Storage *storage, const Hold *hold) {
  if (availability_sides(&storage->availability, hold->range) & hold->side) return MIRRORED_OK;
  TRY(guard_check(storage, hold));
  TRY(coherence_allocate(storage, hold->side));
  return refresh(storage, hold, hold->side | STATE_ZERO, false);
}

MirroredStatus coherence_deliver(Storage *storage, MirroredSide side, Range range) {
  if (side == MIRRORED_HOST) wait_for_host(storage);
  TRY(refresh(storage, &(Hold){.range = range, .side = side}, side, false));
  if (side == MIRRORED_HOST) {
    wait_for_host(storage);
  } else {
    TRY(block_follow_copies(storage_block(storage, MIRRORED_DEVICE)));
  }
  return check_not_lost(storage, range);
}

/* In this order, since another eviction may come during the wait. */
MirroredStatus coherence_take_over(Storage *storage, const Hold *hold) {
  TRY(coherence_reserve(storage, hold->range));
  coherence_commit(storage, hold);
  wait_for_host(storage);
  return coherence_reserve(storage, hold->range);
}
