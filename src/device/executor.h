/* An open device with its compiled programs: what runs the work of one side of a context. */
#ifndef DEVICE_EXECUTOR_H
#define DEVICE_EXECUTOR_H

#include "base/lock.h"
#include "device/programs.h"

/* A place on the compute queue. Work with a greater serial ends later. */
typedef struct {
  Fence *fence;
  uint64_t serial;
} Stamp;

typedef struct Journal Journal;

typedef struct {
  Device *device;
  Counters *counters;
  Programs programs;
  Strategy strategy; /* never STRATEGY_AUTO */
  size_t group_size; /* a power of two; 1 for STRATEGY_BLOCKS */
  Lock queue_lock;   /* no other lock is taken under it */
  uint64_t serial;
  Journal *journal; /* NULL unless its work is timed */
} Executor;

MirroredStatus executor_open(const Backend *backend, const Options *options, void *queue,
                             Counters *counters, Executor **executor);
void executor_close(Executor *executor);

static inline const DeviceProperties *executor_properties(const Executor *executor) {
  return &executor->device->properties;
}

/* Whether a call may return before its work is done. */
static inline bool executor_is_asynchronous(const Executor *executor) {
  return executor->device->backend->wait != NULL;
}

/* Puts work on the compute queue, as the backend's launch() does. */
typedef MirroredStatus (*Enqueue)(Device *device, const void *work, Fence **done);

/* On success these replace *stamp, which starts as zeros and ends in stamp_clear. */
MirroredStatus executor_enqueue(Executor *executor, Enqueue enqueue, const void *work,
                                Stamp *stamp);
MirroredStatus executor_launch(Executor *executor, Kernel *kernel, const Launch *launch,
                               Stamp *stamp);
MirroredStatus executor_zero(Executor *executor, void *buffer, size_t offset, size_t bytes,
                             Stamp *stamp);
MirroredStatus executor_mark(Executor *executor, Stamp *stamp);
MirroredStatus executor_tick(Executor *executor, Stamp *stamp);

/* As the backend's order(). NULL stands for the compute queue itself. */
MirroredStatus executor_order(Executor *executor, void *queue, Order order);

/* As executor_enqueue, but the journal does not hear of it. */
MirroredStatus executor_queue(Executor *executor, Enqueue enqueue, const void *work, Stamp *stamp);

static inline void fence_clear(const Device *device, Fence **fence) {
  if (*fence) device->backend->release(*fence);
  *fence = NULL;
}

/* Makes *place another reference to fence. */
static inline void fence_assign(const Device *device, Fence **place, Fence *fence) {
  if (fence) device->backend->retain(fence);
  fence_clear(device, place);
  *place = fence;
}

static inline void stamp_clear(const Executor *executor, Stamp *stamp) {
  fence_clear(executor->device, &stamp->fence);
}

#endif
