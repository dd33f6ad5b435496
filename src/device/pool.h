/* The memory of one side of a context. Freed blocks are kept, and reused for the same size. */
#ifndef DEVICE_POOL_H
#define DEVICE_POOL_H

#include "device/block.h"

typedef struct {
  MirroredAllocate allocate; /* NULL: the library's own memory */
  MirroredDeallocate deallocate;
  void *user;
  ForeignKind kind;
} Allocator;

enum { POOL_BUCKETS = 128 };

struct Pool {
  Device *device;
  Counters *counters;
  MirroredSide side;
  bool keeps_blocks;
  bool rounds_sizes;
  size_t limit;        /* on used + pooled; may be OPTION_UNSET */
  size_t pinned_limit; /* on pinned */
  Allocator allocator; /* changes only while no block is out */

  atomic_size_t refusals; /* times that there was no memory to be had within the limit */

  pthread_mutex_t mutex; /* guards the rest; taken under a storage's lock */
  size_t used, pooled, pinned, most_used;
  BlockLinks by_age; /* as heads of lists, `older` is the oldest block and `newer` the newest */
  BlockLinks by_size[POOL_BUCKETS];
};

void pool_init(Pool *pool, Device *device, MirroredSide side, const Options *options,
               Counters *counters);
void pool_free(Pool *pool);

/* A block of at least that many bytes; do not ask for none. Queued work may still use it. */
MirroredStatus pool_take(Pool *pool, size_t bytes, Block **block);

/* Returns a block to its pool without waiting, or else destroys it. NULL is fine. */
void block_release(Block *block);

void pool_trim(Pool *pool);

#endif
