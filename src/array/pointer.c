/* Pointers: holds that the application ends. */
#include "array/array.h"
#include "array/coherence.h"
#include "base/trace.h"

/* What MirroredPointer.internal holds. */
enum { INTERNAL_STORAGE, INTERNAL_TICKET };

static void describe(const MirroredArray *array, const Hold *hold, MirroredAccess access,
                     MirroredPointer *pointer) {
  Storage *storage = array->span.storage;
  *pointer = (MirroredPointer){
      .count = array->count,
      .side = (int32_t)hold->side,
      .access = (int32_t)access,
      .internal = {[INTERNAL_STORAGE] = (uintptr_t)storage, [INTERNAL_TICKET] = hold->ticket}};
  if (range_is_empty(hold->range)) return;
  const Block *block = storage_block(storage, hold->side);
  pointer->buffer = block_buffer(block, hold->side);
  pointer->offset = block->offset + hold->range.begin;
  if (hold->side == MIRRORED_DEVICE && !block->device->properties.buffers_are_addresses) return;
  char *first = (char *)pointer->buffer + pointer->offset;
  pointer->read = first;
  if (hold_writes(hold)) pointer->write = first;
}

static const char *pointer_title(const Hold *hold) {
  static const char *const titles[2][3] = {
      {"a host pointer (READ)", "a host pointer (WRITE)", "a host pointer (READ_WRITE)"},
      {"a device pointer (READ)", "a device pointer (WRITE)", "a device pointer (READ_WRITE)"}};
  return titles[side_index(hold->side)][hold_writes(hold) + (hold->access == MIRRORED_READ_WRITE)];
}

static MirroredStatus take_hold(Storage *storage, Hold *hold) {
  TRY(coherence_hold(storage, hold, coherence_prepare));
  if (hold_writes(hold)) coherence_commit(storage, hold);
  return MIRRORED_OK;
}

static MirroredStatus check_request(const MirroredArray *array, MirroredSide *side,
                                    MirroredAccess access) {
  if (!array) return FAIL_ARGUMENT("mirrored_array_acquire: array is NULL");
  if (!access_is_valid(access))
    return array_status(array, FAIL_ARGUMENT("%d is not a MirroredAccess", (int)access));
  return array_status(array, context_resolve_side(array_context(array), side));
}

__attribute__((noinline)) static MirroredStatus acquire_in_full(const MirroredArray *array,
                                                                MirroredSide side,
                                                                MirroredAccess access,
                                                                MirroredPointer *pointer) {
  if (!pointer) return FAIL_ARGUMENT("mirrored_array_acquire: pointer is NULL");
  *pointer = (MirroredPointer){0};
  TRY(check_request(array, &side, access));
  Storage *storage = array->span.storage;
  Hold hold = {.range = array->span.range, .side = side, .access = hold_access(access)};
  lock_take(&storage->lock);
  MirroredStatus status = TRACED(OPERATION, pointer_title(&hold), NULL, take_hold(storage, &hold));
  if (status == MIRRORED_OK) describe(array, &hold, access, pointer);
  lock_give(&storage->lock);
  return array_status(array, status);
}

/* ---- The usual case: host memory that is current, and that nothing else is using ---- */

/* What that case leaves in the storage's lock, so that the next need check nothing. With both, all
 * of the host's side can be read as it is, and the first hold is a read pointer's: the only hold
 * with NOTE_READING, and one that has ended with NOTE_READABLE. */
enum { NOTE_READABLE = LOCK_FIRST_NOTE, NOTE_READING };

/* The host's side, and a device's that is the same memory and has no queue. */
static inline bool is_host_memory(const Storage *storage, MirroredSide side) {
  return side == MIRRORED_HOST ||
         (side == MIRRORED_DEVICE && storage->one_buffer &&
          !executor_is_asynchronous(context_executor(storage->context, side)));
}

/* The first hold is a pointer's with that access. This gives it the rest. */
static inline void hold_alone(const MirroredArray *array, MirroredSide side, MirroredAccess access,
                              MirroredPointer *pointer) {
  Storage *storage = array->span.storage;
  const Block *block = storage_block(storage, MIRRORED_HOST);
  const size_t offset = block->offset + array->span.range.begin;
  const uint64_t ticket = ++storage->tickets;
  Hold *hold = storage->holds;
  hold->range = array->span.range;
  hold->side = side;
  hold->ticket = ticket;
  storage->hold_count = 1;
  char *first = block->memory.address + offset;
  *pointer = (MirroredPointer){
      .read = first,
      .write = access == MIRRORED_READ ? NULL : first,
      .buffer = block->memory.address,
      .offset = offset,
      .count = array->count,
      .side = (int32_t)side,
      .access = (int32_t)access,
      .internal = {[INTERNAL_STORAGE] = (uintptr_t)storage, [INTERNAL_TICKET] = ticket}};
}

