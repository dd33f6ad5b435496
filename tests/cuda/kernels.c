/* Mistakes in kernels and in launching them, each beside the correct version. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "rig.h"

/* Two blocks of 64 threads work on 100 ints that start as 1. */
enum { BLOCKS = 2, THREADS = 64, COUNT = 100 };

typedef struct {
  const char *right, *wrong;
  int first; /* x[0] after the right one */
  CUresult result;
  const char *finding;
} Pair;

static const Pair pairs[] = {
    {"if (i < n) x[i] += 2;", "if (i <= n) x[i] += 2;", 3, CUDA_ERROR_ILLEGAL_ADDRESS, "address"},
    {"if (i == 0) x[0] = 5 * x[n - 1];", "if (i == 0) x[0] = 5 * x[n - 101];", 5,
     CUDA_ERROR_ILLEGAL_ADDRESS, "address"},
    {"if (i == 0) { int4 v = *(int4 *)(x + n - 4); x[0] = v.x + v.y + v.z + v.w; }",
     "if (i == 0) { int4 v = *(int4 *)(x + n - 5); x[0] = v.x + v.y + v.z + v.w; }", 4,
     CUDA_ERROR_MISALIGNED_ADDRESS, "align"},
    {"atomicAdd(x, 2);", "x[0] += 2;", 1 + 2 * BLOCKS *THREADS, CUDA_ERROR_LAUNCH_FAILED, "race"},
    /* Between blocks, which no barrier orders. */
    {"if (t == 0) x[blockIdx.x] += 6;", "if (t == 0) x[0] += 6; __syncthreads();", 7,
     CUDA_ERROR_LAUNCH_FAILED, "race"},
    {"__shared__ int s[64]; s[t] = t; __syncthreads(); if (i < n) x[i] = s[63 - t];",
     "__shared__ int s[64]; s[t] = t; if (i < n) x[i] = s[63 - t];", 63, CUDA_ERROR_LAUNCH_FAILED,
     "race"},
    {"__shared__ int s[64]; s[t] = t; __syncthreads(); if (i == 0) x[0] = s[n - 37];",
     "__shared__ int s[64]; s[t] = t; __syncthreads(); if (i == 0) x[0] = s[n - 36];", 63,
     CUDA_ERROR_ILLEGAL_ADDRESS, "shared"},
    /* The mask names lanes that are at the barrier instead. */
    {"int v = t; if (t < 16) v += __shfl_xor_sync(0xffff, v, 9); __syncthreads(); if (!i) *x = v;",
     "int v = t; if (t < 16) v += __shfl_xor_sync(~0u, v, 9); __syncthreads(); if (!i) *x = v;", 9,
     CUDA_ERROR_LAUNCH_FAILED, "shuffle"},
    {"if (i < n) x[i] = 8; __syncthreads();", "if (i < n) { x[i] = 8; __syncthreads(); }", 8,
     CUDA_ERROR_LAUNCH_FAILED, "barrier"},
    {"if (n != 100) __trap();", "if (n == 100) __trap();", 1, CUDA_ERROR_LAUNCH_FAILED, "trap"},
};

TEST_LOOP(the_right_kernel_of_each_pair_runs, ANY_CUDA, LENGTH(pairs)) {
  rig_start();
  CUdeviceptr x = rig_ints(COUNT, 1);
  ASSERT_CU(rig_run(rig_kernel(pairs[_i].right), BLOCKS, THREADS, x, COUNT));
  ck_assert_int_eq(rig_int_at(x, 0), pairs[_i].first);
}

TEST_LOOP(the_wrong_kernel_of_each_pair_is_caught, CUDA_DOUBLE_ONLY, LENGTH(pairs)) {
  rig_start();
  CUdeviceptr x = rig_ints(COUNT, 1);
  ASSERT_CU_GIVES(pairs[_i].result,
                  rig_run(rig_kernel(pairs[_i].wrong), BLOCKS, THREADS, x, COUNT));
  ASSERT_FOUND("\"planted\"", pairs[_i].finding);
}

/* ---- Faults ---- */

