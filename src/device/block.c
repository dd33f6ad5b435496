#include "device/block.h"

#include <stdlib.h>

static MirroredStatus finish(Block *made, MirroredStatus status, Block **block) {
  if (status == MIRRORED_OK) {
    *block = made;
  } else {
    free(made);
  }
  return status;
}

MirroredStatus block_allocate(Device *device, MemoryKind kind, size_t bytes, Block **block) {
  Block *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a block");
  *made = (Block){.device = device};
  return finish(made, device->backend->allocate(device, kind, bytes, &made->memory), block);
}

MirroredStatus block_adopt(Device *device, ForeignKind kind, Foreign foreign, size_t offset,
                           size_t bytes, Block **block) {
  Block *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a block");
  *made = (Block){.device = device,
                  .memory = {MEMORY_NONE, foreign.memory, foreign.memory, offset + bytes},
                  .offset = offset,
                  .foreign = foreign};
  MirroredStatus status = MIRRORED_OK;
  if (kind == FOREIGN_SHARED && bytes)
    status = device->backend->share(device, foreign.memory, offset + bytes, &made->memory);
  if (kind == FOREIGN_DEVICE && bytes)
    status = device->backend->borrow(device, foreign.memory, offset + bytes, &made->memory);
  return finish(made, status, block);
}

/* Work that failed is over too, and the backend remembers the fault. */
static void wait_and_clear(Device *device, Fence **fence) {
  if (*fence) (void)device->backend->wait(device, *fence);
  fence_clear(device, fence);
}

void block_wait(Block *block) {
  wait_and_clear(block->device, &block->work.fence);
  wait_and_clear(block->device, &block->copy);
}

void block_destroy(Block *block) {
  if (!block) return;
  block_wait(block);
  if (block->memory.kind != MEMORY_NONE)
    block->device->backend->free(block->device, &block->memory);
  if (block->foreign.deallocate)
    block->foreign.deallocate(block->foreign.memory, block->memory.bytes, block->foreign.user);
  free(block);
}

void block_stamp(Block *block, Stamp stamp) {
  if (stamp.serial <= block->work.serial) return;
  fence_assign(block->device, &block->work.fence, stamp.fence);
  block->work.serial = stamp.serial;
}

MirroredStatus block_stamp_now(Block *block, Executor *executor) {
  Stamp stamp = {0};
  TRY(executor_mark(executor, &stamp));
  block_stamp(block, stamp);
  stamp_clear(executor, &stamp);
  return MIRRORED_OK;
}

MirroredStatus block_follow_copies(Block *block) {
  if (!block->copy || block->followed) return MIRRORED_OK;
  TRY(block->device->backend->follow(block->device, block->copy));
  block->followed = true;
  return MIRRORED_OK;
}

MirroredStatus block_copy(Block *host, Block *device, MirroredSide to, size_t first, size_t bytes) {
  Copy copy = {
      .to = to,
      .host = block_address(host) + first,
      .buffer = device->memory.buffer,
      .offset = device->offset + first,
      .bytes = bytes,
      .after = {device->work.fence, device->copy, host->copy == device->copy ? NULL : host->copy}};
  Fence *done = NULL;
  TRY(device->device->backend->copy(device->device, &copy, &done));
  fence_assign(device->device, &host->copy, done);
  fence_assign(device->device, &device->copy, done);
  fence_clear(device->device, &done);
  device->followed = false;
  return MIRRORED_OK;
}
