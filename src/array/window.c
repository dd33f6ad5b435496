#include "array/window.h"

#include "array/coherence.h"
#include "array/history.h"
#include "array/residents.h"

/* Known zeros stay known, so that they are filled in and not copied. */
static MirroredStatus inherit_zeros(Storage *storage, const Storage *source, Range range) {
  Availability *availability = &storage->availability;
  availability->first = MIRRORED_HOST;
  for (Range rest = range; !range_is_empty(rest);) {
    Run run = availability_run(&source->availability, rest);
    rest.begin = run.range.end;
    if (!(run.state & STATE_ZERO)) continue;
    if (!availability_reserve(availability, 1))
      return FAIL_HOST_MEMORY("the availability of a range");
    availability_set(availability,
                     (Range){run.range.begin - range.begin, run.range.end - range.begin},
                     STATE_ZERO | MIRRORED_HOST);
  }
  return MIRRORED_OK;
}

static MirroredStatus make_storage(Window *window, MirroredContext *context) {
  const Hold *hold = &window->hold;
  TRY(storage_create(context, range_size(hold->range), &window->storage));
  Storage *storage = window->storage;
  if (storage->history) history_stand_for(storage, (Span){window->source, hold->range});
  storage->one_buffer &= context_device(context)->properties.shares_any_memory;
  storage->is_internal = window->source->is_internal;
  if (window->source->name) TRY(name_assign(&storage->name, window->source->name));
  if (storage->one_buffer) storage->availability.first = STATE_BOTH;
  if (storage->one_buffer || hold->access == MIRRORED_WRITE) return MIRRORED_OK;
  return inherit_zeros(storage, window->source, hold->range);
}

/* Under the source's lock. No other thread can reach the window's storage but to evict it. */
static MirroredStatus attach(Window *window, MirroredContext *context, Storage *earlier) {
  const Hold *hold = &window->hold;
  TRY(coherence_prepare(window->source, hold));
  if (earlier) storage_retain(window->storage = earlier);
  if (!earlier) TRY(make_storage(window, context));
  Storage *storage = window->storage;
  char *first = block_address(storage_block(window->source, MIRRORED_HOST)) + hold->range.begin;
  Block *block = NULL;
  TRY(block_adopt(context_device(context), storage->one_buffer ? FOREIGN_SHARED : FOREIGN_HOST,
                  (Foreign){.memory = first}, 0, storage->bytes, &block));
  lock_take(&storage->lock);
  storage_swap_block(storage, MIRRORED_HOST, block);
  storage->borrowed = storage_sides(storage, MIRRORED_HOST);
  storage->permits = hold_writes(hold) ? PERMITS_ALL : PERMITS_READING;
  lock_give(&storage->lock);
  return MIRRORED_OK;
}

MirroredStatus window_open(Window *window, Span span, MirroredAccess access,
                           MirroredContext *context, Storage *earlier) {
  Storage *source = span.storage;
  *window = (Window){.source = source,
                     .hold = {.range = span.range,
                              .side = MIRRORED_HOST,
                              .access = access,
                              .standing = STANDING_WINDOW,
                              .operation = enclosure_current()}};
  lock_take(&source->lock);
  MirroredStatus status = hold_wait(source, &window->hold);
  if (status == MIRRORED_OK) {
    status = attach(window, context, earlier);
    if (status != MIRRORED_OK) hold_remove(source, hold_find(source, window->hold.ticket));
  }
  lock_give(&source->lock);
  if (status == MIRRORED_OK) return MIRRORED_OK;
  storage_release(window->storage);
  *window = (Window){0};
  return status;
}

MirroredStatus window_claim(const Window *window) {
  Storage *source = window->source;
  if (!source || window->hold.access != MIRRORED_WRITE) return MIRRORED_OK;
  lock_take(&source->lock);
  MirroredStatus status = coherence_take_over(source, &window->hold);
  lock_give(&source->lock);
  return status;
}

/* Under its lock. A pointer that is still held keeps both blocks, which then serve nothing else. */
static MirroredStatus detach(Storage *storage, bool was_written, bool is_kept) {
  storage->permits = PERMITS_NOTHING;
  if (storage->hold_count) {
    block_wait(storage_block(storage, MIRRORED_HOST));
    storage->pins++; /* an eviction would write to the source */
    return FAIL(MIRRORED_ERROR_BUSY, "a pointer to a block of it is still held");
  }
  Hold home = {.range = storage_range(storage), .side = MIRRORED_HOST, .access = MIRRORED_READ};
  storage->is_internal |= was_written; /* that must get home, even if a ban has begun since */
  MirroredStatus status = was_written ? coherence_prepare(storage, &home) : MIRRORED_OK;
  block_destroy(storage_swap_block(storage, MIRRORED_HOST, NULL));
  if (!is_kept) residents_dismiss(storage);
  return status;
}

MirroredStatus window_close(Window *window, bool is_kept) {
  Storage *storage = window->storage;
  Storage *source = window->source;
  if (!storage) return MIRRORED_OK;
  lock_take(&storage->lock);
  bool was_written = storage_version(storage) != 0;
  MirroredStatus status = detach(storage, was_written, is_kept);
  storage->references--;
  storage_unlock(storage);

  lock_take(&source->lock);
  if (was_written) coherence_commit(source, &window->hold);
  hold_remove(source, hold_find(source, window->hold.ticket));
  lock_give(&source->lock);
  *window = (Window){0};
  return status;
}
