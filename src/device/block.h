/* One allocation, and the queued work that uses it. The fences stay with the block while it waits
 * in the pool, so that its next owner's work is ordered after its last owner's, with no wait. */
#ifndef DEVICE_BLOCK_H
#define DEVICE_BLOCK_H

#include <mirrored/memory.h>

#include "device/executor.h"

typedef struct Block Block;
typedef struct Pool Pool;

typedef struct {
  Block *older, *newer;
} BlockLinks;

/* Memory that the backend did not allocate. With no deallocate, it stays the application's. */
typedef struct {
  void *memory;
  MirroredDeallocate deallocate;
  void *user;
} Foreign;

struct Block {
  Device *device;
  Memory memory;
  size_t offset; /* of the first byte in memory.buffer */
  Foreign foreign;

  Stamp work;    /* the latest on the compute queue */
  Fence *copy;   /* the latest copy, which is after all earlier ones */
  bool followed; /* the compute queue already waits for that copy */

  Pool *pool;          /* where it returns to, or NULL */
  BlockLinks links[2]; /* the pool's */
};

typedef enum {
  FOREIGN_HOST,   /* an address, for the host alone */
  FOREIGN_SHARED, /* an address, for both sides */
  FOREIGN_DEVICE, /* a buffer of the device */
} ForeignKind;

MirroredStatus block_allocate(Device *device, MemoryKind kind, size_t bytes, Block **block);

/* The block is the bytes from offset on. If this fails, the memory is not deallocated. */
MirroredStatus block_adopt(Device *device, ForeignKind kind, Foreign foreign, size_t offset,
                           size_t bytes, Block **block);

/* Waits for the work that uses it. */
void block_wait(Block *block);
void block_destroy(Block *block);

/* Notes work on the compute queue that uses the block. */
void block_stamp(Block *block, Stamp stamp);

/* Likewise for all that is on the executor's queue so far, the application's work included. */
MirroredStatus block_stamp_now(Block *block, Executor *executor);

/* Holds back later work on the compute queue until the block's copies are done. */
MirroredStatus block_follow_copies(Block *block);

/* Starts a copy between the same bytes of two blocks, after all earlier work on either. */
MirroredStatus block_copy(Block *host, Block *device, MirroredSide to, size_t first, size_t bytes);

/* What a kernel on that side takes. */
static inline void *block_buffer(const Block *block, MirroredSide side) {
  return side == MIRRORED_HOST ? block->memory.address : block->memory.buffer;
}

/* Only where memory.address is set. */
static inline char *block_address(const Block *block) {
  return block->memory.address + block->offset;
}

#endif
