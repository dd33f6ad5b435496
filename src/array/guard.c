#include "array/guard.h"

#include <stdlib.h>
#include <string.h>

#include "array/array.h"
#include "array/hold.h"
#include "array/lease.h"
#include "base/pages.h"

enum { POISON = 0xFF };

/* A larger block does not start poisoned, so that pages which are never used take no memory. */
enum { MOST_POISONED_BYTES = 1 << 30 };

static const MirroredSide both_sides[] = {MIRRORED_HOST, MIRRORED_DEVICE};

/* The bytes of the pages that range touches, except a last one that the storage does not fill. */
static Range pages_of(const Storage *storage, Range range) {
  size_t page = page_size();
  if (range_is_empty(range)) return (Range){0};
  return (Range){range.begin / page * page,
                 size_min(round_up(range.end, page), storage->bytes / page * page)};
}

static void protect(const Storage *storage, MirroredSide side, Range pages, PageAccess access) {
  const Block *block = storage_block(storage, side);
  if (block && block->memory.kind != MEMORY_NONE && !range_is_empty(pages))
    block->device->backend->protect(block_address(block) + pages.begin, range_size(pages), access);
}

/* All of the block, which may be longer than the storage. */
static void protect_block(const Storage *storage, MirroredSide side, PageAccess access) {
  protect(storage, side, (Range){0, storage_block(storage, side)->memory.bytes}, access);
}

/* Goes straight to each page's final access, since other threads may be using it. */
static void protect_as_held(const Storage *storage, MirroredSide side, Range range) {
  for (Range pages = pages_of(storage, range); !range_is_empty(pages);) {
    Range alike = pages;
    bool stays_open =
        (side == MIRRORED_HOST && storage->keeps_host_open) || lease_has_home(storage, side);
    PageAccess access = stays_open ? PAGES_WRITABLE : PAGES_CLOSED;
    for (size_t i = 0; i < storage->hold_count; i++) {
      const Hold *hold = &storage->holds[i];
      Range held = pages_of(storage, hold->range);
      if (hold->side != side || !ranges_overlap(held, pages)) continue;
      bool covers = held.begin <= alike.begin;
      alike.end = size_min(alike.end, covers ? held.end : held.begin);
      if (covers && access != PAGES_WRITABLE)
        access = hold->access == MIRRORED_READ ? PAGES_READABLE : PAGES_WRITABLE;
    }
    protect(storage, side, alike, access);
    pages.begin = alike.end;
  }
}

static void update_shadow(const Storage *storage, MirroredSide side, Range range) {
  char *shadow = storage->shadows[side_index(side)];
  if (shadow)
    memcpy(shadow + range.begin, block_address(storage_block(storage, side)) + range.begin,
           range_size(range));
}

void guard_start(Storage *storage, MirroredSide side) {
  const Block *block = storage_block(storage, side);
  protect_block(storage, side, PAGES_WRITABLE);
  if (block->pool && storage->bytes <= MOST_POISONED_BYTES)
    memset(block_address(block), POISON, storage->bytes);
  protect_as_held(storage, side, storage_range(storage));
}

void guard_stop(Storage *storage, MirroredSide side) {
  protect_block(storage, side, PAGES_CLOSED);
  guard_unwatch(storage, side);
}

void guard_unwatch(Storage *storage, MirroredSide side) {
  free(storage->shadows[side_index(side)]);
  storage->shadows[side_index(side)] = NULL;
}

MirroredStatus guard_watch(Storage *storage, MirroredSide side) {
  if (!storage->bytes) return MIRRORED_OK;
  storage->shadows[side_index(side)] = malloc(storage->bytes);
  if (!storage->shadows[side_index(side)]) return FAIL_HOST_MEMORY("a copy to check an array by");
  update_shadow(storage, side, storage_range(storage));
  return MIRRORED_OK;
}

static MirroredStatus check_watched(Storage *storage, Range range) {
  for (size_t i = 0; i < COUNT_OF(both_sides); i++) {
    const char *shadow = storage->shadows[i];
    if (!shadow) continue;
    const char *bytes = block_address(storage->blocks[i]);
    if (memcmp(shadow + range.begin, bytes + range.begin, range_size(range)) == 0) continue;
    size_t at = range.begin;
    while (at + 1 < range.end && shadow[at] == bytes[at]) at++;
    update_shadow(storage, both_sides[i], range);
    return FAIL_ARGUMENT("byte %zu of its borrowed %s memory was changed without a pointer; "
                         "acquire one for WRITE or READ_WRITE",
                         at, side_name(both_sides[i]));
  }
  return MIRRORED_OK;
}

/* Only an eviction can meet a window that writes, whose changes are not the application's. */
MirroredStatus guard_check(Storage *storage, const Hold *hold) {
  if (!storage->is_guarded) return MIRRORED_OK;
  for (size_t i = 0; i < storage->hold_count; i++) {
    const Hold *other = &storage->holds[i];
    if (other->standing == STANDING_WINDOW && other->ticket != hold->ticket && hold_writes(other) &&
        ranges_overlap(other->range, hold->range))
      return MIRRORED_OK;
  }
  return check_watched(storage, hold->range);
}

void guard_open(Storage *storage, Range range) {
  for (size_t i = 0; i < COUNT_OF(both_sides); i++)
    protect(storage, both_sides[i], pages_of(storage, range), PAGES_WRITABLE);
}

void guard_close(Storage *storage, Range range) {
  for (size_t i = 0; i < COUNT_OF(both_sides); i++) {
    update_shadow(storage, both_sides[i], range);
    protect_as_held(storage, both_sides[i], range);
  }
}

void guard_poison(Storage *storage, Range range, State sides) {
  guard_open(storage, range);
  for (size_t i = 0; i < COUNT_OF(both_sides); i++)
    if ((sides & both_sides[i]) && storage->blocks[i])
      memset(block_address(storage->blocks[i]) + range.begin, POISON, range_size(range));
  guard_close(storage, range);
}

void guard_unhold(Storage *storage, Hold *hold) {
  Range range = hold->range;
  hold->range = (Range){0};
  if (hold->access != MIRRORED_READ) update_shadow(storage, hold->side, range);
  protect_as_held(storage, hold->side, range);
}

void mirrored_private_keep_host_open(const MirroredArray *array) {
  Storage *storage = array->span.storage;
  if (!storage->is_guarded) return;
  lock_take(&storage->lock);
  storage->keeps_host_open = true;
  lock_give(&storage->lock);
}
