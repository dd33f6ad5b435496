/* What the tests of the double share. They call the driver and NVRTC, and not the library. Those of
 * correct use and of documented errors are ANY_CUDA, so a GPU can check the double itself. */
#ifndef CUDA_RIG_H
#define CUDA_RIG_H

#include "support/cuda_driver.h"

/* Makes device 0's primary context current. All that the functions below make is destroyed after
 * the test, whether or not the context has a fault by then. */
CUcontext rig_start(void);

/* A further context on that device, which is not left current. */
CUcontext rig_other_context(CUdevice device);

CUstream rig_stream(unsigned flags);
CUevent rig_event(void);
CUdeviceptr rig_memory(size_t bytes);
void *rig_pinned(size_t bytes);

/* `count` ints of that value, which have arrived when it returns. */
CUdeviceptr rig_ints(size_t count, int value);

/* By a blocking copy in the legacy stream. */
int rig_int_at(CUdeviceptr ints, size_t index);

/* From the real NVRTC. An "sm_" architecture gives a cubin, and a "compute_" one gives PTX. */
char *rig_compile(const char *source, const char *architecture, bool with_lines);

CUmodule rig_load(const void *image);

/* A kernel with this body, of the parameters (int *x, int n). In it, t is the thread's index in its
 * block and i is that in the grid. */
CUfunction rig_kernel(const char *body);

CUresult rig_launch(CUfunction kernel, unsigned blocks, unsigned threads, CUstream stream,
                    CUdeviceptr x, int n);

/* Launches in the legacy stream, and gives the result of waiting. */
CUresult rig_run(CUfunction kernel, unsigned blocks, unsigned threads, CUdeviceptr x, int n);

#endif
