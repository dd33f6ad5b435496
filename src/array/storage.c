#include "array/storage.h"

#include <stdlib.h>

#include "array/guard.h"

MirroredStatus storage_create(MirroredContext *context, size_t bytes, Storage **storage) {
  Storage *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("an array");
  *made = (Storage){.one_buffer = context->one_buffer,
                    .is_guarded = context_device(context)->backend->protect != NULL,
                    .context = context,
                    .bytes = bytes,
                    .references = 1,
                    .holds = made->first_holds,
                    .hold_capacity = FIRST_HOLDS};
  availability_init(&made->availability, bytes, STATE_ZERO);
  references_add(&context->references);
  context->storages++;
  *storage = made;
  return MIRRORED_OK;
}

void storage_retain(Storage *storage) {
  lock_take(&storage->lock);
  storage->references++;
  lock_give(&storage->lock);
}

void storage_release(Storage *storage) {
  if (!storage) return;
  lock_take(&storage->lock);
  storage->references--;
  storage_unlock(storage);
}

Block *storage_swap_block(Storage *storage, MirroredSide side, Block *block) {
  Block *old = storage_block(storage, side);
  if (old && storage->is_guarded) guard_stop(storage, side);
  storage->blocks[side_index(side)] = block;
  if (storage->one_buffer) storage->blocks[side_index(side_other(side))] = block;
  if (block && storage->is_guarded) guard_start(storage, side);
  return old;
}

void storage_destroy(Storage *storage) {
  MirroredContext *context = storage->context;
  block_release(storage_swap_block(storage, MIRRORED_DEVICE, NULL));
  block_release(storage_swap_block(storage, MIRRORED_HOST, NULL));
  availability_free(&storage->availability);
  if (storage->holds != storage->first_holds) free(storage->holds);
  free(storage->name);
  free(storage);
  context->storages--;
  mirrored_context_destroy(context);
}