TEST(a_kernel_reaches_pinned_memory_but_not_pageable, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUfunction store = rig_kernel("x[0] = n;");
  int *pinned = rig_pinned(sizeof *pinned);
  ASSERT_CU(rig_run(store, 1, 1, (uintptr_t)pinned, 7));
  ck_assert_int_eq(*pinned, 7);
  int pageable = 0;
  ASSERT_CU_GIVES(CUDA_ERROR_ILLEGAL_ADDRESS, rig_run(store, 1, 1, (uintptr_t)&pageable, 7));
  ASSERT_FOUND("address");
}

TEST(a_kernel_does_not_reach_another_contexts_memory, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUcontext other = rig_other_context(1);
  void *theirs = test_cuda_allocate(other, sizeof(int), &(int){0});
  ASSERT_CU_GIVES(CUDA_ERROR_ILLEGAL_ADDRESS,
                  rig_run(rig_kernel("x[0] = n;"), 1, 1, (uintptr_t)theirs, 7));
  ASSERT_FOUND("address");
  test_cuda_free(other, theirs);
}

static void count_call(void *calls) {
  ++*(int *)calls;
}

TEST(a_fault_comes_late_and_then_sticks, ANY_CUDA) {
  rig_start();
  CUdeviceptr x = rig_ints(1, 0);
  CUevent event = rig_event();
  CUfunction store = rig_kernel("x[0] = n;");
  int calls = 0;
  ASSERT_CU(rig_launch(store, 1, 1, NULL, 8, 7));
  (void)CU(cuLaunchHostFunc)(NULL, count_call, &calls); /* a GPU may have faulted by now */
  CUresult fault = CUDA_ERROR_ILLEGAL_ADDRESS;
  ASSERT_CU_GIVES(fault, CU(cuCtxSynchronize)());
  ASSERT_CU_GIVES(fault, CU(cuCtxSynchronize)());
  ASSERT_CU_GIVES(fault, rig_launch(store, 1, 1, NULL, x, 7));
  ASSERT_CU_GIVES(fault, CU(cuMemcpyDtoH)(&(int){0}, x, sizeof(int)));
  ASSERT_CU_GIVES(fault, CU(cuMemAlloc)(&(CUdeviceptr){0}, 8));
  ASSERT_CU_GIVES(fault, CU(cuEventRecord)(event, NULL));
  ck_assert_int_eq(calls, 0);
  if (test_runs_on(CUDA_DOUBLE_ONLY)) ASSERT_FOUND("address");
}

TEST(a_fault_in_work_that_nothing_waits_for_still_fails_the_test, CUDA_DOUBLE_ONLY) {
  rig_start();
  ASSERT_CU(rig_launch(rig_kernel("x[0] = n;"), 1, 1, NULL, 8, 7));
  ck_assert_str_eq(test_cuda_double()->take_findings(), "");
  ck_assert_ptr_nonnull(strstr(cuda_double_verdict(), "address"));
}

TEST(the_nth_kernel_can_be_made_to_fault, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUdeviceptr x = rig_ints(1, 0);
  CUfunction store = rig_kernel("x[0] = n;");
  test_cuda_double()->fail_kernel(2, CUDA_ERROR_ECC_UNCORRECTABLE);
  ASSERT_CU(rig_run(store, 1, 1, x, 7));
  ASSERT_CU_GIVES(CUDA_ERROR_ECC_UNCORRECTABLE, rig_run(store, 1, 1, x, 7));
  ASSERT_CU_GIVES(CUDA_ERROR_ECC_UNCORRECTABLE, CU(cuCtxSynchronize)());
}

/* ---- Launches ---- */

TEST(a_launch_of_an_impossible_shape_is_refused_and_does_not_stick, ANY_CUDA) {
  rig_start();
  CUdeviceptr x = rig_ints(1, 0);
  CUfunction count = rig_kernel("atomicAdd(x, n);");
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, rig_launch(count, 0, 32, NULL, x, 1));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, rig_launch(count, 1, 0, NULL, x, 1));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, rig_launch(count, 1, 1025, NULL, x, 1));
  void *parameters[] = {&x, &(int){1}};
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE,
                  CU(cuLaunchKernel)(count, 1, 1, 1, 1, 1, 1, 49 << 10, NULL, parameters, NULL));
  ASSERT_CU(rig_run(count, 1, 1024, x, 1));
  ck_assert_int_eq(rig_int_at(x, 0), 1024);
}

