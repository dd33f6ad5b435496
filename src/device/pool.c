#include "device/pool.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/numbers.h"
#include "base/pages.h"
#include "base/types.h"

enum { SMALLEST_BLOCK = 256, SIZES_PER_DOUBLING = 8, ALWAYS_KEPT_BYTES = 256 << 20 };

enum { BY_AGE, BY_SIZE };

static void list_push(BlockLinks *list, Block *block, int which) {
  block->links[which] = (BlockLinks){.older = list->newer};
  *(list->newer ? &list->newer->links[which].newer : &list->older) = block;
  list->newer = block;
}

static void list_remove(BlockLinks *list, const Block *block, int which) {
  BlockLinks links = block->links[which];
  *(links.older ? &links.older->links[which].newer : &list->older) = links.newer;
  *(links.newer ? &links.newer->links[which].older : &list->newer) = links.older;
}

static BlockLinks *bucket(Pool *pool, size_t bytes) {
  return &pool->by_size[hash_mix(bytes) % POOL_BUCKETS];
}

/* Rounding lets similar sizes share blocks, and wastes under an eighth. Under memory= there is
 * none, so that all that adds up to the limit fits; nor for a large part of the default limit. */
static size_t block_size(const Pool *pool, size_t bytes) {
  if (!pool->rounds_sizes || bytes > pool->limit / 256) return bytes;
  size_t step = SMALLEST_BLOCK;
  while (bytes / step >= 2 * (size_t)SIZES_PER_DOUBLING) step *= 2;
  return round_up(bytes, step);
}

typedef struct {
  MirroredCounter allocations, peak, used, pooled;
} PoolCounters;

static const PoolCounters *counters_of(const Pool *pool) {
  static const PoolCounters sides[] = {{MIRRORED_HOST_ALLOCATIONS, MIRRORED_HOST_BYTES_PEAK,
                                        MIRRORED_HOST_BYTES_USED, MIRRORED_HOST_BYTES_POOLED},
                                       {MIRRORED_DEVICE_ALLOCATIONS, MIRRORED_DEVICE_BYTES_PEAK,
                                        MIRRORED_DEVICE_BYTES_USED, MIRRORED_DEVICE_BYTES_POOLED}};
  return &sides[side_index(pool->side)];
}

static void publish_and_unlock(Pool *pool) {
  const PoolCounters *names = counters_of(pool);
  counter_set(pool->counters, names->used, pool->used);
  counter_set(pool->counters, names->pooled, pool->pooled);
  if (pool->used + pool->pooled > counter_get(pool->counters, names->peak))
    counter_set(pool->counters, names->peak, pool->used + pool->pooled);
  pthread_mutex_unlock(&pool->mutex);
}

static void unlist(Pool *pool, const Block *block) {
  list_remove(&pool->by_age, block, BY_AGE);
  list_remove(bucket(pool, block->memory.bytes), block, BY_SIZE);
  pool->pooled -= block->memory.bytes;
}

static void trim_to(Pool *pool, size_t bytes) {
  for (Block *block = pool->by_age.older, *next = NULL; block && pool->pooled > bytes;
       block = next) {
    next = block->links[BY_AGE].newer;
    unlist(pool, block);
    if (block->memory.kind == MEMORY_PINNED) pool->pinned -= block->memory.bytes;
    block_destroy(block);
  }
}

static void *allocate_pages(size_t bytes, void *user) {
  (void)user;
  return pages_allocate(bytes);
}

static void deallocate_pages(void *memory, size_t bytes, void *user) {
  (void)user;
  (void)bytes;
  free(memory);
}

static MirroredStatus allocate_with(Pool *pool, Allocator allocator, size_t bytes, Block **block) {
  void *memory = allocator.allocate(bytes, allocator.user);
  if (!memory)
    return FAIL(MIRRORED_ERROR_MEMORY, "the %s has no room for %zu bytes",
                pool->allocator.allocate ? "application's allocator" : "host", bytes);
  Foreign foreign = {memory, allocator.deallocate, allocator.user};
  MirroredStatus status = block_adopt(pool->device, allocator.kind, foreign, 0, bytes, block);
  if (status != MIRRORED_OK) allocator.deallocate(memory, bytes, allocator.user);
  return status;
}

