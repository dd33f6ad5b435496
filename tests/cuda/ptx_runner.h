/* Runs kernels on the PTX interpreter alone, with no driver around it. */
#ifndef CUDA_PTX_RUNNER_H
#define CUDA_PTX_RUNNER_H

#include "cuda/double/ptx/ptx.h"
#include "support/harness.h"

/* From CUDA C, by the real NVRTC, or from PTX. Both are unloaded after the test. */
PtxModule *runner_compile(const char *source);
PtxModule *runner_load(const char *ptx);

/* The kernel's one parameter points to the data, which is all the global memory there is. */
typedef struct {
  const char *kernel;
  unsigned blocks, threads;
  void *data;
  size_t bytes;
  size_t dynamic_shared_bytes;
  void (*touched)(void *user, uint64_t address, size_t bytes, bool wrote);
} Run;

#define RUNNER_ADDRESS UINT64_C(0x700000000000)

PtxOutcome runner_try(const PtxModule *module, Run run, PtxMessage *message);

/* Fails the test on a fault. */
void runner_run(const PtxModule *module, Run run);

#endif
