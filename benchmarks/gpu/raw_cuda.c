#include "raw_cuda.h"

#include <dlfcn.h>
#include <nvrtc.h>
#include <stdlib.h>
#include <string.h>

#include "harness/harness.h"

RawCuda raw;

static void bind(void *library, const char *symbol, void *function) {
  void *address = dlsym(library, symbol);
  if (!address) fail("the CUDA driver has no %s", symbol);
  memcpy(function, &address, sizeof address);
}

/* cuda.h turns a name into that of its current version, such as cuMemAlloc_v2. */
#define SPELL(name) #name
#define BIND(name) bind(library, SPELL(name), (void *)&raw.name);

void raw_open(const MirroredContext *context) {
  void *library = dlopen("libcuda.so.1", RTLD_LAZY);
  if (!library) fail("%s", dlerror());
  RAW_FUNCTIONS(BIND)
  void *native, *device;
  check(mirrored_context_native(context, MIRRORED_NATIVE_CONTEXT, &native));
  check(mirrored_context_native(context, MIRRORED_NATIVE_DEVICE, &device));
  raw.device = (CUdevice)(intptr_t)device;
  CHECK_PEER(raw.cuCtxSetCurrent(native));
  CHECK_PEER(raw.cuStreamCreate(&raw.stream, CU_STREAM_NON_BLOCKING));
}

void raw_close(void) {
  CHECK_PEER(raw.cuStreamDestroy(raw.stream));
  CHECK_PEER(raw.cuCtxSetCurrent(NULL));
}

double raw_finish(double start) {
  CHECK_PEER(raw.cuStreamSynchronize(raw.stream));
  return now() - start;
}

CUdeviceptr raw_allocate(size_t bytes, const void *data) {
  CUdeviceptr address;
  CHECK_PEER(raw.cuMemAlloc(&address, bytes));
  if (data) CHECK_PEER(raw.cuMemcpyHtoDAsync(address, data, bytes, raw.stream));
  raw_finish(0);
  return address;
}

void raw_read(CUdeviceptr address, size_t bytes, void *data) {
  CHECK_PEER(raw.cuMemcpyDtoHAsync(data, address, bytes, raw.stream));
  raw_finish(0);
}

static int attribute(CUdevice_attribute which) {
  int value;
  CHECK_PEER(raw.cuDeviceGetAttribute(&value, which, raw.device));
  return value;
}

CUmodule raw_compile(const char *source) {
  Label target = label("-arch=sm_%d%d", attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
                       attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
  /* Line numbers change no instruction, and the driver's test double needs them. */
  const char *options[] = {target.text, "-default-device", "-lineinfo"};
  nvrtcProgram program;
  size_t size;
  CHECK_PEER(nvrtcCreateProgram(&program, source, "peer", 0, NULL, NULL));
  if (nvrtcCompileProgram(program, COUNT_OF(options), options) != NVRTC_SUCCESS) {
    CHECK_PEER(nvrtcGetProgramLogSize(program, &size));
    char *log = allocate(size + 1, 1);
    CHECK_PEER(nvrtcGetProgramLog(program, log));
    fail("NVRTC failed with %s:\n%s", target.text, log);
  }
  CHECK_PEER(nvrtcGetCUBINSize(program, &size));
  char *cubin = allocate(size, 1);
  CHECK_PEER(nvrtcGetCUBIN(program, cubin));
  CHECK_PEER(nvrtcDestroyProgram(&program));
  CUmodule module;
  CHECK_PEER(raw.cuModuleLoadData(&module, cubin));
  free(cubin);
  return module;
}
