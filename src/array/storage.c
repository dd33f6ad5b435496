#include "array/storage.h"

#include <stdlib.h>
#include <string.h>

#include "array/guard.h"
#include "array/history.h"
#include "array/lease.h"
#include "array/residents.h"

/* A copy of a pointer may be released when its storage, and even its context, is gone. So that it
 * then finds a lock and no hold with its ticket, a dead Storage is not freed, but waits here to
 * become another, whose tickets go on from its own. */
static struct {
  Lock lock;
  Storage *first;
} spares;

static Storage *take_spare(void) {
  lock_take(&spares.lock);
  Storage *spare = spares.first;
  if (spare) spares.first = spare->next_spare;
  lock_give(&spares.lock);
  return spare;
}

static void add_spare(Storage *storage) {
  lock_take(&spares.lock);
  storage->next_spare = spares.first;
  spares.first = storage;
  lock_give(&spares.lock);
}

__attribute__((destructor)) void storage_free_spares(void) {
  for (Storage *spare; (spare = take_spare());) free(spare);
}

MirroredStatus storage_create(MirroredContext *context, size_t bytes, Storage **storage) {
  Storage *made = take_spare();
  if (!made) made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("an array");
  Storage fresh = {.one_buffer = context->one_buffer,
                   .is_guarded = context_device(context)->backend->protect != NULL,
                   .is_internal = true,
                   .context = context,
                   .bytes = bytes,
                   .references = 1,
                   .tickets = made->tickets,
                   .first_ticket = made->tickets + 1,
                   .holds = made->first_holds,
                   .hold_capacity = FIRST_HOLDS};
  availability_init(&fresh.availability, bytes, STATE_ZERO);
  size_t kept = offsetof(Storage, one_buffer); /* the lock */
  lock_take(&made->lock);
  memcpy((char *)made + kept, (char *)&fresh + kept, sizeof fresh - kept);
  lock_give(&made->lock);
  references_add(&context->references);
  context->storages++;
  if (context->journal) history_begin(made);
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

static void release_inner_block(void *memory, size_t bytes, void *block) {
  (void)memory;
  (void)bytes;
  block_release(block);
}

MirroredStatus storage_take_host_block(const Storage *storage, Block **block) {
  Pool *pools = storage->context->pools;
  Pool *host = &pools[side_index(MIRRORED_HOST)];
  if (!storage->one_buffer) return pool_take(host, storage->bytes, block);
  MirroredStatus status = pool_take(&pools[side_index(MIRRORED_DEVICE)], storage->bytes, block);
  if (status != MIRRORED_ERROR_MEMORY || !host->device->properties.shares_any_memory) return status;
  Block *inner = NULL;
  TRY(pool_take(host, storage->bytes, &inner));
  block_wait(inner);
  status = block_adopt(host->device, FOREIGN_SHARED,
                       (Foreign){block_address(inner), release_inner_block, inner}, 0,
                       storage->bytes, block);
  if (status != MIRRORED_OK) block_release(inner);
  return status;
}

void storage_destroy(Storage *storage) {
  MirroredContext *context = storage->context;
  Lease *lease = storage->lease;
  if (lease) lease_end(storage);
  residents_dismiss(storage);
  block_release(storage_swap_block(storage, MIRRORED_HOST, NULL));
  availability_free(&storage->availability);
  if (storage->holds != storage->first_holds) free(storage->holds);
  if (storage->history) history_end(storage);
  free(storage->name);
  add_spare(storage);
  context->storages--;
  mirrored_context_destroy(context);
  lease_free(lease);
}
