/* Building programs and launching their kernels. */
#include <stdlib.h>
#include <string.h>

#include "opencl.h"

static const char build_options[] = "-cl-std=CL1.2";

/* Remembers its arguments, since setting one costs about as much as the rest of a launch. */
struct Kernel {
  Kernel *next;
  cl_kernel handle;
  bool remembers;
  size_t releases;
  void *buffers[LAUNCH_MAX_BUFFERS];
  uint64_t words[LAUNCH_MAX_WORDS];
  cl_mem dealer;
};

struct Program {
  cl_program handle;
  Kernel *kernels;
};

MirroredStatus opencl_describe_compiler(Device *device, Text *description) {
  static const cl_device_info facts[] = {CL_DEVICE_VENDOR, CL_DEVICE_NAME, CL_DEVICE_VERSION,
                                         CL_DRIVER_VERSION, CL_DEVICE_EXTENSIONS};
  OpenCL *opencl = (OpenCL *)device;
  for (size_t i = 0; i < sizeof facts / sizeof facts[0]; i++) {
    opencl_device_text(opencl->id, facts[i], description);
    text_add(description, "\n");
  }
  cl_platform_id platform = NULL;
  char version[1024] = {0}; /* PoCL names its LLVM here */
  clGetDeviceInfo(opencl->id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL);
  clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
  const char *extra = getenv("POCL_EXTRA_BUILD_FLAGS");
  text_printf(description, "%s\n%s%s %s\n", version, build_options, opencl_dealer_options(opencl),
              extra ? extra : "");
  return MIRRORED_OK;
}

