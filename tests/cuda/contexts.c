/* Mistakes with the driver's start, contexts and threads, each beside the correct version. */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "rig.h"

static CUcontext current(void) {
  CUcontext context = NULL;
  ASSERT_CU(CU(cuCtxGetCurrent)(&context));
  return context;
}

static CUresult try_to_allocate(void) {
  CUdeviceptr x = 0;
  CUresult result = CU(cuMemAlloc)(&x, 8);
  if (result == CUDA_SUCCESS) ASSERT_CU(CU(cuMemFree)(x));
  return result;
}

/* ---- Starting ---- */

TEST(nothing_works_before_cuinit_but_asking_the_version_and_errors, ANY_CUDA) {
  int number = 0;
  const char *name = NULL;
  ASSERT_CU(CU(cuDriverGetVersion)(&number));
  ck_assert_int_ge(number, 12000);
  ASSERT_CU_GIVES(CUDA_ERROR_NOT_INITIALIZED, CU(cuDeviceGetCount)(&number));
  ASSERT_CU(CU(cuGetErrorName)(CUDA_ERROR_NOT_INITIALIZED, &name));
  ck_assert_str_eq(name, "CUDA_ERROR_NOT_INITIALIZED");
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, CU(cuGetErrorString)((CUresult)998, &name));
  ck_assert_ptr_null(name);
  ASSERT_CU(CU(cuInit)(0));
  ASSERT_CU(CU(cuDeviceGetCount)(&number));
  ASSERT_CU(CU(cuDeviceGet)(&(CUdevice){0}, number - 1));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_DEVICE, CU(cuDeviceGet)(&(CUdevice){0}, number));
}

TEST(there_can_be_no_device, CUDA_DOUBLE_ONLY) {
  setenv("CUDA_DOUBLE_DEVICES", "0", 1);
  ASSERT_CU_GIVES(CUDA_ERROR_NO_DEVICE, CU(cuInit)(0));
}

TEST_LOOP(a_child_has_a_driver_only_if_it_was_forked_before_cuinit, ANY_CUDA, 2) {
  if (_i) rig_start();
  pid_t child = fork();
  if (child == 0) _exit((int)CU(cuInit)(0));
  int outcome = -1;
  ck_assert_int_eq(waitpid(child, &outcome, 0), child);
  ck_assert(WIFEXITED(outcome));
  ck_assert_int_eq(WEXITSTATUS(outcome), _i ? CUDA_ERROR_NOT_INITIALIZED : CUDA_SUCCESS);
}

TEST_SIGNAL(a_symbol_of_the_old_abi_stops_the_process, CUDA_DOUBLE_ONLY, SIGABRT) {
  rig_start();
  ((__typeof__(&cuMemAlloc))test_cuda_function("cuMemAlloc"))(&(CUdeviceptr){0}, 8);
}

/* ---- The current context ---- */

TEST(retaining_the_primary_context_does_not_make_it_current, ANY_CUDA) {
  CUcontext context = NULL;
  ASSERT_CU(CU(cuInit)(0));
  ASSERT_CU(CU(cuDevicePrimaryCtxRetain)(&context, 0));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_CONTEXT, try_to_allocate());
  ASSERT_CU(CU(cuCtxPushCurrent)(context));
  ASSERT_CU(try_to_allocate());
  test_cuda_pop();
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_CONTEXT, CU(cuCtxPopCurrent)(&context));
  ASSERT_CU(CU(cuDevicePrimaryCtxRelease)(0));
}

static void *allocate_on_thread(void *context) {
  ck_assert_ptr_null(current());
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_CONTEXT, try_to_allocate());
  ASSERT_CU(CU(cuCtxPushCurrent)(context));
  for (int i = 0; i < 100; i++) ASSERT_CU(try_to_allocate());
  test_cuda_pop();
  return NULL;
}

TEST(each_thread_has_its_own_current_context, ANY_CUDA) {
  CUcontext context = rig_start();
  pthread_t threads[4];
  for (size_t i = 0; i < LENGTH(threads); i++)
    ck_assert_int_eq(pthread_create(&threads[i], NULL, allocate_on_thread, context), 0);
  for (size_t i = 0; i < LENGTH(threads); i++) pthread_join(threads[i], NULL);
  ck_assert_ptr_eq(current(), context);
}

TEST(creating_pushes_setting_replaces_and_destroying_pops, ANY_CUDA) {
  CUcontext primary = rig_start(), other = rig_other_context(0), created = NULL;
  ASSERT_CU(CU(cuCtxCreate_v2)(&created, 0, 0));
  ck_assert_ptr_eq(current(), created);
  ASSERT_CU(CU(cuCtxPushCurrent)(primary));
  ASSERT_CU(CU(cuCtxSetCurrent)(other));
  ck_assert_ptr_eq(current(), other);
  test_cuda_pop();
  ck_assert_ptr_eq(current(), created);
  ASSERT_CU(CU(cuCtxDestroy)(created));
  ck_assert_ptr_eq(current(), primary);
}

