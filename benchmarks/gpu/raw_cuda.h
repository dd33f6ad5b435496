/* The CUDA driver without Mirrored, on the same device and a stream of its own. The driver is
 * loaded and not linked, so that this builds where there is none. */
#ifndef GPU_RAW_CUDA_H
#define GPU_RAW_CUDA_H

#include <cuda.h>
#include <mirrored/context.h>

#define RAW_FUNCTIONS(X)  \
  X(cuCtxSetCurrent)      \
  X(cuDeviceGetAttribute) \
  X(cuLaunchKernel)       \
  X(cuMemAlloc)           \
  X(cuMemFree)            \
  X(cuMemFreeHost)        \
  X(cuMemHostAlloc)       \
  X(cuMemcpyDtoDAsync)    \
  X(cuMemcpyDtoHAsync)    \
  X(cuMemcpyHtoDAsync)    \
  X(cuMemsetD8Async)      \
  X(cuModuleGetFunction)  \
  X(cuModuleLoadData)     \
  X(cuModuleUnload)       \
  X(cuStreamCreate)       \
  X(cuStreamDestroy)      \
  X(cuStreamSynchronize)

typedef struct {
  CUdevice device;
  CUstream stream;
#define RAW_MEMBER(name) __typeof__(name) *(name);
  RAW_FUNCTIONS(RAW_MEMBER)
} RawCuda;

extern RawCuda raw;

/* Makes the context's CUcontext current on this thread. */
void raw_open(const MirroredContext *context);
void raw_close(void);

/* Waits for the stream, and returns the seconds since start. */
double raw_finish(double start);

/* New device memory: a copy of data, or undefined if that is NULL. */
CUdeviceptr raw_allocate(size_t bytes, const void *data);
void raw_read(CUdeviceptr address, size_t bytes, void *data);

/* With NVRTC, for this device. Functions are device functions unless they are marked. */
CUmodule raw_compile(const char *source);

#endif
