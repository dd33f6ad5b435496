/* The part of CUDA's driver API that we use, declared here and loaded at run time, so that the
 * library builds and starts without CUDA. tests/backend/cuda/abi.c compares it with cuda.h. */
#ifndef CUDA_DRIVER_H
#define CUDA_DRIVER_H

#include "base/error.h"

typedef unsigned CudaResult;
typedef unsigned long long CudaAddress;
typedef struct CUctx_st *CudaContext;
typedef struct CUstream_st *CudaStream;
typedef struct CUevent_st *CudaEvent;
typedef struct CUmod_st *CudaModule;
typedef struct CUfunc_st *CudaFunction;

/* X(our name, its name in cuda.h, its value) */
#define DRIVER_CONSTANTS(X)                                              \
  X(RESULT_SUCCESS, CUDA_SUCCESS, 0)                                     \
  X(RESULT_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY, 2)                   \
  X(RESULT_STUB_LIBRARY, CUDA_ERROR_STUB_LIBRARY, 34)                    \
  X(RESULT_NO_DEVICE, CUDA_ERROR_NO_DEVICE, 100)                         \
  X(RESULT_NOT_FOUND, CUDA_ERROR_NOT_FOUND, 500)                         \
  X(RESULT_NOT_READY, CUDA_ERROR_NOT_READY, 600)                         \
  X(ATTRIBUTE_MAX_THREADS, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1) \
  X(ATTRIBUTE_PROCESSORS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)  \
  X(ATTRIBUTE_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)   \
  X(ATTRIBUTE_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)   \
  X(FUNCTION_MAX_THREADS, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)    \
  X(FUNCTION_LOCAL_BYTES, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, 3)         \
  X(POINTER_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, 2)            \
  X(POINTER_DEVICE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)              \
  X(POINTER_RANGE_START, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11)      \
  X(POINTER_RANGE_SIZE, CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12)             \
  X(MEMORY_TYPE_HOST, CU_MEMORYTYPE_HOST, 1)                             \
  X(MEMORY_TYPE_DEVICE, CU_MEMORYTYPE_DEVICE, 2)                         \
  X(PINNED_FOR_ALL_CONTEXTS, CU_MEMHOSTALLOC_PORTABLE, 1)                \
  X(STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING, 1)                      \
  X(EVENT_UNTIMED, CU_EVENT_DISABLE_TIMING, 2)

#define DRIVER_CONSTANT(ours, theirs, value) ours = (value),
enum { DRIVER_CONSTANTS(DRIVER_CONSTANT) };

/* The handles CU_STREAM_LEGACY and CU_STREAM_PER_THREAD, as numbers. */
enum { STREAM_LEGACY = 1, STREAM_PER_THREAD = 2 };

/* X(our name, symbol, parameters...). A symbol without its _v2 has an older ABI. Each of these is
 * in the drivers of both CUDA 12 and CUDA 13, which cuEventElapsedTime_v2 is not. */
#define DRIVER_FUNCTIONS(X)                                                                 \
  X(init, cuInit, unsigned)                                                                 \
  X(version, cuDriverGetVersion, int *)                                                     \
  X(error_name, cuGetErrorName, CudaResult, const char **)                                  \
  X(error_text, cuGetErrorString, CudaResult, const char **)                                \
  X(device_count, cuDeviceGetCount, int *)                                                  \
  X(device_at, cuDeviceGet, int *, int)                                                     \
  X(device_name, cuDeviceGetName, char *, int, int)                                         \
  X(device_attribute, cuDeviceGetAttribute, int *, unsigned, int)                           \
  X(memory_left, cuMemGetInfo_v2, size_t *, size_t *)                                       \
  X(device_memory, cuDeviceTotalMem_v2, size_t *, int)                                      \
  X(primary_retain, cuDevicePrimaryCtxRetain, CudaContext *, int)                           \
  X(primary_release, cuDevicePrimaryCtxRelease_v2, int)                                     \
  X(context_current, cuCtxGetCurrent, CudaContext *)                                        \
  X(context_push, cuCtxPushCurrent_v2, CudaContext)                                         \
  X(context_pop, cuCtxPopCurrent_v2, CudaContext *)                                         \
  X(context_device, cuCtxGetDevice, int *)                                                  \
  X(context_finish, cuCtxSynchronize, void)                                                 \
  X(stream_create, cuStreamCreate, CudaStream *, unsigned)                                  \
  X(stream_destroy, cuStreamDestroy_v2, CudaStream)                                         \
  X(stream_context, cuStreamGetCtx, CudaStream, CudaContext *)                              \
  X(stream_query, cuStreamQuery, CudaStream)                                                \
  X(stream_finish, cuStreamSynchronize, CudaStream)                                         \
  X(stream_follow, cuStreamWaitEvent, CudaStream, CudaEvent, unsigned)                      \
  X(event_create, cuEventCreate, CudaEvent *, unsigned)                                     \
  X(event_destroy, cuEventDestroy_v2, CudaEvent)                                            \
  X(event_record, cuEventRecord, CudaEvent, CudaStream)                                     \
  X(event_wait, cuEventSynchronize, CudaEvent)                                              \
  X(event_query, cuEventQuery, CudaEvent)                                                   \
  X(event_elapsed, cuEventElapsedTime, float *, CudaEvent, CudaEvent)                       \
  X(allocate, cuMemAlloc_v2, CudaAddress *, size_t)                                         \
  X(deallocate, cuMemFree_v2, CudaAddress)                                                  \
  X(allocate_pinned, cuMemHostAlloc, void **, size_t, unsigned)                             \
  X(deallocate_pinned, cuMemFreeHost, void *)                                               \
  X(pointer_attributes, cuPointerGetAttributes, unsigned, unsigned *, void **, CudaAddress) \
  X(upload, cuMemcpyHtoDAsync_v2, CudaAddress, const void *, size_t, CudaStream)            \
  X(download, cuMemcpyDtoHAsync_v2, void *, CudaAddress, size_t, CudaStream)                \
  X(fill, cuMemsetD8Async, CudaAddress, unsigned char, size_t, CudaStream)                  \
  X(module_load, cuModuleLoadData, CudaModule *, const void *)                              \
  X(module_unload, cuModuleUnload, CudaModule)                                              \
  X(module_function, cuModuleGetFunction, CudaFunction *, CudaModule, const char *)         \
  X(function_attribute, cuFuncGetAttribute, int *, unsigned, CudaFunction)                  \
  X(launch_on_host, cuLaunchHostFunc, CudaStream, void (*)(void *), void *)                 \
  X(launch, cuLaunchKernel, CudaFunction, unsigned, unsigned, unsigned, unsigned, unsigned, \
    unsigned, unsigned, CudaStream, void **, void **)

#define DRIVER_MEMBER(name, symbol, ...) CudaResult (*(name))(__VA_ARGS__);
typedef struct {
  DRIVER_FUNCTIONS(DRIVER_MEMBER)
} Driver;

/* Usable once driver_load has succeeded. */
extern Driver driver;

/* Loads and starts the driver, once. UNAVAILABLE says why there is no device. */
MirroredStatus driver_load(void);

/* The newest CUDA that it runs, such as 13. */
int driver_major_version(void);

/* OK, or the status and message for the result of that call. */
MirroredStatus driver_check(CudaResult result, const char *what);

#endif
