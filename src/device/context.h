/* A context from the inside. Each of its objects keeps it alive. */
#ifndef DEVICE_CONTEXT_H
#define DEVICE_CONTEXT_H

#include "base/object.h"
#include "base/types.h"
#include "device/pool.h"

/* See array/residents.h. */
typedef struct {
  Lock lock;
  struct Storage *oldest, *newest;
  size_t unsettled; /* bytes that the pool may count as used, of storages that are not listed */
  uint64_t changes;
} Residents;

struct MirroredContext {
  References references;
  Options options;
  char resource[64];
  Counters counters;
  atomic_bool offloading;
  atomic_size_t bans; /* open regions; see array/ban.h */
  Journal *journal;   /* NULL unless there is a log or a timeline */

  /* These three are by side_index. On the host backend, both executors are the same one. */
  Executor *executors[2];
  Pool pools[2];
  Allocator allocators[2]; /* as the application gave them */

  bool one_buffer; /* a new storage has one block, from the device's pool */
  atomic_size_t storages;
  Residents residents;
};

static inline Executor *context_executor(const MirroredContext *context, MirroredSide side) {
  return context->executors[side_index(side)];
}

static inline Device *context_device(const MirroredContext *context) {
  return context_executor(context, MIRRORED_DEVICE)->device;
}

/* The most that one operation should take of the budget for partial results or for scratch. */
static inline size_t context_work_space(const MirroredContext *context) {
  return context->pools[side_index(MIRRORED_DEVICE)].limit / 16;
}

static inline size_t context_largest_buffer(const MirroredContext *context) {
  size_t bytes = context_device(context)->properties.largest_buffer;
  return bytes ? bytes : SIZE_MAX;
}

/* Waits for a fence of its device or, with NULL, for all the work there. */
MirroredStatus context_wait(MirroredContext *context, Fence *fence);

static inline MirroredSide context_active_side(const MirroredContext *context) {
  return atomic_load_explicit(&context->offloading, memory_order_relaxed) ? MIRRORED_DEVICE
                                                                          : MIRRORED_HOST;
}

static inline bool context_forbids_copies(const MirroredContext *context) {
  return atomic_load_explicit(&context->bans, memory_order_relaxed) != 0;
}

/* Turns MIRRORED_ACTIVE into the side that it means, and refuses what is no side. */
static inline MirroredStatus context_resolve_side(const MirroredContext *context,
                                                  MirroredSide *side) {
  if (*side == MIRRORED_ACTIVE) *side = context_active_side(context);
  if (*side == MIRRORED_HOST || *side == MIRRORED_DEVICE) return MIRRORED_OK;
  return FAIL_ARGUMENT(
      "%d is not a MirroredSide; use MIRRORED_HOST, MIRRORED_DEVICE or MIRRORED_ACTIVE",
      (int)*side);
}

#endif
