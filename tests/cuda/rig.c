#include "rig.h"

#include <nvrtc.h>
#include <stdio.h>
#include <string.h>

/* After a fault these all fail, and the context's end frees everything instead. */
#define DESTROYER(name, call)                \
  static MirroredStatus name(void *handle) { \
    (void)(call);                            \
    return MIRRORED_OK;                      \
  }
DESTROYER(destroy_context, CU(cuCtxDestroy)(handle))
DESTROYER(destroy_stream, CU(cuStreamDestroy)(handle))
DESTROYER(destroy_event, CU(cuEventDestroy)(handle))
DESTROYER(free_memory, (CU(cuCtxSynchronize)(), CU(cuMemFree)((uintptr_t)handle)))
DESTROYER(free_pinned, (CU(cuCtxSynchronize)(), CU(cuMemFreeHost)(handle)))
DESTROYER(unload_module, (CU(cuCtxSynchronize)(), CU(cuModuleUnload)(handle)))

static MirroredStatus release_primary(void *handle) {
  (void)handle;
  ASSERT_CU(CU(cuCtxSetCurrent)(NULL));
  ASSERT_CU(CU(cuDevicePrimaryCtxRelease)(0));
  return MIRRORED_OK;
}

CUcontext rig_start(void) {
  CUcontext context = NULL;
  ASSERT_CU(CU(cuInit)(0));
  ASSERT_CU(CU(cuDevicePrimaryCtxRetain)(&context, 0));
  ASSERT_CU(CU(cuCtxSetCurrent)(context));
  test_defer(context, release_primary);
  return context;
}

CUcontext rig_other_context(CUdevice device) {
  CUcontext context = NULL;
  ASSERT_CU(CU(cuCtxCreate_v2)(&context, 0, device));
  test_cuda_pop();
  test_defer(context, destroy_context);
  return context;
}

CUstream rig_stream(unsigned flags) {
  CUstream stream = NULL;
  ASSERT_CU(CU(cuStreamCreate)(&stream, flags));
  test_defer(stream, destroy_stream);
  return stream;
}

CUevent rig_event(void) {
  CUevent event = NULL;
  ASSERT_CU(CU(cuEventCreate)(&event, CU_EVENT_DISABLE_TIMING));
  test_defer(event, destroy_event);
  return event;
}

CUdeviceptr rig_memory(size_t bytes) {
  CUdeviceptr address = 0;
  ASSERT_CU(CU(cuMemAlloc)(&address, bytes));
  test_defer((void *)(uintptr_t)address, free_memory); /* NOLINT(performance-no-int-to-ptr) */
  return address;
}

void *rig_pinned(size_t bytes) {
  void *memory = NULL;
  ASSERT_CU(CU(cuMemHostAlloc)(&memory, bytes, 0));
  test_defer(memory, free_pinned);
  return memory;
}

CUdeviceptr rig_ints(size_t count, int value) {
  int *values = test_allocate(count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = value;
  CUdeviceptr address = rig_memory(count * sizeof *values);
  ASSERT_CU(CU(cuMemcpyHtoD)(address, values, count * sizeof *values));
  ASSERT_CU(CU(cuStreamSynchronize)(NULL));
  return address;
}

int rig_int_at(CUdeviceptr ints, size_t index) {
  int value = 0;
  ASSERT_CU(CU(cuMemcpyDtoH)(&value, ints + index * sizeof value, sizeof value));
  return value;
}

/* ---- Kernels ---- */

char *rig_compile(const char *source, const char *architecture, bool with_lines) {
  char target[32];
  snprintf(target, sizeof target, "-arch=%s", architecture);
  nvrtcProgram program = NULL;
  ck_assert_int_eq(nvrtcCreateProgram(&program, source, "test.cu", 0, NULL, NULL), NVRTC_SUCCESS);
  size_t bytes = 0;
  if (nvrtcCompileProgram(program, 1 + with_lines, (const char *[]){target, "-lineinfo"})) {
    nvrtcGetProgramLogSize(program, &bytes);
    char *log = test_allocate(bytes, 1);
    nvrtcGetProgramLog(program, log);
    test_fail(__FILE__, __LINE__, "NVRTC failed: %s", log);
  }
  bool is_cubin = strncmp(architecture, "sm_", 3) == 0;
  ck_assert_int_eq((is_cubin ? nvrtcGetCUBINSize : nvrtcGetPTXSize)(program, &bytes), 0);
  char *image = test_allocate(bytes, 1);
  ck_assert_int_eq((is_cubin ? nvrtcGetCUBIN : nvrtcGetPTX)(program, image), 0);
  nvrtcDestroyProgram(&program);
  return image;
}

CUmodule rig_load(const void *image) {
  CUmodule module = NULL;
  ASSERT_CU(CU(cuModuleLoadData)(&module, image));
  test_defer(module, unload_module);
  return module;
}

CUfunction rig_kernel(const char *body) {
  int major = 0, minor = 0;
  ASSERT_CU(CU(cuDeviceGetAttribute)(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 0));
  ASSERT_CU(CU(cuDeviceGetAttribute)(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0));
  char architecture[32], source[1024];
  snprintf(architecture, sizeof architecture, "sm_%d%d", major, minor);
  snprintf(source, sizeof source,
           "extern \"C\" __global__ void planted(int *x, int n) {\n"
           "  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;\n"
           "  %s\n"
           "}\n",
           body);
  CUmodule module = rig_load(rig_compile(source, architecture, true));
  CUfunction kernel = NULL;
  ASSERT_CU(CU(cuModuleGetFunction)(&kernel, module, "planted"));
  return kernel;
}

CUresult rig_launch(CUfunction kernel, unsigned blocks, unsigned threads, CUstream stream,
                    CUdeviceptr x, int n) {
  return CU(cuLaunchKernel)(kernel, blocks, 1, 1, threads, 1, 1, 0, stream, (void *[]){&x, &n},
                            NULL);
}

CUresult rig_run(CUfunction kernel, unsigned blocks, unsigned threads, CUdeviceptr x, int n) {
  ASSERT_CU(rig_launch(kernel, blocks, threads, NULL, x, n));
  return CU(cuStreamSynchronize)(NULL);
}
