/* Pointers: holds that the application ends. */
#include "array/array.h"
#include "array/coherence.h"
#include "base/trace.h"

/* What MirroredPointer.internal holds. */
enum { INTERNAL_STORAGE, INTERNAL_TICKET };

static inline void describe(const MirroredArray *array, const Hold *hold, MirroredAccess access,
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

/* Unlocks the storage. */
__attribute__((noinline)) static MirroredStatus acquire_in_full(const MirroredArray *array,
                                                                MirroredSide side,
                                                                MirroredAccess access,
                                                                MirroredPointer *pointer) {
  Storage *storage = array->span.storage;
  Hold hold = {.range = array->span.range, .side = side, .access = hold_access(access)};
  MirroredStatus status = TRACED(OPERATION, pointer_title(&hold), NULL, take_hold(storage, &hold));
  if (status == MIRRORED_OK) {
    describe(array, &hold, access, pointer);
  } else {
    *pointer = (MirroredPointer){0};
  }
  lock_give(&storage->lock);
  return array_status(array, status);
}

static inline MirroredStatus check_request(const MirroredArray *array, MirroredSide *side,
                                           MirroredAccess access) {
  if (!array) return FAIL_ARGUMENT("mirrored_array_acquire: array is NULL");
  if (!access_is_valid(access))
    return array_status(array, FAIL_ARGUMENT("%d is not a MirroredAccess", (int)access));
  return array_status(array, context_resolve_side(array_context(array), side));
}

MirroredStatus mirrored_array_acquire(MirroredArray *array, MirroredSide side,
                                      MirroredAccess access, MirroredPointer *pointer) {
  REQUIRE(pointer);
  MirroredStatus status = check_request(array, &side, access);
  if (status != MIRRORED_OK) {
    *pointer = (MirroredPointer){0};
    return status;
  }
  Storage *storage = array->span.storage;
  bool writes = access != MIRRORED_READ;
  lock_take(&storage->lock);
  bool is_host_memory =
      side == MIRRORED_HOST ||
      (storage->one_buffer && !executor_is_asynchronous(context_executor(storage->context, side)));
  if (!is_host_memory || storage->hold_count || !coherence_host_is_ready(storage, writes))
    return acquire_in_full(array, side, access, pointer);

  Hold hold = {.range = array->span.range, .side = side, .access = hold_access(access)};
  hold_add(storage, &hold);
  if (writes) storage_note_write(storage, &hold);
  describe(array, &hold, access, pointer);
  lock_give(&storage->lock);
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

MirroredStatus mirrored_pointer_release(MirroredPointer *pointer) {
  REQUIRE(pointer);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the struct's layout is fixed
  Storage *storage = (Storage *)(uintptr_t)pointer->internal[INTERNAL_STORAGE];
  if (!storage) return FAIL_ARGUMENT("the pointer was already released, or never acquired");
  lock_take(&storage->lock);
  Hold *hold = hold_find(storage, pointer->internal[INTERNAL_TICKET]);
  if (!hold) return refuse_copy(storage, pointer->internal[INTERNAL_TICKET]);
  if (hold->side == MIRRORED_DEVICE) note_queued_work(storage, hold);
  if (hold_writes(hold)) storage_note_write(storage, hold);
  hold_remove(storage, hold);
  *pointer = (MirroredPointer){0};
  storage_unlock(storage);
  return MIRRORED_OK;
}
