#include "device/executor.h"

#include <stdlib.h>

#include "device/journal.h"

enum { GPU_GROUP_SIZE = 256 };

static void choose_shape(Executor *executor, const Options *options) {
  const DeviceProperties *properties = executor_properties(executor);
  executor->strategy = options->strategy != STRATEGY_AUTO ? options->strategy
                       : properties->is_cpu               ? STRATEGY_BLOCKS
                       : options->deterministic           ? STRATEGY_COLOURS
                                                          : STRATEGY_ATOMICS;
  executor->group_size = executor->strategy == STRATEGY_BLOCKS ? 1 : GPU_GROUP_SIZE;
  while (executor->group_size > properties->max_group_size) executor->group_size /= 2;
}

MirroredStatus executor_open(const Backend *backend, const Options *options, void *queue,
                             Counters *counters, Executor **executor) {
  Executor *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a device");
  MirroredStatus status = backend->open(options, queue, &made->device);
  if (status != MIRRORED_OK) {
    free(made);
    return status;
  }
  made->counters = counters;
  programs_init(&made->programs, made->device, counters);
  choose_shape(made, options);
  *executor = made;
  return MIRRORED_OK;
}

void executor_close(Executor *executor) {
  if (!executor) return;
  programs_free(&executor->programs);
  executor->device->backend->close(executor->device);
  free(executor);
}

MirroredStatus executor_queue(Executor *executor, Enqueue enqueue, const void *work, Stamp *stamp) {
  Stamp next = {0};
  if (!executor_is_asynchronous(executor)) return enqueue(executor->device, work, &next.fence);
  lock_take(&executor->queue_lock);
  MirroredStatus status = enqueue(executor->device, work, &next.fence);
  next.serial = ++executor->serial;
  lock_give(&executor->queue_lock);
  TRY(status);
  stamp_clear(executor, stamp);
  *stamp = next;
  return MIRRORED_OK;
}

MirroredStatus executor_enqueue(Executor *executor, Enqueue enqueue, const void *work,
                                Stamp *stamp) {
  return executor->journal ? journal_enqueue(executor, enqueue, work, NULL, true, stamp)
                           : executor_queue(executor, enqueue, work, stamp);
}

static MirroredStatus enqueue_command(Executor *executor, Enqueue enqueue, const void *work,
                                      const char *title, Stamp *stamp) {
  return executor->journal ? journal_enqueue(executor, enqueue, work, title, false, stamp)
                           : executor_queue(executor, enqueue, work, stamp);
}

typedef struct {
  Kernel *kernel;
  const Launch *launch;
} KernelWork;

static MirroredStatus enqueue_kernel(Device *device, const void *work, Fence **done) {
  const KernelWork *kernel = work;
  return device->backend->launch(device, kernel->kernel, kernel->launch, done);
}

MirroredStatus executor_launch(Executor *executor, Kernel *kernel, const Launch *launch,
                               Stamp *stamp) {
  TRY(enqueue_command(executor, enqueue_kernel, &(KernelWork){kernel, launch}, NULL, stamp));
  counter_add(executor->counters, MIRRORED_KERNEL_LAUNCHES, 1);
  return MIRRORED_OK;
}

typedef struct {
  void *buffer;
  size_t offset, bytes;
} ZeroWork;

static MirroredStatus enqueue_zero(Device *device, const void *work, Fence **done) {
  const ZeroWork *zero = work;
  return device->backend->zero(device, zero->buffer, zero->offset, zero->bytes, done);
}

MirroredStatus executor_zero(Executor *executor, void *buffer, size_t offset, size_t bytes,
                             Stamp *stamp) {
  return enqueue_command(executor, enqueue_zero, &(ZeroWork){buffer, offset, bytes}, "zeros",
                         stamp);
}

static MirroredStatus enqueue_mark(Device *device, const void *work, Fence **done) {
  (void)work;
  return device->backend->mark(device, done);
}

MirroredStatus executor_mark(Executor *executor, Stamp *stamp) {
  if (!executor_is_asynchronous(executor)) return MIRRORED_OK;
  return executor_queue(executor, enqueue_mark, NULL, stamp);
}

static MirroredStatus enqueue_tick(Device *device, const void *work, Fence **done) {
  (void)work;
  return device->backend->tick(device, done);
}

MirroredStatus executor_tick(Executor *executor, Stamp *stamp) {
  if (!executor_is_asynchronous(executor)) return MIRRORED_OK;
  return executor_queue(executor, enqueue_tick, NULL, stamp);
}

MirroredStatus executor_order(Executor *executor, void *queue, Order order) {
  if (!queue) return MIRRORED_OK;
  const Backend *backend = executor->device->backend;
  if (!backend->order) return FAIL_ARGUMENT("this device has no streams; pass NULL");
  return backend->order(executor->device, queue, order);
}