static MirroredStatus allocate(Pool *pool, size_t bytes, Block **block) {
  if (pool->allocator.allocate) return allocate_with(pool, pool->allocator, bytes, block);
  if (pool->side == MIRRORED_DEVICE)
    return block_allocate(pool->device, MEMORY_DEVICE, bytes, block);
  if (bytes <= pool->pinned_limit - pool->pinned &&
      block_allocate(pool->device, MEMORY_PINNED, bytes, block) == MIRRORED_OK) {
    pool->pinned += bytes;
    return MIRRORED_OK;
  }
  Allocator pages = {allocate_pages, deallocate_pages, NULL, FOREIGN_HOST};
  return allocate_with(pool, pages, bytes, block);
}

static MirroredStatus take(Pool *pool, size_t bytes, Block **block) {
  size_t size = block_size(pool, bytes);
  for (Block *kept = bucket(pool, size)->newer; kept; kept = kept->links[BY_SIZE].older) {
    if (kept->memory.bytes != size) continue;
    unlist(pool, kept);
    *block = kept;
    return MIRRORED_OK;
  }

  if (size > pool->limit - pool->used) size = bytes;
  if (size > pool->limit - pool->used)
    return FAIL(MIRRORED_ERROR_MEMORY,
                "the device needs %zu bytes more, but %zu are in use under the limit memory=%zu",
                size, pool->used, pool->limit);
  trim_to(pool, pool->limit - pool->used - size);
  MirroredStatus status = allocate(pool, size, block);
  if (status == MIRRORED_ERROR_MEMORY && (pool->pooled || size > bytes)) {
    trim_to(pool, 0);
    status = allocate(pool, bytes, block);
  }
  if (status == MIRRORED_ERROR_MEMORY) pool->refusals++;
  TRY(status);
  (*block)->pool = pool;
  counter_add(pool->counters, counters_of(pool)->allocations, 1);
  return MIRRORED_OK;
}

MirroredStatus pool_take(Pool *pool, size_t bytes, Block **block) {
  pthread_mutex_lock(&pool->mutex);
  MirroredStatus status = take(pool, bytes, block);
  if (status == MIRRORED_OK) pool->used += (*block)->memory.bytes;
  pool->most_used = size_max(pool->most_used, pool->used);
  publish_and_unlock(pool);
  return status;
}

/* The cap keeps a program whose sizes drift from hoarding blocks that it will not ask for again. */
void block_release(Block *block) {
  Pool *pool = block ? block->pool : NULL;
  if (!pool) {
    block_destroy(block);
    return;
  }
  if (!pool->keeps_blocks) block_wait(block); /* not under the mutex */
  pthread_mutex_lock(&pool->mutex);
  pool->used -= block->memory.bytes;
  pool->pooled += block->memory.bytes;
  list_push(&pool->by_age, block, BY_AGE);
  list_push(bucket(pool, block->memory.bytes), block, BY_SIZE);
  trim_to(pool, pool->keeps_blocks ? size_max(ALWAYS_KEPT_BYTES, 2 * pool->most_used) : 0);
  publish_and_unlock(pool);
}

void pool_trim(Pool *pool) {
  pthread_mutex_lock(&pool->mutex);
  trim_to(pool, 0);
  publish_and_unlock(pool);
}

/* The default leaves a tenth for programs, the kernels' stacks and the BLAS. */
static size_t choose_budget(const DeviceProperties *properties, const Options *options) {
  if (options->memory != OPTION_UNSET) return options->memory;
  if (!properties->free_bytes || properties->shares_own_memory) return OPTION_UNSET;
  return properties->free_bytes - properties->free_bytes / 10;
}

void pool_init(Pool *pool, Device *device, MirroredSide side, const Options *options,
               Counters *counters) {
  size_t pinned = device->properties.pinned_bytes;
  *pool = (Pool){
      .device = device,
      .counters = counters,
      .side = side,
      .keeps_blocks = options->pool,
      .rounds_sizes = options->pool && (side == MIRRORED_HOST || options->memory == OPTION_UNSET),
      .limit = side == MIRRORED_DEVICE ? choose_budget(&device->properties, options) : OPTION_UNSET,
      .pinned_limit = options->pinned == OPTION_UNSET ? pinned : options->pinned};
  pthread_mutex_init(&pool->mutex, NULL);
}

void pool_free(Pool *pool) {
  pool_trim(pool);
  pthread_mutex_destroy(&pool->mutex);
}
