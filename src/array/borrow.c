/* Arrays over the application's memory, and giving that memory back. */
#include <string.h>

#include "array/array.h"
#include "array/ban.h"
#include "array/coherence.h"

/* ---- Adopting ---- */

static MirroredStatus check_alignment(const MirroredArray *array, uintptr_t place,
                                      const char *what) {
  size_t alignment = type_part_size(array->type);
  if (place % alignment == 0) return MIRRORED_OK;
  return FAIL_ARGUMENT("%s is not aligned to the %zu bytes that %s needs", what, alignment,
                       type_info(array->type)->name);
}

/* The block has no deallocate yet, so that a later failure leaves the memory alone. */
static MirroredStatus adopt(Storage *storage, MirroredSide side, ForeignKind kind, void *memory,
                            size_t offset) {
  Block *block = NULL;
  TRY(block_adopt(context_device(storage->context), kind, (Foreign){.memory = memory}, offset,
                  storage->bytes, &block));
  storage_swap_block(storage, side, block);
  return storage->is_guarded ? guard_watch(storage, side) : MIRRORED_OK;
}

static MirroredStatus adopt_host(MirroredArray *array, void *data) {
  Storage *storage = array->span.storage;
  if (!data && storage->bytes) return FAIL_ARGUMENT("data is NULL");
  TRY(check_alignment(array, (uintptr_t)data, "data"));
  storage->one_buffer &= context_device(storage->context)->properties.shares_any_memory;
  storage->availability.first = storage_sides(storage, MIRRORED_HOST);
  return adopt(storage, MIRRORED_HOST, storage->one_buffer ? FOREIGN_SHARED : FOREIGN_HOST, data,
               0);
}

static MirroredStatus adopt_device(MirroredArray *array, void *buffer, size_t offset, void *data,
                                   MirroredAvailability valid) {
  Storage *storage = array->span.storage;
  Executor *executor = context_executor(storage->context, MIRRORED_DEVICE);
  bool is_address = executor_properties(executor)->buffers_are_addresses;
  if (!buffer && storage->bytes) return FAIL_ARGUMENT("buffer is NULL");
  if (offset > PTRDIFF_MAX - storage->bytes) return FAIL_ARGUMENT("offset %zu overflows", offset);
  if (valid < MIRRORED_ON_HOST || valid > MIRRORED_ON_BOTH)
    return FAIL_ARGUMENT("valid is %d, not MIRRORED_ON_HOST, _ON_DEVICE or _ON_BOTH", (int)valid);
  if ((valid & MIRRORED_ON_HOST) && !data && storage->bytes)
    return FAIL_ARGUMENT("the host side is said to be valid, but data is NULL");
  TRY(check_alignment(array, (is_address ? (uintptr_t)buffer : 0) + offset, "the buffer's offset"));

  bool is_same = is_address && (uintptr_t)data == (uintptr_t)buffer + offset;
  if (is_same && data && !storage->one_buffer)
    return FAIL_ARGUMENT("data and buffer are the same memory, but this device's is separate");
  storage->one_buffer &= is_address && (!data || is_same);
  if (data && !is_same) TRY(adopt_host(array, data));
  TRY(adopt(storage, MIRRORED_DEVICE, FOREIGN_DEVICE, buffer, offset));
  storage->availability.first = storage->one_buffer ? STATE_BOTH : valid;

  return block_stamp_now(storage_block(storage, MIRRORED_DEVICE), executor);
}

static MirroredStatus keep_if_adopted(MirroredArray **array, MirroredStatus status,
                                      State borrowed) {
  if (status == MIRRORED_OK) {
    Storage *storage = (*array)->span.storage;
    if (borrowed && storage->bytes) storage->borrowed = storage->one_buffer ? STATE_BOTH : borrowed;
  } else {
    mirrored_array_destroy(*array);
    *array = NULL;
  }
  return status;
}

MirroredStatus mirrored_array_wrap_host(MirroredContext *context, MirroredType type, int ndim,
                                        const size_t *shape, void *data, MirroredArray **array) {
  TRY(mirrored_array_create(context, type, ndim, shape, array));
  return keep_if_adopted(array, adopt_host(*array, data), MIRRORED_HOST);
}

