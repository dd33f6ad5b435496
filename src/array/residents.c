#include "array/residents.h"

#include "array/ban.h"
#include "array/coherence.h"
#include "base/trace.h"

/* Whether this thread's last shortage may pass by itself. */
static _Thread_local bool is_contended;

/* ---- The list ---- */

static void link_as_newest(Residents *residents, Storage *storage) {
  storage->older = residents->newest;
  storage->newer = NULL;
  *(residents->newest ? &residents->newest->newer : &residents->oldest) = storage;
  residents->newest = storage;
}

static void unlink_storage(Residents *residents, const Storage *storage) {
  *(storage->older ? &storage->older->newer : &residents->oldest) = storage->newer;
  *(storage->newer ? &storage->newer->older : &residents->newest) = storage->older;
}

static bool is_listed(const Storage *storage) {
  const Block *block = storage_block(storage, MIRRORED_DEVICE);
  return block && block->pool && !storage->one_buffer;
}

void residents_note_use(Storage *storage) {
  if (!is_listed(storage)) return;
  Residents *residents = &storage->context->residents;
  lock_take(&residents->lock);
  unlink_storage(residents, storage);
  link_as_newest(residents, storage);
  lock_give(&residents->lock);
}

void residents_dismiss(Storage *storage) {
  Residents *residents = &storage->context->residents;
  if (!is_listed(storage)) {
    block_release(storage_swap_block(storage, MIRRORED_DEVICE, NULL));
    return;
  }
  lock_take(&residents->lock);
  unlink_storage(residents, storage);
  residents->unsettled += storage->bytes;
  lock_give(&residents->lock);
  block_release(storage_swap_block(storage, MIRRORED_DEVICE, NULL));
  lock_take(&residents->lock);
  residents->unsettled -= storage->bytes;
  residents->changes++;
  lock_give(&residents->lock);
}

/* ---- Who can go ---- */

typedef enum { CLAIM_NONE, CLAIM_PASSING, CLAIM_LASTING } Claim;

/* The host's side of a halo buffer is held while its message travels, and the loop that runs
 * meanwhile was promised the whole budget. */
static bool lets_device_go(const Storage *storage, const Hold *hold) {
  return hold->standing != STANDING_NONE ||
         (storage->is_internal && !hold->operation && hold->side == MIRRORED_HOST);
}

bool storage_is_anchored(const Storage *storage) {
  if (storage->pins || (storage->borrowed & MIRRORED_DEVICE) ||
      lease_has_home(storage, MIRRORED_DEVICE))
    return true;
  for (size_t i = 0; i < storage->hold_count; i++) {
    const Hold *hold = &storage->holds[i];
    if (!lets_device_go(storage, hold) && (!hold->operation || hold_is_own(hold))) return true;
  }
  return false;
}

/* Under the list's lock. With CLAIM_NONE, the storage is left locked. */
static Claim examine(Storage *storage) {
  if (!lock_try(&storage->lock)) return CLAIM_PASSING;
  const bool is_dying = !storage->references && !storage->hold_count;
  Claim claim = is_dying ? CLAIM_PASSING : CLAIM_NONE;
  for (size_t i = 0; i < storage->hold_count; i++)
    if (!lets_device_go(storage, &storage->holds[i])) claim = CLAIM_PASSING;
  if (storage_is_anchored(storage)) claim = CLAIM_LASTING;
  if (claim != CLAIM_NONE) lock_give(&storage->lock);
  return claim;
}

/* Under its lock: what its eviction would copy, if that is forbidden. */
static Shortfall forbidden_bytes(const Storage *storage) {
  if (!ban_covers(storage)) return (Shortfall){0};
  return storage_shortfall(storage, storage_range(storage), MIRRORED_HOST,
                           MIRRORED_HOST | STATE_ZERO);
}

static size_t count_room(MirroredContext *context, size_t enough, bool heeds_ban) {
  Residents *residents = &context->residents;
  Pool *pool = &context->pools[side_index(MIRRORED_DEVICE)];
  if (pool->limit == OPTION_UNSET) return SIZE_MAX;
  lock_take(&residents->lock);
  size_t room = pool->limit - counter_get(&context->counters, MIRRORED_DEVICE_BYTES_USED);
  room += residents->unsettled;
  for (Storage *storage = residents->oldest; storage && room < enough; storage = storage->newer) {
    Claim claim = examine(storage);
    bool stays =
        claim == CLAIM_NONE ? heeds_ban && forbidden_bytes(storage).bytes : claim == CLAIM_LASTING;
    if (claim == CLAIM_NONE) lock_give(&storage->lock);
    if (!stays) room += storage->resident_bytes;
  }
  lock_give(&residents->lock);
  return size_min(room, pool->limit);
}

size_t residents_room(MirroredContext *context, size_t enough) {
  return count_room(context, enough, false);
}

