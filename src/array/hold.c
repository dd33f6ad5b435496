#include "array/hold.h"

#include <stdlib.h>
#include <string.h>

static _Thread_local const Enclosure *innermost;

const Enclosure *enclosure_current(void) {
  return innermost;
}

void enclosure_set(const Enclosure *enclosure) {
  innermost = enclosure;
}

static bool is_inside(const void *operation) {
  const Enclosure *enclosure = innermost;
  while (enclosure && enclosure != operation) enclosure = enclosure->outer;
  return enclosure != NULL;
}

static MirroredStatus check_permitted(Storage *storage, const Hold *hold) {
  if (storage->permits == PERMITS_LEASED) return lease_admit(storage, hold);
  if (storage->permits == PERMITS_NOTHING)
    return FAIL_ARGUMENT("it was part of a block, whose function has returned");
  if (hold_writes(hold) || (hold->evicts & MIRRORED_HOST))
    return FAIL_ARGUMENT("it is part of a block, and is only to be read");
  return MIRRORED_OK;
}

/* other is a standing hold of a pass that this thread works for. */
static MirroredStatus check_within(const Hold *hold, const Hold *other) {
  if (other->standing == STANDING_WINDOW)
    return FAIL(MIRRORED_ERROR_BUSY, "bytes %zu to %zu are in a block; use the block's own array",
                other->range.begin, other->range.end);
  if (hold_writes(other) || !hold_writes(hold)) return MIRRORED_OK;
  return FAIL_ARGUMENT("it is part of a block, and is only to be read");
}

static bool conflict(const Hold *a, const Hold *b) {
  if (!ranges_overlap(a->range, b->range)) return false;
  if (a->operation && a->operation == b->operation) return false;
  return hold_writes(a) || hold_writes(b) || (a->evicts & b->side) || (b->evicts & a->side);
}

static MirroredStatus grow(Storage *storage) {
  size_t capacity = 2 * size_max(storage->hold_capacity, FIRST_HOLDS);
  Hold *holds = malloc(capacity * sizeof *holds);
  if (!holds) return FAIL_HOST_MEMORY("another pointer");
  memcpy(holds, storage->holds, storage->hold_count * sizeof *holds);
  if (storage->holds != storage->first_holds) free(storage->holds);
  storage->holds = holds;
  storage->hold_capacity = capacity;
  return MIRRORED_OK;
}

MirroredStatus hold_try(Storage *storage, Hold *hold, bool *retry) {
  *retry = false;
  if (storage->permits != PERMITS_ALL) TRY(check_permitted(storage, hold));
  for (size_t i = 0; i < storage->hold_count; i++) {
    const Hold *other = &storage->holds[i];
    if (!conflict(hold, other)) continue;
    if (!other->operation)
      return FAIL(MIRRORED_ERROR_BUSY,
                  "a %s pointer for %s is still held on bytes %zu to %zu; release it first",
                  side_name(other->side), access_name(other->access), other->range.begin,
                  other->range.end);
    if (other->standing != STANDING_NONE && is_inside(other->operation)) {
      TRY(check_within(hold, other));
    } else {
      *retry = true;
    }
  }
  if (*retry) return MIRRORED_OK;
  if (storage->hold_count == storage->hold_capacity) TRY(grow(storage));
  hold->thread = pthread_self();
  hold_add(storage, hold);
  return MIRRORED_OK;
}

MirroredStatus hold_wait(Storage *storage, Hold *hold) {
  for (unsigned attempts = 0;;) {
    bool retry = false;
    TRY(hold_try(storage, hold, &retry));
    if (!retry) return MIRRORED_OK;
    lock_give(&storage->lock);
    back_off(&attempts);
    lock_take(&storage->lock);
  }
}