MirroredStatus mirrored_array_take_host(MirroredContext *context, MirroredType type, int ndim,
                                        const size_t *shape, void *data,
                                        MirroredDeallocate deallocate, void *user,
                                        MirroredArray **array) {
  TRY(mirrored_array_create(context, type, ndim, shape, array));
  MirroredStatus status =
      deallocate ? adopt_host(*array, data) : FAIL_ARGUMENT("%s: deallocate is NULL", __func__);
  if (status == MIRRORED_OK)
    storage_block((*array)->span.storage, MIRRORED_HOST)->foreign =
        (Foreign){data, deallocate, user};
  return keep_if_adopted(array, status, 0);
}

MirroredStatus mirrored_array_wrap_device(MirroredContext *context, MirroredType type, int ndim,
                                          const size_t *shape, void *buffer, size_t offset,
                                          void *data, MirroredAvailability valid,
                                          MirroredArray **array) {
  TRY(mirrored_array_create(context, type, ndim, shape, array));
  return keep_if_adopted(array, adopt_device(*array, buffer, offset, data, valid),
                         data ? STATE_BOTH : MIRRORED_DEVICE);
}

/* ---- Giving back ---- */

/* Gives the users that remain a host block of their own, with the same values. */
static MirroredStatus replace_host(Storage *storage, Block **old) {
  Block *block = NULL;
  TRY(storage_take_host_block(storage, &block));
  block_wait(block);
  *old = storage_swap_block(storage, MIRRORED_HOST, block);
  if (storage->is_guarded) guard_open(storage, storage_range(storage));
  memcpy(block_address(block), block_address(*old), storage->bytes);
  if (storage->is_guarded) guard_close(storage, storage_range(storage));
  return MIRRORED_OK;
}

static bool has_other_users(const Storage *storage) {
  return storage->references > 1 || storage->hold_count > 1;
}

/* Brings the borrowed sides up to date, and takes their blocks out of the storage. */
static MirroredStatus take_back(Storage *storage, const Hold *hold, Block *blocks[2]) {
  bool has_users = has_other_users(storage);
  bool has_host = storage->borrowed & MIRRORED_HOST;
  bool has_device = !storage->one_buffer && (storage->borrowed & MIRRORED_DEVICE);
  Hold on_device = *hold;
  on_device.side = MIRRORED_DEVICE;
  if (has_host || has_users) TRY(ban_check(storage, hold->range, MIRRORED_HOST));
  if (has_device) TRY(coherence_prepare(storage, &on_device));
  if (has_host || has_users) TRY(coherence_prepare(storage, hold));
  if (has_host && has_users) TRY(replace_host(storage, &blocks[0]));
  if (has_device) {
    /* Straight to the state, since the debug backend must not poison what it gives back. */
    availability_set(&storage->availability, hold->range, MIRRORED_HOST);
    blocks[1] = storage_swap_block(storage, MIRRORED_DEVICE, NULL);
  }
  storage->borrowed = 0;
  return MIRRORED_OK;
}

/* A lost device never recovers, so the loss is reported once, and the next attempt lets go. */
static MirroredStatus give_up(Storage *storage) {
  if (storage->has_reported_loss && !has_other_users(storage)) return MIRRORED_OK;
  storage->has_reported_loss = true;
  error_prefix("the borrowed memory is out of date; to let it go, destroy what else uses it, and "
               "then this array again");
  return MIRRORED_ERROR_DEVICE;
}

MirroredStatus storage_end_borrow(Storage *storage) {
  Block *blocks[2] = {0};
  Hold hold = {.range = storage_range(storage),
               .side = MIRRORED_HOST,
               .access = MIRRORED_READ,
               .evicts = storage->borrowed,
               .operation = &hold};
  lock_take(&storage->lock);
  MirroredStatus status = hold_wait(storage, &hold);
  if (status == MIRRORED_OK) {
    status = take_back(storage, &hold, blocks);
    if (status == MIRRORED_ERROR_DEVICE) status = give_up(storage);
    hold_remove(storage, hold_find(storage, hold.ticket));
  }
  lock_give(&storage->lock);
  block_destroy(blocks[0]);
  block_destroy(blocks[1]);
  return status;
}
