/* The compute stream, and the events that order work. The driver itself keeps a kernel's fault, and
 * gives it from every later call in that context. */
#include <stdlib.h>

#include "device.h"

/* ---- Fences ---- */

static void destroy_fence(Fence *fence) {
  if (fence->event) driver.event_destroy(fence->event);
  if (fence->start) driver.event_destroy(fence->start);
  free(fence);
}

static MirroredStatus make_fence(Cuda *cuda, bool is_timed, Fence **fence) {
  Fence *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("an event");
  made->cuda = cuda;
  CudaResult result = driver.event_create(&made->event, is_timed ? 0 : EVENT_UNTIMED);
  if (result == RESULT_SUCCESS && is_timed) result = driver.event_create(&made->start, 0);
  MirroredStatus status = driver_check(result, "cuEventCreate");
  if (status == MIRRORED_OK) {
    *fence = made;
  } else {
    destroy_fence(made);
  }
  return status;
}

static MirroredStatus take_fence(Cuda *cuda, bool is_timed, Fence **fence) {
  lock_take(&cuda->spare_lock);
  Fence *taken = cuda->spare_fences[is_timed];
  if (taken) cuda->spare_fences[is_timed] = taken->next;
  lock_give(&cuda->spare_lock);
  if (!taken) TRY(make_fence(cuda, is_timed, &taken));
  taken->has_start = false;
  atomic_store_explicit(&taken->references, 1, memory_order_relaxed);
  *fence = taken;
  return MIRRORED_OK;
}

void cuda_retain(Fence *fence) {
  atomic_fetch_add_explicit(&fence->references, 1, memory_order_relaxed);
}

void cuda_release(Fence *fence) {
  if (atomic_fetch_sub_explicit(&fence->references, 1, memory_order_acq_rel) > 1) return;
  Cuda *cuda = fence->cuda;
  Fence **spares = &cuda->spare_fences[fence->start != NULL];
  lock_take(&cuda->spare_lock);
  fence->next = *spares;
  *spares = fence;
  lock_give(&cuda->spare_lock);
}

void cuda_free_fences(Cuda *cuda) {
  if (cuda->origin) cuda_release(cuda->origin);
  for (size_t kind = 0; kind < 2; kind++)
    while (cuda->spare_fences[kind]) {
      Fence *fence = cuda->spare_fences[kind];
      cuda->spare_fences[kind] = fence->next;
      destroy_fence(fence);
    }
}

/* ---- Queuing ---- */

static MirroredStatus check_wait(CudaResult result) {
  if (driver_check(result, "queued work") == MIRRORED_OK) return MIRRORED_OK;
  error_prefix("the device is lost, with whatever only it held");
  return MIRRORED_ERROR_DEVICE;
}

/* Work that gets no fence is waited for: it cannot be taken back, and to refuse it for want of an
 * event could stop a loop between two colours. */
MirroredStatus cuda_submit(Cuda *cuda, CudaStream stream, CudaWork work, const void *data,
                           Fence **done) {
  Fence *fence = NULL;
  *done = NULL;
  (void)take_fence(cuda, work && cuda->base.properties.times_queue, &fence);
  if (fence && fence->start)
    fence->has_start = driver.event_record(fence->start, stream) == RESULT_SUCCESS;
  MirroredStatus status = work ? work(cuda, stream, data) : MIRRORED_OK;
  if (status == MIRRORED_OK && fence &&
      driver.event_record(fence->event, stream) == RESULT_SUCCESS) {
    *done = fence;
    return MIRRORED_OK;
  }
  if (fence) cuda_release(fence);
  return status == MIRRORED_OK ? check_wait(driver.stream_finish(stream)) : status;
}

MirroredStatus cuda_compute(Device *device, CudaWork work, const void *data, Fence **done) {
  Cuda *cuda = (Cuda *)device;
  TRY(cuda_enter(cuda));
  return cuda_leave(cuda_submit(cuda, cuda->compute, work, data, done));
}

typedef struct {
  CudaAddress first;
  size_t bytes;
} Zeros;

static MirroredStatus fill_zeros(Cuda *cuda, CudaStream stream, const void *data) {
  (void)cuda;
  const Zeros *zeros = data;
  return driver_check(driver.fill(zeros->first, 0, zeros->bytes, stream), "cuMemsetD8Async");
}

MirroredStatus cuda_zero(Device *device, void *buffer, size_t offset, size_t bytes, Fence **done) {
  return cuda_compute(device, fill_zeros, &(Zeros){cuda_address(buffer, offset), bytes}, done);
}

MirroredStatus cuda_mark(Device *device, Fence **done) {
  return cuda_compute(device, NULL, NULL, done);
}

static MirroredStatus tick(Cuda *cuda, Fence **done) {
  TRY(take_fence(cuda, true, done));
  MirroredStatus status =
      driver_check(driver.event_record((*done)->event, cuda->compute), "cuEventRecord");
  if (status != MIRRORED_OK) cuda_release(*done);
  return status;
}

MirroredStatus cuda_tick(Device *device, Fence **done) {
  TRY(cuda_enter((Cuda *)device));
  return cuda_leave(tick((Cuda *)device, done));
}

MirroredStatus cuda_follow(Device *device, Fence *fence) {
  const Cuda *cuda = (Cuda *)device;
  TRY(cuda_enter(cuda));
  return cuda_leave(
      driver_check(driver.stream_follow(cuda->compute, fence->event, 0), "cuStreamWaitEvent"));
}

/* Only the legacy stream is sure to be there at the last. Any other's work is among the context's.
 */
static MirroredStatus order_streams(Cuda *cuda, CudaStream stream, Order order) {
  if (order == ORDER_AFTER_LAST && (uintptr_t)stream != STREAM_LEGACY)
    return check_wait(driver.context_finish());
  CudaContext context = NULL;
  if ((uintptr_t)stream > STREAM_PER_THREAD &&
      (driver.stream_context(stream, &context) != RESULT_SUCCESS || context != cuda->context))
    return FAIL_ARGUMENT("the stream is not a CUstream of the context's CUcontext");
  CudaStream first = order == ORDER_BEFORE ? cuda->compute : stream;
  CudaStream second = order == ORDER_BEFORE ? stream : cuda->compute;
  Fence *fence = NULL;
  TRY(cuda_submit(cuda, first, NULL, NULL, &fence));
  if (!fence) return MIRRORED_OK;
  CudaResult result = driver.stream_follow(second, fence->event, 0);
  cuda_release(fence);
  return result == RESULT_SUCCESS ? MIRRORED_OK : check_wait(driver.stream_finish(first));
}

MirroredStatus cuda_order(Device *device, void *queue, Order order) {
  Cuda *cuda = (Cuda *)device;
  if (queue == cuda->compute) return MIRRORED_OK;
  TRY(cuda_enter(cuda));
  return cuda_leave(order_streams(cuda, queue, order));
}

/* ---- Waiting ---- */

MirroredStatus cuda_wait(Device *device, Fence *fence) {
  TRY(cuda_enter((Cuda *)device));
  return cuda_leave(check_wait(driver.event_wait(fence->event)));
}

MirroredStatus cuda_finish(Device *device) {
  const Cuda *cuda = (Cuda *)device;
  TRY(cuda_enter(cuda));
  CudaResult first = driver.stream_finish(cuda->compute);
  for (size_t i = 0; i < LANES; i++) {
    CudaResult result = driver.stream_finish(cuda->lanes[i].stream);
    if (first == RESULT_SUCCESS) first = result;
  }
  return cuda_leave(check_wait(first));
}
