/* What a test can ask of the double of the CUDA driver. docs/testing.md describes the double.
 *
 * The first cuInit() reads these from the environment:
 *
 *   CUDA_DOUBLE_DEVICES          2; with 0, cuInit() gives CUDA_ERROR_NO_DEVICE
 *   CUDA_DOUBLE_MEMORY           1073741824, in bytes, for each device
 *   CUDA_DOUBLE_ARCHITECTURE     90
 *   CUDA_DOUBLE_MULTIPROCESSORS  2, so that small inputs outgrow a grid that fills the device
 *   CUDA_DOUBLE_VERSION          that of cuda.h, such as 13000
 *   CUDA_DOUBLE_DEFER_PAGEABLE   0; with 1, asynchronous copies treat all host memory as pinned
 *   CUDA_DOUBLE_FAIL             SYMBOL:N:RESULT, as for fail_call(); such as cuMemAlloc_v2:3:2
 *   CUDA_DOUBLE_VERBOSE          0; with 1, it prints why it refuses a call */
#ifndef DOUBLE_DOUBLE_H
#define DOUBLE_DOUBLE_H

#include <cuda.h>
#include <stddef.h>

/* CUDA 13's header no longer declares it, but every driver has it. */
CUresult CUDAAPI cuCtxCreate_v2(CUcontext *pctx, unsigned int flags, CUdevice dev);

typedef struct {
  size_t contexts, streams, events, modules;
  size_t allocations, allocated_bytes;
  size_t pinned_allocations, pinned_bytes;
  size_t abandoned; /* objects that were still there when a context without a fault ended */
  size_t queued;    /* copies, fills, kernels and host functions that have not run */
} CudaDoubleCounts;

typedef struct {
  /* Of what is alive now, in all contexts. */
  CudaDoubleCounts (*counts)(void);
  /* How often the function has been called, by its symbol: "cuMemAlloc_v2". */
  size_t (*calls)(const char *symbol);
  /* Its nth call from now, counting from 1, does nothing and gives result. 0 calls that off. */
  void (*fail_call)(const char *symbol, size_t nth, CUresult result);
  /* The nth kernel to run from now faults with result, which sticks. It is not a finding. */
  void (*fail_kernel)(size_t nth, CUresult result);
  /* Changes CUDA_DOUBLE_MEMORY, after cuInit(). */
  void (*set_memory)(size_t bytes);
  /* Runs all queued work. */
  void (*finish)(void);
  /* The faults, races and uses of dead handles that it has printed since the last call, or "". The
   * text lasts until the next call. */
  const char *(*take_findings)(void);
} CudaDouble;

/* The one symbol that a real driver lacks. */
extern const CudaDouble cuda_double;

#endif