/* Unlocks the storage. */
__attribute__((noinline)) static MirroredStatus acquire_with_no_note(const MirroredArray *array,
                                                                     MirroredSide side,
                                                                     MirroredAccess access,
                                                                     MirroredPointer *pointer) {
  Storage *storage = array->span.storage;
  const bool writes = access != MIRRORED_READ;
  if (storage->hold_count || !access_is_valid(access) || range_is_empty(array->span.range) ||
      !is_host_memory(storage, side) || !coherence_host_is_ready(storage, writes)) {
    lock_give(&storage->lock);
    return acquire_in_full(array, side, access, pointer);
  }
  storage->holds[0] = (Hold){.access = hold_access(access)};
  hold_alone(array, side, access, pointer);
  if (writes) storage_note_write(storage, storage->holds);
  lock_give_with_note(&storage->lock, writes ? LOCK_FREE : NOTE_READING);
  return MIRRORED_OK;
}

/* This and the release make no call that returns to them, and so save no registers. */
MirroredStatus mirrored_array_acquire(MirroredArray *array, MirroredSide side,
                                      MirroredAccess access, MirroredPointer *pointer) {
  if (UNLIKELY(!array) || UNLIKELY(!pointer)) return acquire_in_full(array, side, access, pointer);
  Storage *storage = array->span.storage;
  if (side == MIRRORED_ACTIVE) side = context_active_side(storage->context);
  const unsigned char note = lock_try_for_note(&storage->lock);
  if (UNLIKELY(note == LOCK_TAKEN)) return acquire_in_full(array, side, access, pointer);
  if (UNLIKELY(note != NOTE_READABLE || access != MIRRORED_READ ||
               range_is_empty(array->span.range) || !is_host_memory(storage, side)))
    return acquire_with_no_note(array, side, access, pointer);
  hold_alone(array, side, MIRRORED_READ, pointer);
  lock_give_with_note(&storage->lock, NOTE_READING);
  return MIRRORED_OK;
}

MirroredStatus span_acquire(Span span, MirroredSide side, MirroredAccess access,
                            MirroredPointer *pointer) {
  return mirrored_array_acquire(&(MirroredArray){.span = span}, side, access, pointer);
}

/* The application's work through a device pointer is somewhere on the queue before now. Waiting for
 * it is the way out if the driver gives no fence, so that a pointer can always be released. */
static void note_queued_work(Storage *storage, const Hold *hold) {
  Executor *executor = context_executor(storage->context, MIRRORED_DEVICE);
  if (!executor_is_asynchronous(executor) || range_is_empty(hold->range)) return;
  Stamp stamp = {0};
  if (executor_mark(executor, &stamp) == MIRRORED_OK) {
    coherence_stamp(storage, hold, stamp);
    stamp_clear(executor, &stamp);
  } else if (mirrored_context_synchronize(storage->context) != MIRRORED_OK && hold_writes(hold)) {
    storage->lost = ranges_hull(storage->lost, hold->range);
  }
}

/* Unlocks the storage, which may be dead, or by now another array's. */
static MirroredStatus refuse_copy(Storage *storage, uint64_t ticket) {
  error_set("the pointer was already released, through a copy");
  if (ticket >= storage->first_ticket && (storage->references || storage->hold_count))
    error_prefix("array \"%s\"", name_label(storage->name));
  lock_give(&storage->lock);
  return MIRRORED_ERROR_ARGUMENT;
}

static inline Storage *storage_of(const MirroredPointer *pointer) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the struct's layout is fixed
  return (Storage *)(uintptr_t)pointer->internal[INTERNAL_STORAGE];
}

/* note is what an attempt at the lock gave. */
__attribute__((noinline)) static MirroredStatus release_in_full(MirroredPointer *pointer,
                                                                unsigned char note) {
  if (!pointer) return FAIL_ARGUMENT("mirrored_pointer_release: pointer is NULL");
  Storage *storage = storage_of(pointer);
  if (!storage) return FAIL_ARGUMENT("the pointer was already released, or never acquired");
  if (note == LOCK_TAKEN) lock_contended(&storage->lock);
  Hold *hold = hold_find(storage, pointer->internal[INTERNAL_TICKET]);
  if (!hold) return refuse_copy(storage, pointer->internal[INTERNAL_TICKET]);
  if (hold->side == MIRRORED_DEVICE) note_queued_work(storage, hold);
  if (hold_writes(hold)) storage_note_write(storage, hold);
  hold_remove(storage, hold);
  *pointer = (MirroredPointer){0};
  storage_unlock(storage);
  return MIRRORED_OK;
}

/* With the note, the storage has references: dropping one takes the lock. */
MirroredStatus mirrored_pointer_release(MirroredPointer *pointer) {
  if (UNLIKELY(!pointer) || UNLIKELY(!storage_of(pointer)))
    return release_in_full(pointer, LOCK_TAKEN);
  Storage *storage = storage_of(pointer);
  const unsigned char note = lock_try_for_note(&storage->lock);
  if (UNLIKELY(note != NOTE_READING || storage->tickets != pointer->internal[INTERNAL_TICKET]))
    return release_in_full(pointer, note);
  storage->hold_count = 0;
  lock_give_with_note(&storage->lock, NOTE_READABLE);
  *pointer = (MirroredPointer){0};
  return MIRRORED_OK;
}
