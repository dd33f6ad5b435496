#include "support/cuda_driver.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const CudaDouble *controls;

void (*test_cuda_function(const char *symbol))(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL);
  ASSERT_THAT(driver, "%s", dlerror());
  void *address = dlsym(driver, symbol);
  ASSERT_THAT(address, "the CUDA driver has no %s", symbol);
  void (*function)(void) = NULL;
  memcpy(&function, &address, sizeof address);
  return function;
}

void test_check_cuda(const char *file, int line, const char *call, CUresult expected,
                     CUresult result) {
  if (result == expected) return;
  test_fail(file, line, "%s gave %d, not %d%s", call, result, expected,
            controls ? controls->take_findings() : "");
}

/* ---- The double ---- */

void cuda_double_select(void) {
  void *driver = dlopen(TEST_CUDA_DOUBLE, RTLD_NOW | RTLD_LOCAL);
  controls = driver ? dlsym(driver, "cuda_double") : NULL;
  if (!controls) {
    fprintf(stderr, "%s\n", dlerror());
    exit(EXIT_FAILURE);
  }
  /* cuBLAS takes long to load, and cannot start without a GPU. */
  setenv("MIRRORED_CUBLAS", "/nonexistent", 0);
}

const CudaDouble *test_cuda_double(void) {
  ASSERT_THAT(controls, "a test that controls the double must be CUDA_DOUBLE_ONLY");
  return controls;
}

void test_check_findings(const char *file, int line, const char *const *fragments) {
  const char *findings = test_cuda_double()->take_findings();
  for (; *fragments; fragments++)
    if (!strstr(findings, *fragments))
      test_fail(file, line, "no \"%s\" in the double's findings:%s", *fragments, findings);
}

const char *cuda_double_verdict(void) {
  static char leaks[256];
  controls->finish();
  const char *findings = controls->take_findings();
  CudaDoubleCounts left = controls->counts();
  if (*findings || (left.contexts == 0 && left.abandoned == 0)) return findings;
  snprintf(leaks, sizeof leaks,
           " %zu contexts are left, with %zu streams, %zu events, %zu modules, and %zu device and "
           "%zu pinned allocations; %zu objects ended only with their context",
           left.contexts, left.streams, left.events, left.modules, left.allocations,
           left.pinned_allocations, left.abandoned);
  return leaks;
}

/* ---- Beside the library ---- */

static void *native(MirroredContext *context, MirroredNative which) {
  void *handle = NULL;
  ASSERT_OK(mirrored_context_native(context, which, &handle));
  return handle;
}

CUstream test_cuda_push(MirroredContext *context) {
  ASSERT_CU(CU(cuCtxPushCurrent)(native(context, MIRRORED_NATIVE_CONTEXT)));
  return native(context, MIRRORED_NATIVE_QUEUE);
}

void test_cuda_pop(void) {
  CUcontext popped = NULL;
  ASSERT_CU(CU(cuCtxPopCurrent)(&popped));
}

void *test_cuda_allocate(CUcontext context, size_t bytes, const void *data) {
  CUdeviceptr address = 0;
  ASSERT_CU(CU(cuCtxPushCurrent)(context));
  ASSERT_CU(CU(cuMemAlloc)(&address, bytes));
  ASSERT_CU(CU(cuMemcpyHtoD)(address, data, bytes));
  /* The copy may return before the data arrive. */
  ASSERT_CU(CU(cuStreamSynchronize)(NULL));
  test_cuda_pop();
  return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

void test_cuda_free(CUcontext context, void *memory) {
  ASSERT_CU(CU(cuCtxPushCurrent)(context));
  ASSERT_CU(CU(cuMemFree)((uintptr_t)memory));
  test_cuda_pop();
}

static MirroredStatus free_buffer(void *buffer) {
  test_cuda_free(native(test_context(), MIRRORED_NATIVE_CONTEXT), buffer);
  return MIRRORED_OK;
}

void *test_cuda_buffer(size_t bytes, const void *data) {
  void *buffer = test_cuda_allocate(native(test_context(), MIRRORED_NATIVE_CONTEXT), bytes, data);
  test_defer(buffer, free_buffer);
  return buffer;
}