/* Names the oldest that only a ban keeps on the device. With none, it gives `otherwise`. */
static MirroredStatus refuse_eviction(Residents *residents, MirroredStatus otherwise) {
  MirroredStatus status = MIRRORED_OK;
  lock_take(&residents->lock);
  for (Storage *storage = residents->oldest; storage && !status; storage = storage->newer) {
    if (examine(storage) != CLAIM_NONE) continue;
    status = ban_refuse(forbidden_bytes(storage),
                        "raise memory=, or call mirrored_array_drop on what the device can spare");
    if (status != MIRRORED_OK) error_prefix("evicting array \"%s\"", name_label(storage->name));
    lock_give(&storage->lock);
  }
  lock_give(&residents->lock);
  return status == MIRRORED_OK ? otherwise : status;
}

MirroredStatus residents_check_ban(MirroredContext *context, size_t more) {
  if (!context_forbids_copies(context) || count_room(context, more, true) >= more)
    return MIRRORED_OK;
  return refuse_eviction(&context->residents, MIRRORED_OK);
}

MirroredStatus residents_check_room(MirroredContext *context, size_t held, size_t more) {
  size_t room = residents_room(context, more);
  if (room >= more) return residents_check_ban(context, more);
  size_t budget = context->pools[side_index(MIRRORED_DEVICE)].limit;
  size_t anchored = budget - size_min(room + held, budget);
  if (!anchored)
    return FAIL(MIRRORED_ERROR_MEMORY,
                "it needs %zu bytes on the device at once, but the budget is memory=%zu",
                held + more, budget);
  return FAIL(MIRRORED_ERROR_MEMORY,
              "it needs %zu bytes on the device at once, but the budget is memory=%zu, of which "
              "%zu are pinned or held by pointers",
              held + more, budget, anchored);
}

MirroredStatus residents_check_size(const Storage *storage) {
  size_t largest = context_largest_buffer(storage->context);
  if (storage->bytes <= largest) return MIRRORED_OK;
  return FAIL(MIRRORED_ERROR_MEMORY, "%zu bytes are more than the device's largest buffer, %zu",
              storage->bytes, largest);
}

/* ---- Making room ---- */

/* Locked, or NULL. `changes` is the list's count when the memory was refused. */
static Storage *find_victim(Residents *residents, uint64_t changes) {
  lock_take(&residents->lock);
  is_contended = residents->unsettled || residents->changes != changes;
  Storage *storage = residents->oldest;
  for (; storage; storage = storage->newer) {
    Claim claim = examine(storage);
    is_contended |= claim == CLAIM_PASSING;
    if (claim != CLAIM_NONE) continue;
    if (!forbidden_bytes(storage).bytes) break;
    lock_give(&storage->lock);
  }
  lock_give(&residents->lock);
  if (storage) is_contended = false;
  return storage;
}

/* The block goes to the pool with the fences of its work and of these copies, so nothing waits. */
static MirroredStatus evict_and_unlock(Storage *storage) {
  Hold hold = {.range = storage_range(storage), .side = MIRRORED_HOST, .access = MIRRORED_READ};
  MirroredStatus status = coherence_move(storage, &hold);
  if (status == MIRRORED_OK) {
    residents_dismiss(storage);
    counter_add(&storage->context->counters, MIRRORED_EVICTIONS, 1);
  } else {
    error_prefix("evicting array \"%s\"", name_label(storage->name));
  }
  lock_give(&storage->lock);
  return status;
}

static MirroredStatus try_to_admit(Storage *storage, uint64_t *changes) {
  Residents *residents = &storage->context->residents;
  lock_take(&residents->lock);
  residents->unsettled += storage->bytes;
  *changes = residents->changes;
  lock_give(&residents->lock);

  Block *block = NULL;
  MirroredStatus status =
      pool_take(&storage->context->pools[side_index(MIRRORED_DEVICE)], storage->bytes, &block);
  if (status == MIRRORED_OK) storage_swap_block(storage, MIRRORED_DEVICE, block);
  lock_take(&residents->lock);
  residents->unsettled -= storage->bytes;
  if (status == MIRRORED_OK) {
    storage->resident_bytes = block->memory.bytes;
    link_as_newest(residents, storage);
    residents->changes++;
  }
  lock_give(&residents->lock);
  return status;
}

MirroredStatus residents_admit(Storage *storage) {
  MirroredContext *context = storage->context;
  is_contended = false;
  TRY(residents_check_size(storage));
  TRY(residents_check_room(context, 0, storage->bytes));
  for (;;) {
    uint64_t changes = 0;
    MirroredStatus status = try_to_admit(storage, &changes);
    if (status != MIRRORED_ERROR_MEMORY) return status;
    Storage *victim = find_victim(&context->residents, changes);
    if (!victim) return is_contended ? status : refuse_eviction(&context->residents, status);
    TRY(TRACED(EVICTION, "eviction", NULL, evict_and_unlock(victim)));
  }
}

bool residents_should_retry(MirroredStatus status, unsigned *attempts) {
  if (status != MIRRORED_ERROR_MEMORY || !is_contended) return false;
  is_contended = false;
  back_off(attempts);
  return true;
}