TEST(the_primary_context_ends_with_its_last_release, CUDA_DOUBLE_ONLY) {
  CUcontext context = rig_start(), again = NULL;
  ASSERT_CU(CU(cuDevicePrimaryCtxRetain)(&again, 0));
  ck_assert_ptr_eq(again, context);
  ASSERT_CU(CU(cuDevicePrimaryCtxRelease)(0));
  ASSERT_CU(try_to_allocate());
  ASSERT_CU(CU(cuDevicePrimaryCtxRelease)(0));
  ASSERT_CU_GIVES(CUDA_ERROR_CONTEXT_IS_DESTROYED, try_to_allocate());
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_CONTEXT, CU(cuDevicePrimaryCtxRelease)(0));
  ASSERT_CU(CU(cuDevicePrimaryCtxRetain)(&again, 0));
  ASSERT_CU(try_to_allocate());
}

TEST_LOOP(another_contexts_handles_are_refused_but_its_events_can_be_awaited, CUDA_DOUBLE_ONLY, 2) {
  CUcontext mine = rig_start(), found = NULL;
  CUstream stream = rig_stream(CU_STREAM_NON_BLOCKING);
  CUevent event = rig_event();
  CUdeviceptr x = rig_ints(1, 0);
  CUfunction store = rig_kernel("x[0] = n;");
  ASSERT_CU(rig_launch(store, 1, 1, stream, x, 7));
  ASSERT_CU(CU(cuEventRecord)(event, stream));

  ASSERT_CU(CU(cuCtxPushCurrent)(rig_other_context(_i)));
  CUdevice device = -1;
  ASSERT_CU(CU(cuCtxGetDevice)(&device));
  ck_assert_int_eq(device, _i);
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_HANDLE, CU(cuEventRecord)(event, NULL));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_HANDLE, CU(cuStreamWaitEvent)(stream, event, 0));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_HANDLE, rig_launch(store, 1, 1, NULL, x, 8));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, CU(cuMemsetD8Async)(x, 0, 1, NULL));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, CU(cuMemFree)(x));
  ASSERT_CU(CU(cuStreamGetCtx)(stream, &found));
  ck_assert_ptr_eq(found, mine);
  ASSERT_CU(CU(cuStreamWaitEvent)(NULL, event, 0));
  ASSERT_CU(CU(cuStreamSynchronize)(NULL));
  test_cuda_pop();
  ck_assert_int_eq(rig_int_at(x, 0), 7);
}

/* ---- Controls ---- */

TEST(only_the_nth_call_fails, CUDA_DOUBLE_ONLY) {
  rig_start();
  ASSERT_CU(try_to_allocate());
  test_cuda_double()->fail_call("cuMemAlloc_v2", 2, CUDA_ERROR_UNKNOWN);
  ASSERT_CU(try_to_allocate());
  ASSERT_CU_GIVES(CUDA_ERROR_UNKNOWN, try_to_allocate());
  ASSERT_CU(try_to_allocate());
  ck_assert_uint_eq(test_cuda_double()->calls("cuMemAlloc_v2"), 4);
}

TEST(the_environment_can_make_a_call_fail, CUDA_DOUBLE_ONLY) {
  setenv("CUDA_DOUBLE_FAIL", "cuInit:1:34", 1);
  ASSERT_CU_GIVES(CUDA_ERROR_STUB_LIBRARY, CU(cuInit)(0));
}

TEST_SIGNAL(a_failure_that_could_never_strike_stops_the_process, CUDA_DOUBLE_ONLY, SIGABRT) {
  test_cuda_double()->fail_call("cuMemAlloc", 1, CUDA_ERROR_UNKNOWN);
}

TEST(the_counts_show_what_is_alive, CUDA_DOUBLE_ONLY) {
  rig_start();
  rig_stream(CU_STREAM_DEFAULT);
  rig_event();
  rig_memory(10);
  rig_memory(20);
  rig_pinned(5);
  rig_kernel("");
  CudaDoubleCounts expected = {.contexts = 1,
                               .streams = 1,
                               .events = 1,
                               .modules = 1,
                               .allocations = 2,
                               .allocated_bytes = 30,
                               .pinned_allocations = 1,
                               .pinned_bytes = 5};
  CudaDoubleCounts counts = test_cuda_double()->counts();
  ck_assert_mem_eq(&counts, &expected, sizeof counts);
}

TEST(the_harness_fails_a_test_that_leaves_a_context, CUDA_DOUBLE_ONLY) {
  ck_assert_str_eq(cuda_double_verdict(), "");
  rig_start();
  ck_assert_ptr_nonnull(strstr(cuda_double_verdict(), "1 contexts are left"));
}

/* In a child, since the harness fails any test that abandons something. */
TEST_LOOP(what_ends_only_with_its_context_counts_as_abandoned, CUDA_DOUBLE_ONLY, 2) {
  pid_t child = check_fork();
  if (child == 0) {
    CUevent event = NULL;
    rig_start();
    ASSERT_CU(CU(cuEventCreate)(&event, 0));
    if (!_i) ASSERT_CU(CU(cuEventDestroy)(event));
    ASSERT_CU(CU(cuDevicePrimaryCtxRelease)(0));
    _exit(10 + (strstr(cuda_double_verdict(), "1 objects ended only") != NULL));
  }
  int outcome = -1;
  ck_assert_int_eq(waitpid(child, &outcome, 0), child);
  ck_assert_int_eq(WEXITSTATUS(outcome), 10 + _i);
}
