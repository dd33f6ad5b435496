#include "shim.h"

#include <stdio.h>
#include <string.h>

#include "support/wrap.h"

Shim shim;

static cl_int count_event(cl_int error, const cl_event *done) {
  shim.events += !error && done;
  return error;
}

WRAP(cl_int, clGetPlatformIDs, cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  enum { PLATFORM_NOT_FOUND = -1001 }; /* the ICD loader's own error */
  return shim.no_driver ? PLATFORM_NOT_FOUND : __real_clGetPlatformIDs(room, platforms, count);
}

WRAP(cl_int, clGetDeviceInfo, cl_device_id device, cl_device_info which, size_t room, void *value,
     size_t *size) {
  shim.device_queries++;
  cl_int error = __real_clGetDeviceInfo(device, which, room, value, size);
  if (error || !value) return error;
  if (which == CL_DEVICE_TYPE && shim.type) *(cl_device_type *)value = shim.type;
  if (which == CL_DEVICE_HOST_UNIFIED_MEMORY &&
      (shim.type == CL_DEVICE_TYPE_GPU || shim.caches_host_memory))
    *(cl_bool *)value = CL_FALSE;
  if (which == CL_DEVICE_MAX_COMPUTE_UNITS && shim.compute_units)
    *(cl_uint *)value = shim.compute_units;
  if (which == CL_DEVICE_VERSION && shim.version) snprintf(value, room, "%s", shim.version);
  if (which == CL_DEVICE_DOUBLE_FP_CONFIG && shim.no_float64) *(cl_device_fp_config *)value = 0;
  if (which == CL_DEVICE_EXTENSIONS && shim.no_float64) {
    char *extension = strstr(value, "cl_khr_fp64");
    if (extension) memset(extension, ' ', strlen("cl_khr_fp64"));
  }
  return error;
}

WRAP(cl_mem, clCreateBuffer, cl_context context, cl_mem_flags flags, size_t bytes, void *host,
     cl_int *error) {
  shim.buffers_made++;
  if (flags & CL_MEM_ALLOC_HOST_PTR) shim.bytes_pinned += bytes;
  if (shim.caches_host_memory && (flags & CL_MEM_USE_HOST_PTR))
    flags ^= CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;
  return __real_clCreateBuffer(context, flags, bytes, host, error);
}

WRAP(cl_int, clEnqueueWriteBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
     size_t offset, size_t bytes, const void *host, cl_uint count, const cl_event *after,
     cl_event *done) {
  if (shim.copy_error) return shim.copy_error;
  shim.bytes_written += bytes;
  return count_event(
      __real_clEnqueueWriteBuffer(queue, buffer, blocking, offset, bytes, host, count, after, done),
      done);
}

WRAP(cl_int, clEnqueueReadBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocking,
     size_t offset, size_t bytes, void *host, cl_uint count, const cl_event *after,
     cl_event *done) {
  if (shim.copy_error) return shim.copy_error;
  shim.bytes_read += bytes;
  return count_event(
      __real_clEnqueueReadBuffer(queue, buffer, blocking, offset, bytes, host, count, after, done),
      done);
}

WRAP(cl_int, clEnqueueMarkerWithWaitList, cl_command_queue queue, cl_uint count,
     const cl_event *after, cl_event *done) {
  if (shim.marker_error) return shim.marker_error;
  return count_event(__real_clEnqueueMarkerWithWaitList(queue, count, after, done), done);
}

WRAP(cl_int, clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel, cl_uint ndim,
     const size_t *first, const size_t *items, const size_t *group, cl_uint count,
     const cl_event *after, cl_event *done) {
  if (shim.launch_error) return shim.launch_error;
  return count_event(
      __real_clEnqueueNDRangeKernel(queue, kernel, ndim, first, items, group, count, after, done),
      done);
}

/* A failed wait still waits, so that nothing is left running in freed memory. */
WRAP(cl_int, clWaitForEvents, cl_uint count, const cl_event *events) {
  cl_int error = __real_clWaitForEvents(count, events);
  return shim.wait_error ? shim.wait_error : error;
}

/* ---- These only count events ---- */

WRAP(cl_int, clEnqueueFillBuffer, cl_command_queue queue, cl_mem buffer, const void *pattern,
     size_t size, size_t offset, size_t bytes, cl_uint count, const cl_event *after,
     cl_event *done) {
  return count_event(
      __real_clEnqueueFillBuffer(queue, buffer, pattern, size, offset, bytes, count, after, done),
      done);
}

WRAP(cl_int, clEnqueueUnmapMemObject, cl_command_queue queue, cl_mem buffer, void *host,
     cl_uint count, const cl_event *after, cl_event *done) {
  return count_event(__real_clEnqueueUnmapMemObject(queue, buffer, host, count, after, done), done);
}

WRAP(cl_int, clRetainEvent, cl_event event) {
  shim.events++;
  return __real_clRetainEvent(event);
}

WRAP(cl_int, clReleaseEvent, cl_event event) {
  shim.events--;
  return __real_clReleaseEvent(event);
}
