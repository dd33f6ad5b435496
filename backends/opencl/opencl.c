/* The OpenCL backend: opening a device, and the table. */
#include "opencl.h"

#include <stdlib.h>

extern const Backend opencl_backend;

static MirroredStatus create_queue(OpenCL *opencl, size_t index,
                                   cl_command_queue_properties profiling) {
  if (index == OPTION_UNSET) index = opencl_default_device();
  TRY(opencl_device_at(index, &opencl->id));
  cl_int error = CL_SUCCESS;
  opencl->context = clCreateContext(NULL, 1, &opencl->id, NULL, NULL, &error);
  TRY(opencl_check(error, "clCreateContext"));
  opencl->compute = clCreateCommandQueue(opencl->context, opencl->id, profiling, &error);
  return opencl_check(error, "clCreateCommandQueue");
}

static MirroredStatus adopt_queue(OpenCL *opencl, cl_command_queue queue) {
  cl_context context = NULL;
  cl_command_queue_properties properties = 0;
  if (clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL) ||
      clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &opencl->id, NULL) ||
      clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL))
    return FAIL_ARGUMENT("the queue is not a cl_command_queue");
  if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    return FAIL_ARGUMENT("the queue is out-of-order (CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); "
                         "pass an in-order one");
  TRY(opencl_check(clRetainContext(context), "clRetainContext"));
  opencl->context = context;
  TRY(opencl_check(clRetainCommandQueue(queue), "clRetainCommandQueue"));
  opencl->compute = queue;
  return MIRRORED_OK;
}

/* Out of order, so that a copy that waits for a slow kernel holds up no other. */
static MirroredStatus create_copy_queue(OpenCL *opencl, cl_command_queue_properties profiling) {
  cl_command_queue_properties possible = 0;
  clGetDeviceInfo(opencl->id, CL_DEVICE_QUEUE_PROPERTIES, sizeof possible, &possible, NULL);
  cl_int error = CL_SUCCESS;
  opencl->copies =
      clCreateCommandQueue(opencl->context, opencl->id,
                           (possible & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) | profiling, &error);
  return opencl_check(error, "clCreateCommandQueue");
}

static bool is_profiled(cl_command_queue queue) {
  cl_command_queue_properties properties = 0;
  clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
  return properties & CL_QUEUE_PROFILING_ENABLE;
}

static MirroredStatus set_up(OpenCL *opencl, const Options *options, void *queue) {
  cl_command_queue_properties profiling = options->is_timed ? CL_QUEUE_PROFILING_ENABLE : 0;
  TRY(queue ? adopt_queue(opencl, queue) : create_queue(opencl, options->device, profiling));
  TRY(opencl_read_properties(opencl));
  opencl->base.properties.times_queue = is_profiled(opencl->compute);
  TRY(create_copy_queue(opencl, profiling));
  TRY(opencl_choose_buffers(opencl, options->zero_copy));
  return opencl_make_dealer(opencl);
}

static void close_opencl(Device *device) {
  OpenCL *opencl = (OpenCL *)device;
  opencl_forget_at_exit(opencl);
#ifdef MIRRORED_WITH_CLBLAST
  opencl_leave_clblast(opencl);
#endif
  opencl_free_clock(opencl);
  if (opencl->dealer) clReleaseMemObject(opencl->dealer);
  if (opencl->copies) clReleaseCommandQueue(opencl->copies);
  if (opencl->compute) clReleaseCommandQueue(opencl->compute);
  if (opencl->context) clReleaseContext(opencl->context);
  free(opencl);
}

static MirroredStatus open_opencl(const Options *options, void *queue, Device **device) {
  OpenCL *opencl = calloc(1, sizeof *opencl);
  if (!opencl) return FAIL_HOST_MEMORY("a device");
  opencl->base.backend = &opencl_backend;
  MirroredStatus status = set_up(opencl, options, queue);
  if (status == MIRRORED_OK) {
    *device = &opencl->base;
  } else {
    close_opencl(&opencl->base);
  }
  return status;
}

static void *native(Device *device, MirroredNative which) {
  OpenCL *opencl = (OpenCL *)device;
  switch (which) {
  case MIRRORED_NATIVE_CONTEXT: return opencl->context;
  case MIRRORED_NATIVE_DEVICE: return opencl->id;
  case MIRRORED_NATIVE_QUEUE: return opencl->compute;
  }
  return NULL;
}

const Backend opencl_backend = {
    .name = "opencl",
    .count_devices = opencl_count_devices,
    .find_accelerator = opencl_find_accelerator,
    .open = open_opencl,
    .close = close_opencl,
    .native = native,
    .allocate = opencl_allocate,
    .borrow = opencl_borrow,
    .share = opencl_share,
    .free = opencl_free,
    .copy = opencl_copy,
    .zero = opencl_zero,
    .launch = opencl_launch,
    .launch_grid = opencl_launch_grid,
#ifdef MIRRORED_WITH_CLBLAST
    .multiply = opencl_multiply,
#endif
    .describe_compiler = opencl_describe_compiler,
    .compile = opencl_compile,
    .load = opencl_load,
    .find_kernel = opencl_find_kernel,
    .unload = opencl_unload,
    .inspect = opencl_inspect,
    .mark = opencl_mark,
    .tick = opencl_tick,
    .read_times = opencl_read_times,
    .follow = opencl_follow,
    .order = opencl_order,
    .wait = opencl_wait,
    .finish = opencl_finish,
    .retain = opencl_retain,
    .release = opencl_release,
};
