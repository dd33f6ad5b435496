#include "array/lease.h"

#include <stdlib.h>

#include <mirrored/dlpack.h>

#include "array/array.h"
#include "array/coherence.h"
#include "base/trace.h"

static Executor *device_executor(const Storage *storage) {
  return context_executor(storage->context, MIRRORED_DEVICE);
}

/* Whatever uses the home from now on, a copy included, comes after the other library's work. */
static MirroredStatus follow_other_library(Storage *storage) {
  const Lease *lease = storage->lease;
  if (lease->home != MIRRORED_DEVICE || !storage->bytes) return MIRRORED_OK;
  Executor *executor = device_executor(storage);
  TRY(executor_order(executor, lease->queue, ORDER_AFTER));
  return block_stamp_now(storage_block(storage, MIRRORED_DEVICE), executor);
}

static MirroredStatus bring_home(Storage *storage, Range range) {
  const Lease *lease = storage->lease;
  if (range_is_empty(range)) return MIRRORED_OK;
  TRY(coherence_deliver(storage, lease->home, range));
  if (!lease->is_shared) return MIRRORED_OK;
  return executor_order(device_executor(storage), lease->queue, ORDER_BEFORE);
}

/* ---- Beginning ---- */

static MirroredStatus install(Storage *storage, const Lease *terms) {
  Lease *lease = malloc(sizeof *lease);
  if (!lease) return FAIL_HOST_MEMORY("an array");
  *lease = *terms;
  storage->lease = lease;
  storage->permits = PERMITS_LEASED;
  return MIRRORED_OK;
}

MirroredStatus lease_begin(Storage *storage, const Lease *terms) {
  TRY(install(storage, terms));
  if (terms->is_shared) guard_unwatch(storage, terms->home);
  return MIRRORED_OK;
}

MirroredStatus lease_forbid_sharing(Storage *storage, const char *label) {
  lock_take(&storage->lock);
  const Lease *lease = storage->lease;
  const bool is_shared = lease && lease->is_shared;
  storage->has_indices |= !is_shared;
  lock_give(&storage->lock);
  if (!is_shared) return MIRRORED_OK;
  return FAIL_ARGUMENT("array \"%s\" is shared with another library, which could change its "
                       "indices unchecked; use a copy, or import it exclusively",
                       label);
}

static MirroredStatus check_exposable(const Storage *storage) {
  const Lease *lease = storage->lease;
  if (storage->has_indices)
    return FAIL_ARGUMENT("it has held a map's or a matrix's indices, which another library could "
                         "change unchecked; use a copy, or export it as a tensor");
  if (lease && lease->home == MIRRORED_HOST && !storage->one_buffer)
    return FAIL_ARGUMENT("its memory is a tensor's on the host, so its device side cannot be "
                         "shared as well; use a copy");
  if (!lease && storage->permits != PERMITS_ALL) return FAIL_ARGUMENT("it is part of a block");
  if (!lease && storage->borrowed)
    return FAIL_ARGUMENT("it borrows the application's memory, so it cannot be shared; use a copy");
  return MIRRORED_OK;
}

static MirroredStatus expose_held(Storage *storage, void *stream) {
  TRY(check_exposable(storage));
  Lease *lease = storage->lease;
  if (lease && lease->is_shared) return MIRRORED_OK;
  TRY(executor_order(device_executor(storage), stream, ORDER_BEFORE));
  if (!lease)
    return install(storage, &(Lease){.home = MIRRORED_DEVICE, .is_shared = true, .queue = stream});
  lease->is_shared = true;
  lease->queue = stream;
  guard_unwatch(storage, lease->home);
  return MIRRORED_OK;
}

static MirroredStatus expose(Storage *storage, void *stream) {
  Hold hold = {.range = storage_range(storage),
               .side = MIRRORED_DEVICE,
               .access = MIRRORED_READ,
               .operation = &hold};
  lock_take(&storage->lock);
  MirroredStatus status = check_exposable(storage);
  if (status == MIRRORED_OK) status = coherence_hold(storage, &hold, coherence_prepare);
  if (status == MIRRORED_OK) {
    status = expose_held(storage, stream);
    hold_remove(storage, hold_find(storage, hold.ticket));
  }
  lock_give(&storage->lock);
  return status;
}

