#include "raw_opencl.h"

#include "check.h"

cl_context context_of(cl_command_queue queue) {
  cl_context context;
  CHECK_PEER(clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL));
  return context;
}

cl_device_id device_of(cl_command_queue queue) {
  cl_device_id device;
  CHECK_PEER(clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL));
  return device;
}

cl_command_queue queue_of(const MirroredContext *context) {
  void *queue;
  check(mirrored_context_native(context, MIRRORED_NATIVE_QUEUE, &queue));
  return queue;
}

cl_command_queue queue_beside(const MirroredContext *context) {
  cl_int error;
  cl_device_id device = device_of(queue_of(context));
  cl_context own = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
  check_peer(error, "clCreateContext");
  cl_command_queue queue = clCreateCommandQueue(own, device, 0, &error);
  check_peer(error, "clCreateCommandQueue");
  clReleaseContext(own);
  return queue;
}

cl_kernel build_kernel(cl_command_queue queue, const char *source, const char *name) {
  cl_int error;
  cl_program program = clCreateProgramWithSource(context_of(queue), 1, &source, NULL, &error);
  check_peer(error, "clCreateProgramWithSource");
  CHECK_PEER(clBuildProgram(program, 0, NULL, "", NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, name, &error);
  check_peer(error, "clCreateKernel");
  clReleaseProgram(program);
  return kernel;
}

cl_mem buffer_from(cl_command_queue queue, void *data, size_t bytes) {
  cl_device_type type;
  CHECK_PEER(clGetDeviceInfo(device_of(queue), CL_DEVICE_TYPE, sizeof type, &type, NULL));
  cl_mem_flags flags = type & CL_DEVICE_TYPE_CPU ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR;
  cl_int error;
  cl_mem buffer = clCreateBuffer(context_of(queue), flags, bytes, data, &error);
  check_peer(error, "clCreateBuffer");
  return buffer;
}