TEST(parameters_are_copied_at_the_launch, ANY_CUDA) {
  rig_start();
  CUdeviceptr x = rig_ints(1, 0);
  int n = 7;
  ASSERT_CU(CU(cuLaunchKernel)(rig_kernel("x[0] = n;"), 1, 1, 1, 1, 1, 1, 0, NULL,
                               (void *[]){&x, &n}, NULL));
  *(volatile int *)&n = 8;
  ck_assert_int_eq(rig_int_at(x, 0), 7);
}

/* ---- Modules ---- */

static const char source[] = "extern \"C\" __global__ void store(int *x, int n) { x[0] = n; }";

static void assert_stores(CUmodule module) {
  CUfunction store = NULL;
  ASSERT_CU_GIVES(CUDA_ERROR_NOT_FOUND, CU(cuModuleGetFunction)(&store, module, "stor"));
  ASSERT_CU(CU(cuModuleGetFunction)(&store, module, "store"));
  CUdeviceptr x = rig_ints(1, 0);
  ASSERT_CU(rig_run(store, 1, 1, x, 7));
  ck_assert_int_eq(rig_int_at(x, 0), 7);
}

static CUresult try_to_load(const void *image) {
  return CU(cuModuleLoadData)(&(CUmodule){0}, image);
}

TEST(a_cubin_loads_only_on_its_own_major_architecture, CUDA_DOUBLE_ONLY) {
  setenv("CUDA_DOUBLE_ARCHITECTURE", "86", 1);
  rig_start();
  assert_stores(rig_load(rig_compile(source, "sm_80", true)));
  ASSERT_CU_GIVES(CUDA_ERROR_NO_BINARY_FOR_GPU, try_to_load(rig_compile(source, "sm_75", true)));
  ASSERT_CU_GIVES(CUDA_ERROR_NO_BINARY_FOR_GPU, try_to_load(rig_compile(source, "sm_89", true)));
  ASSERT_CU_GIVES(CUDA_ERROR_NO_BINARY_FOR_GPU, try_to_load(rig_compile(source, "sm_90", true)));
}

TEST(ptx_loads_on_its_own_architecture_and_later_ones, CUDA_DOUBLE_ONLY) {
  setenv("CUDA_DOUBLE_ARCHITECTURE", "86", 1);
  rig_start();
  assert_stores(rig_load(rig_compile(source, "compute_75", false)));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_PTX, try_to_load(rig_compile(source, "compute_90", false)));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_IMAGE, try_to_load(source));
}

TEST(an_older_driver_refuses_newer_images, CUDA_DOUBLE_ONLY) {
  setenv("CUDA_DOUBLE_VERSION", "11080", 1);
  rig_start();
  ASSERT_CU_GIVES(CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                  try_to_load(rig_compile(source, "compute_90", false)));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_IMAGE, try_to_load(rig_compile(source, "sm_90", true)));
}

TEST_SIGNAL(a_cubin_without_its_ptx_stops_the_process, CUDA_DOUBLE_ONLY, SIGABRT) {
  rig_start();
  try_to_load(rig_compile(source, "sm_90", false));
}

TEST_SIGNAL(an_unknown_opcode_stops_the_process, CUDA_DOUBLE_ONLY, SIGABRT) {
  rig_start();
  char *ptx = rig_compile(source, "compute_90", false);
  strstr(ptx, "st.global")[1] = 'z';
  try_to_load(ptx);
}

TEST_LOOP(a_module_must_outlive_its_queued_kernels, CUDA_DOUBLE_ONLY, 2) {
  bool waits = _i;
  rig_start();
  CUmodule module = NULL;
  CUfunction store = NULL;
  ASSERT_CU(CU(cuModuleLoadData)(&module, rig_compile(source, "sm_90", true)));
  ASSERT_CU(CU(cuModuleGetFunction)(&store, module, "store"));
  ASSERT_CU(rig_launch(store, 1, 1, NULL, rig_ints(1, 0), 7));
  if (waits) ASSERT_CU(CU(cuCtxSynchronize)());
  ASSERT_CU(CU(cuModuleUnload)(module));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_HANDLE, rig_launch(store, 1, 1, NULL, 0, 7));
  ASSERT_FOUND("cuLaunchKernel", "destroyed function");
  ASSERT_CU_GIVES(waits ? CUDA_SUCCESS : CUDA_ERROR_LAUNCH_FAILED, CU(cuCtxSynchronize)());
  if (!waits) ASSERT_FOUND("\"store\"", "unloaded");
}
