/* The compute stream, and the events that order work. The driver itself keeps a kernel's fault, and
 * gives it from every later call in that context. */
#include <stdlib.h>

#include "device.h"

/* ---- Fences ---- */

static MirroredStatus take_fence(Cuda *cuda, Fence **fence) {
  lock_take(&cuda->spare_lock);
  Fence *taken = cuda->spare_fences;
  if (taken) cuda->spare_fences = taken->next;
  lock_give(&cuda->spare_lock);
  if (!taken) {
    taken = calloc(1, sizeof *taken);
    if (!taken) return FAIL_HOST_MEMORY("an event");
    taken->cuda = cuda;
    CudaResult result = driver.event_create(&taken->event, EVENT_UNTIMED);
    MirroredStatus status = driver_check(result, "cuEventCreate");
    if (status != MIRRORED_OK) {
      free(taken);
      return status;
    }
  }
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
  lock_take(&cuda->spare_lock);
  fence->next = cuda->spare_fences;
  cuda->spare_fences = fence;
  lock_give(&cuda->spare_lock);
}

void cuda_free_fences(Cuda *cuda) {
  while (cuda->spare_fences) {
    Fence *fence = cuda->spare_fences;
    cuda->spare_fences = fence->next;
    driver.event_destroy(fence->event);
    free(fence);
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
  (void)take_fence(cuda, &fence);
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

MirroredStatus cuda_follow(Device *device, Fence *fence) {
  const Cuda *cuda = (Cuda *)device;
  TRY(cuda_enter(cuda));
  return cuda_leave(
      driver_check(driver.stream_follow(cuda->compute, fence->event, 0), "cuStreamWaitEvent"));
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
