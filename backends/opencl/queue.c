/* Copies, fills and the events that order them. A queue must be flushed before another queue, or a
 * thread, can count on one of its events. */
#include "base/numbers.h"
#include "opencl.h"

MirroredStatus opencl_check_fault(OpenCL *opencl) {
  cl_int fault = atomic_load_explicit(&opencl->fault, memory_order_relaxed);
  if (fault == CL_SUCCESS) return MIRRORED_OK;
  (void)opencl_check(fault, "queued work");
  error_prefix("the device is lost, with whatever only it held");
  return MIRRORED_ERROR_DEVICE;
}

static MirroredStatus note_fault(OpenCL *opencl, cl_int error) {
  if (error == CL_SUCCESS) return MIRRORED_OK;
  opencl->fault = error;
  return opencl_check_fault(opencl);
}

/* Some drivers report success from a wait on an event that had already failed, or run the commands
 * that depend on it. */
static cl_int event_error(cl_event event) {
  cl_int state = CL_COMPLETE;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  return state < 0 ? state : CL_SUCCESS;
}

MirroredStatus opencl_copy(Device *device, const Copy *copy, Fence **done) {
  OpenCL *opencl = (OpenCL *)device;
  TRY(opencl_check_fault(opencl));
  cl_event after[COPY_MAX_FENCES];
  cl_uint count = 0;
  for (size_t i = 0; i < COPY_MAX_FENCES; i++) {
    if (!copy->after[i]) continue;
    after[count] = (cl_event)copy->after[i];
    TRY(note_fault(opencl, event_error(after[count++])));
  }
  if (count) clFlush(opencl->compute);
  cl_event event = NULL;
  if (copy->to == MIRRORED_DEVICE) {
    TRY(opencl_check(clEnqueueWriteBuffer(opencl->copies, copy->buffer, CL_FALSE, copy->offset,
                                          copy->bytes, copy->host, count, count ? after : NULL,
                                          &event),
                     "clEnqueueWriteBuffer"));
  } else {
    TRY(opencl_check(clEnqueueReadBuffer(opencl->copies, copy->buffer, CL_FALSE, copy->offset,
                                         copy->bytes, copy->host, count, count ? after : NULL,
                                         &event),
                     "clEnqueueReadBuffer"));
  }
  clFlush(opencl->copies);
  *done = (Fence *)event;
  return MIRRORED_OK;
}

enum { LEAST_SHARE = 1 << 20, MOST_SHARES = 32 };

/* A CPU device gives a fill to one thread, but runs several of the other queue's at once. */
static MirroredStatus zero_in_shares(OpenCL *opencl, void *buffer, size_t offset, size_t bytes,
                                     size_t shares, Fence **done) {
  static const cl_uchar zero = 0;
  Fence *before = NULL;
  TRY(opencl_mark(&opencl->base, &before));
  clFlush(opencl->compute);
  cl_event fills[MOST_SHARES];
  cl_uint count = 0;
  cl_int error = CL_SUCCESS;
  const size_t share = round_up(divide_up(bytes, shares), 4096);
  for (size_t first = 0; first < bytes && !error; first += share, count += !error)
    error =
        clEnqueueFillBuffer(opencl->copies, buffer, &zero, 1, offset + first,
                            size_min(share, bytes - first), 1, (cl_event *)&before, &fills[count]);
  clFlush(opencl->copies);
  if (!error) error = clEnqueueBarrierWithWaitList(opencl->compute, count, fills, (cl_event *)done);
  if (error && count) clWaitForEvents(count, fills); /* since no fence stands for them */
  while (count) clReleaseEvent(fills[--count]);
  opencl_release(before);
  return opencl_check(error, "clEnqueueFillBuffer");
}

MirroredStatus opencl_zero(Device *device, void *buffer, size_t offset, size_t bytes,
                           Fence **done) {
  OpenCL *opencl = (OpenCL *)device;
  TRY(opencl_check_fault(opencl));
  const size_t shares =
      size_min(size_min(bytes / LEAST_SHARE, device->properties.compute_units), MOST_SHARES);
  if (shares > 1 && opencl->buffers == BUFFERS_IN_PLACE && !device->properties.times_queue)
    return zero_in_shares(opencl, buffer, offset, bytes, shares, done);
  /* A CPU device turns a pattern of one byte into memset; a GPU is quicker with a wide one. */
  static const cl_uint zeros = 0;
  size_t pattern = !device->properties.is_cpu && (offset | bytes) % sizeof zeros == 0 ? 4 : 1;
  return opencl_check(clEnqueueFillBuffer(opencl->compute, buffer, &zeros, pattern, offset, bytes,
                                          0, NULL, (cl_event *)done),
                      "clEnqueueFillBuffer");
}

MirroredStatus opencl_mark(Device *device, Fence **done) {
  return opencl_check(
      clEnqueueMarkerWithWaitList(((OpenCL *)device)->compute, 0, NULL, (cl_event *)done),
      "clEnqueueMarkerWithWaitList");
}

MirroredStatus opencl_follow(Device *device, Fence *fence) {
  OpenCL *opencl = (OpenCL *)device;
  cl_event event = (cl_event)fence;
  TRY(note_fault(opencl, event_error(event)));
  return opencl_check(clEnqueueBarrierWithWaitList(opencl->compute, 1, &event, NULL),
                      "clEnqueueBarrierWithWaitList");
}

MirroredStatus opencl_order(Device *device, void *queue, Order order) {
  OpenCL *opencl = (OpenCL *)device;
  if (queue == opencl->compute) return MIRRORED_OK;
  cl_context context = NULL;
  if (clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL) ||
      context != opencl->context)
    return FAIL_ARGUMENT("the stream is not a cl_command_queue of the context's cl_context");
  cl_command_queue first = order == ORDER_BEFORE ? opencl->compute : queue;
  cl_command_queue second = order == ORDER_BEFORE ? queue : opencl->compute;
  cl_event event = NULL;
  cl_int error = clEnqueueMarkerWithWaitList(first, 0, NULL, &event);
  if (!error) error = clFlush(first);
  if (!error) error = clEnqueueBarrierWithWaitList(second, 1, &event, NULL);
  if (event) clReleaseEvent(event);
  return error ? note_fault(opencl, clFinish(first)) : MIRRORED_OK;
}

MirroredStatus opencl_wait(Device *device, Fence *fence) {
  OpenCL *opencl = (OpenCL *)device;
  cl_event event = (cl_event)fence;
  clFlush(opencl->compute);
  cl_int error = clWaitForEvents(1, &event);
  return note_fault(opencl, error ? error : event_error(event));
}

MirroredStatus opencl_finish(Device *device) {
  OpenCL *opencl = (OpenCL *)device;
  cl_int computed = clFinish(opencl->compute);
  cl_int copied = clFinish(opencl->copies);
  TRY(note_fault(opencl, computed ? computed : copied));
  return opencl_check_fault(opencl);
}

void opencl_retain(Fence *fence) {
  clRetainEvent((cl_event)fence);
}

void opencl_release(Fence *fence) {
  clReleaseEvent((cl_event)fence);
}