static MirroredStatus fail_with_log(OpenCL *opencl, cl_program handle) {
  size_t size = 0;
  clGetProgramBuildInfo(handle, opencl->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (log) clGetProgramBuildInfo(handle, opencl->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  error_set("the OpenCL compiler failed:\n%s", log ? log : "");
  free(log);
  return MIRRORED_ERROR_COMPILE;
}

/* Takes the handle over, even if it fails. */
static MirroredStatus build(OpenCL *opencl, cl_program handle, const char *options,
                            Program **program) {
  cl_int error = clBuildProgram(handle, 1, &opencl->id, options, NULL, NULL);
  MirroredStatus status = error == CL_BUILD_PROGRAM_FAILURE ? fail_with_log(opencl, handle)
                                                            : opencl_check(error, "clBuildProgram");
  if (error == CL_INVALID_BUILD_OPTIONS)
    status = FAIL(MIRRORED_ERROR_COMPILE, "the OpenCL compiler refuses the flags \"%s\"", options);
  if (status == MIRRORED_OK) {
    *program = calloc(1, sizeof **program);
    if (*program) {
      (*program)->handle = handle;
      return MIRRORED_OK;
    }
    status = FAIL_HOST_MEMORY("a program");
  }
  clReleaseProgram(handle);
  return status;
}

/* The application's context may have other devices, each with a place in these lists. */
static void read_binary(OpenCL *opencl, cl_program handle, Text *binary) {
  enum { MAX_DEVICES = 64 };
  cl_device_id ids[MAX_DEVICES] = {0};
  size_t sizes[MAX_DEVICES] = {0};
  char *binaries[MAX_DEVICES] = {0};
  cl_uint count = 0;
  if (clGetProgramInfo(handle, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL) ||
      clGetProgramInfo(handle, CL_PROGRAM_DEVICES, sizeof ids, ids, NULL) ||
      clGetProgramInfo(handle, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL))
    return;
  bool complete = true;
  for (size_t i = 0; i < count; i++) {
    binaries[i] = malloc(sizes[i] + 1);
    complete = complete && binaries[i];
  }
  complete = complete &&
             !clGetProgramInfo(handle, CL_PROGRAM_BINARIES, count * sizeof(char *), binaries, NULL);
  for (size_t i = 0; i < count; i++) {
    if (complete && ids[i] == opencl->id) text_append(binary, binaries[i], sizes[i]);
    free(binaries[i]);
  }
}

static MirroredStatus build_source(OpenCL *opencl, const char *text, const Text *options,
                                   Program **program) {
  TRY(text_status(options));
  cl_int error = CL_SUCCESS;
  cl_program handle = clCreateProgramWithSource(opencl->context, 1, &text, NULL, &error);
  TRY(opencl_check(error, "clCreateProgramWithSource"));
  return build(opencl, handle, options->data, program);
}

MirroredStatus opencl_compile(Device *device, const Source *source, Text *binary,
                              Program **program) {
  OpenCL *opencl = (OpenCL *)device;
  Text options = {0};
  text_printf(&options, "%s%s", source->flags,
              strstr(source->flags, "-cl-std=") ? "" : build_options);
  if (opencl->has_ptx_atomics) text_add(&options, " -DMIRRORED_PTX_ATOMICS");
  if (!source->is_own) text_add(&options, opencl_dealer_options(opencl));
  MirroredStatus status = build_source(opencl, source->text, &options, program);
  text_free(&options);
  TRY(status);
  if (binary) read_binary(opencl, (*program)->handle, binary);
  opencl_drain_at_exit(opencl);
  return MIRRORED_OK;
}

MirroredStatus opencl_load(Device *device, const char *binary, size_t bytes, Program **program) {
  OpenCL *opencl = (OpenCL *)device;
  cl_int error = CL_SUCCESS;
  const unsigned char *data = (const unsigned char *)binary;
  cl_program handle =
      clCreateProgramWithBinary(opencl->context, 1, &opencl->id, &bytes, &data, NULL, &error);
  TRY(opencl_check(error, "clCreateProgramWithBinary"));
  TRY(build(opencl, handle, build_options, program));
  opencl_drain_at_exit(opencl);
  return MIRRORED_OK;
}

MirroredStatus opencl_find_kernel(Program *program, const char *name, Kernel **kernel) {
  Kernel *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a kernel");
  cl_int error = CL_SUCCESS;
  made->handle = clCreateKernel(program->handle, name, &error);
  if (error != CL_SUCCESS) {
    free(made);
    if (error == CL_INVALID_KERNEL_NAME)
      return FAIL(MIRRORED_ERROR_COMPILE, "there is no kernel \"%s\"; declare it __kernel", name);
    return opencl_check(error, "clCreateKernel");
  }
  made->next = program->kernels;
  *kernel = program->kernels = made;
  return MIRRORED_OK;
}

void opencl_unload(Program *program) {
  while (program->kernels) {
    Kernel *kernel = program->kernels;
    program->kernels = kernel->next;
    clReleaseKernel(kernel->handle);
    free(kernel);
  }
  clReleaseProgram(program->handle);
  free(program);
}

static MirroredStatus set_arguments(OpenCL *opencl, Kernel *kernel, const Launch *launch) {
  size_t releases = opencl->releases;
  bool remembers = kernel->remembers && kernel->releases == releases;
  kernel->remembers = false;
  cl_uint index = 0;
  for (; index < launch->buffer_count; index++) {
    if (remembers && kernel->buffers[index] == launch->buffers[index]) continue;
    kernel->buffers[index] = launch->buffers[index];
    TRY(opencl_check(clSetKernelArg(kernel->handle, index, sizeof(cl_mem), &launch->buffers[index]),
                     "clSetKernelArg"));
  }
  size_t bytes = launch->word_count * sizeof(uint64_t);
  if (!remembers || memcmp(kernel->words, launch->words, bytes) != 0) {
    memcpy(kernel->words, launch->words, bytes);
    TRY(opencl_check(clSetKernelArg(kernel->handle, index, bytes, launch->words),
                     "clSetKernelArg"));
  }
  cl_mem dealer = launch->groups > 1 ? opencl->dealer : NULL;
  if (opencl->dealer && (!remembers || kernel->dealer != dealer)) {
    kernel->dealer = dealer;
    TRY(opencl_check(clSetKernelArg(kernel->handle, index + 1, sizeof(cl_mem), &dealer),
                     "clSetKernelArg"));
  }
  kernel->remembers = true;
  kernel->releases = releases;
  return MIRRORED_OK;
}

static MirroredStatus enqueue(OpenCL *opencl, Kernel *kernel, cl_uint axes, const size_t *items,
                              const size_t *group, Fence **done) {
  TRY(opencl_check(clEnqueueNDRangeKernel(opencl->compute, kernel->handle, axes, NULL, items, group,
                                          0, NULL, (cl_event *)done),
                   "clEnqueueNDRangeKernel"));
  if (!opencl->base.properties.is_cpu)
    clFlush(opencl->compute); /* or it may not start until a wait */
  return MIRRORED_OK;
}

MirroredStatus opencl_launch(Device *device, Kernel *kernel, const Launch *launch, Fence **done) {
  OpenCL *opencl = (OpenCL *)device;
  TRY(opencl_check_fault(opencl));
  TRY(set_arguments(opencl, kernel, launch));
  size_t items = launch->groups * launch->group_size;
  return enqueue(opencl, kernel, 1, &items, &launch->group_size, done);
}

MirroredStatus opencl_launch_grid(Device *device, Kernel *kernel, const GridLaunch *launch,
                                  Fence **done) {
  OpenCL *opencl = (OpenCL *)device;
  TRY(opencl_check_fault(opencl));
  for (cl_uint i = 0; i < launch->count; i++) {
    const GridParameter *parameter = &launch->parameters[i];
    TRY(opencl_check(clSetKernelArg(kernel->handle, i, parameter->bytes, parameter->value),
                     "clSetKernelArg"));
  }
  return enqueue(opencl, kernel, launch->ndim, launch->items, launch->group, done);
}

static MirroredStatus ask(const OpenCL *opencl, const Kernel *kernel,
                          cl_kernel_work_group_info which, size_t bytes, void *value) {
  return opencl_check(
      clGetKernelWorkGroupInfo(kernel->handle, opencl->id, which, bytes, value, NULL),
      "clGetKernelWorkGroupInfo");
}

MirroredStatus opencl_inspect(Device *device, Kernel *kernel, KernelFacts *facts) {
  const OpenCL *opencl = (OpenCL *)device;
  cl_ulong private_bytes = 0;
  TRY(ask(opencl, kernel, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof private_bytes, &private_bytes));
  facts->local_bytes = private_bytes;
  TRY(ask(opencl, kernel, CL_KERNEL_WORK_GROUP_SIZE, sizeof facts->max_group_size,
          &facts->max_group_size));
  return ask(opencl, kernel, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof facts->required_group,
             facts->required_group);
}
