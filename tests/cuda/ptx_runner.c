#include "cuda/ptx_runner.h"

#include <nvrtc.h>

static MirroredStatus unload(void *module) {
  ptx_unload(module);
  return MIRRORED_OK;
}

PtxModule *runner_load(const char *ptx) {
  PtxMessage message;
  PtxModule *module = ptx_load(ptx, &message);
  ASSERT_THAT(module, "%s", message.text);
  test_defer(module, unload);
  return module;
}

PtxModule *runner_compile(const char *source) {
  const char *options[] = {"-arch=compute_90", "-default-device", "-lineinfo", "-w"};
  nvrtcProgram program;
  size_t bytes = 0;
  ck_assert_int_eq(nvrtcCreateProgram(&program, source, "test.cu", 0, NULL, NULL), NVRTC_SUCCESS);
  bool compiled = nvrtcCompileProgram(program, LENGTH(options), options) == NVRTC_SUCCESS;
  (compiled ? nvrtcGetPTXSize : nvrtcGetProgramLogSize)(program, &bytes);
  char *text = test_allocate(bytes + 1, 1);
  (compiled ? nvrtcGetPTX : nvrtcGetProgramLog)(program, text);
  nvrtcDestroyProgram(&program);
  ASSERT_THAT(compiled, "NVRTC says: %.900s", text);
  return runner_load(text);
}

static bool find_region(void *user, uint64_t address, PtxRegion *region) {
  const Run *run = user;
  *region = (PtxRegion){RUNNER_ADDRESS, run->bytes, run->data};
  return address - RUNNER_ADDRESS < run->bytes;
}

PtxOutcome runner_try(const PtxModule *module, Run run, PtxMessage *message) {
  const PtxKernel *kernel = ptx_find_kernel(module, run.kernel);
  ASSERT_THAT(kernel, "there is no kernel \"%s\"", run.kernel);
  const uint64_t address = RUNNER_ADDRESS;
  const PtxLaunch launch = {.grid = {run.blocks, 1, 1},
                            .block = {run.threads, 1, 1},
                            .dynamic_shared_bytes = run.dynamic_shared_bytes,
                            .parameters = &address,
                            .find_region = find_region,
                            .user = &run,
                            .touched = run.touched};
  return ptx_run(kernel, &launch, message);
}

void runner_run(const PtxModule *module, Run run) {
  PtxMessage message;
  ASSERT_THAT(runner_try(module, run, &message) == PTX_OK, "%s", message.text);
}