MirroredStatus mirrored_array_share_device(MirroredArray *array, void *stream) {
  REQUIRE(array);
  return array_status(array,
                      TRACED(OPERATION, __func__, NULL, expose(array->span.storage, stream)));
}

/* ---- Holds ---- */

bool mirrored_array_is_read_only(const MirroredArray *array) {
  const Lease *lease = array ? array->span.storage->lease : NULL;
  return lease && lease->is_read_only;
}

MirroredStatus lease_admit(Storage *storage, const Hold *hold) {
  const Lease *lease = storage->lease;
  if (lease->is_read_only && hold_writes(hold))
    return FAIL_ARGUMENT("it is read-only, as the tensor that it came from is; write to a copy");
  if ((hold->evicts & lease->home) && (lease->is_read_only || lease->is_shared))
    return FAIL_ARGUMENT("its %s side is shared with another library, and cannot be dropped",
                         side_name(lease->home));
  return lease->is_shared ? follow_other_library(storage) : MIRRORED_OK;
}

/* The start of range that the other holds away from home treat alike. */
static Range next_part(const Storage *storage, uint64_t ticket, Range range, bool *is_held) {
  *is_held = false;
  for (size_t i = 0; i < storage->hold_count && !storage->one_buffer; i++) {
    const Hold *other = &storage->holds[i];
    if (other->ticket == ticket || other->side == storage->lease->home ||
        !ranges_overlap(other->range, range))
      continue;
    bool covers = other->range.begin <= range.begin;
    range.end = size_min(range.end, covers ? other->range.end : other->range.begin);
    *is_held |= covers;
  }
  return range;
}

/* A failure leaves the values where they are, for the next hold or the end to bring home. */
Hold *lease_settle(Storage *storage, Hold *hold) {
  if (!storage->lease->is_shared) return hold;
  const uint64_t ticket = ++storage->tickets; /* so that a copy of a pointer no longer finds it */
  hold->ticket = ticket;
  /* Replicas that a pass has left on other devices go by the version. */
  if (hold->standing == STANDING_RESERVATION) storage->version++;
  Range rest = hold->range;
  if (bring_home(storage, rest) != MIRRORED_OK) return hold_find(storage, ticket);
  while (!range_is_empty(rest)) {
    bool is_held = false;
    Range part = next_part(storage, ticket, rest, &is_held);
    if (!is_held) coherence_keep_only(storage, storage->lease->home, part);
    rest.begin = part.end;
  }
  return hold_find(storage, ticket);
}

/* ---- Ending ---- */

static bool is_awaited(const Lease *lease) {
  return lease->give_back && !lease->is_abandoned && !lease->is_read_only;
}

/* A lost device never recovers, so a loss is reported once, and the next attempt lets go. */
MirroredStatus lease_prepare_end(Storage *storage) {
  MirroredStatus status = MIRRORED_OK;
  lock_take(&storage->lock);
  if (storage->references == 1 && !storage->hold_count && is_awaited(storage->lease))
    status = bring_home(storage, storage_range(storage));
  if (status == MIRRORED_ERROR_DEVICE && storage->has_reported_loss) status = MIRRORED_OK;
  if (status == MIRRORED_ERROR_DEVICE) {
    storage->has_reported_loss = true;
    error_prefix("the tensor's memory is out of date; to let it go, destroy this array again");
  }
  lock_give(&storage->lock);
  return status;
}

void lease_end(Storage *storage) {
  const Lease *lease = storage->lease;
  lock_take(&storage->lock);
  if (is_awaited(lease)) (void)bring_home(storage, storage_range(storage));
  /* The pool hands the block on at once, behind the work that it is stamped with. */
  if (!lease->give_back && follow_other_library(storage) != MIRRORED_OK)
    (void)mirrored_context_synchronize(storage->context);
  lock_give(&storage->lock);
}

void lease_free(Lease *lease) {
  if (lease && lease->give_back) lease->give_back(lease->owner);
  free(lease);
}
