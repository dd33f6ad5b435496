/* Times, from events. The driver gives only the milliseconds between two of them, as a float. So a
 * clock is counted from a recent event, which keeps that difference short and exact. */
#include "device.h"

static bool find_elapsed(CudaEvent from, CudaEvent to, Nanoseconds *time) {
  float milliseconds = 0;
  if (driver.event_elapsed(&milliseconds, from, to) != RESULT_SUCCESS) return false;
  *time = (Nanoseconds)((double)milliseconds * (double)MILLISECOND);
  return true;
}

static bool find_time(Cuda *cuda, Fence *fence, Nanoseconds *time) {
  Nanoseconds since = 0;
  if (cuda->origin && !find_elapsed(cuda->origin->event, fence->event, &since)) return false;
  *time = cuda->origin_time + since;
  if (cuda->origin && since < SECOND && since > -SECOND) return true;
  cuda_retain(fence);
  if (cuda->origin) cuda_release(cuda->origin);
  cuda->origin = fence;
  cuda->origin_time = *time;
  return true;
}

static Reading read_times(Cuda *cuda, Fence *fence, Interval *when) {
  CudaResult result = driver.event_query(fence->event);
  if (result == RESULT_NOT_READY) return READING_PENDING;
  Nanoseconds length = 0;
  if (result != RESULT_SUCCESS ||
      (fence->has_start && !find_elapsed(fence->start, fence->event, &length)))
    return READING_UNKNOWN;
  lock_take(&cuda->clock_lock);
  bool is_known = find_time(cuda, fence, &when->end);
  lock_give(&cuda->clock_lock);
  when->begin = when->end - length;
  return is_known ? READING_KNOWN : READING_UNKNOWN;
}

Reading cuda_read_times(Device *device, Fence *fence, Interval *when) {
  Cuda *cuda = (Cuda *)device;
  if (!fence->start || driver.context_push(cuda->context) != RESULT_SUCCESS) return READING_UNKNOWN;
  Reading reading = read_times(cuda, fence, when);
  (void)cuda_leave(MIRRORED_OK);
  return reading;
}
