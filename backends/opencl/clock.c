/* Times, from profiling events. Profiling costs every command something, so the compute queue has
 * it only when a log asks, and an application's queue may not have it at all.
 *
 * Drivers differ on what a marker's times mean, so a tick is a real command: a fill of a few bytes.
 * Without profiling on the compute queue, it runs on a queue of its own between two points of that
 * one. */
#include "opencl.h"

static MirroredStatus set_up(OpenCL *opencl) {
  cl_int error = CL_SUCCESS;
  if (!opencl->dial)
    opencl->dial =
        clCreateBuffer(opencl->context, CL_MEM_READ_WRITE, sizeof(cl_uint), NULL, &error);
  TRY(opencl_check(error, "clCreateBuffer"));
  if (!opencl->ticks && !opencl->base.properties.times_queue)
    opencl->ticks =
        clCreateCommandQueue(opencl->context, opencl->id, CL_QUEUE_PROFILING_ENABLE, &error);
  return opencl_check(error, "clCreateCommandQueue");
}

/* after may be NULL. */
static MirroredStatus fill(const OpenCL *opencl, cl_command_queue queue, Fence *after,
                           Fence **done) {
  static const cl_uint zero = 0;
  cl_event event = (cl_event)after;
  TRY(opencl_check(clEnqueueFillBuffer(queue, opencl->dial, &zero, sizeof zero, 0, sizeof zero,
                                       after ? 1 : 0, after ? &event : NULL, (cl_event *)done),
                   "clEnqueueFillBuffer"));
  clFlush(queue);
  return MIRRORED_OK;
}

MirroredStatus opencl_tick(Device *device, Fence **done) {
  OpenCL *opencl = (OpenCL *)device;
  TRY(opencl_check_fault(opencl));
  TRY(set_up(opencl));
  if (!opencl->ticks) return fill(opencl, opencl->compute, NULL, done);
  Fence *before = NULL;
  TRY(opencl_mark(device, &before));
  clFlush(opencl->compute);
  MirroredStatus status = fill(opencl, opencl->ticks, before, done);
  opencl_release(before);
  TRY(status);
  status = opencl_follow(device, *done);
  if (status != MIRRORED_OK) opencl_release(*done);
  return status;
}

static bool read_time(cl_event event, cl_profiling_info which, Nanoseconds *time) {
  cl_ulong value = 0;
  cl_int error = clGetEventProfilingInfo(event, which, sizeof value, &value, NULL);
  *time = (Nanoseconds)(value & INT64_MAX);
  return error == CL_SUCCESS && value != 0;
}

Reading opencl_read_times(Device *device, Fence *fence, Interval *when) {
  (void)device;
  cl_event event = (cl_event)fence;
  cl_int state = -1;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  if (state > CL_COMPLETE) return READING_PENDING;
  bool is_known = state == CL_COMPLETE &&
                  read_time(event, CL_PROFILING_COMMAND_START, &when->begin) &&
                  read_time(event, CL_PROFILING_COMMAND_END, &when->end);
  return is_known ? READING_KNOWN : READING_UNKNOWN;
}

void opencl_free_clock(const OpenCL *opencl) {
  if (opencl->ticks) clReleaseCommandQueue(opencl->ticks);
  if (opencl->dial) clReleaseMemObject(opencl->dial);
}
