/* Missing waits between streams, each beside the correct version. */
#include <pthread.h>
#include <semaphore.h>

#include "rig.h"

enum { INT = sizeof(int), ONES = 0x01010101, TWOS = 0x02020202 };

static void fill(CUdeviceptr x, unsigned char byte, CUstream stream) {
  ASSERT_CU(CU(cuMemsetD8Async)(x, byte, INT, stream));
}

static int read_in(CUstream stream, CUdeviceptr x) {
  int value = -1;
  ASSERT_CU(CU(cuMemcpyDtoHAsync)(&value, x, INT, stream));
  ASSERT_CU(CU(cuStreamSynchronize)(stream));
  return value;
}

static void follow(CUstream later, CUstream earlier) {
  CUevent event = rig_event();
  ASSERT_CU(CU(cuEventRecord)(event, earlier));
  ASSERT_CU(CU(cuStreamWaitEvent)(later, event, 0));
}

static void assert_race(const char *one, const char *other) {
  ASSERT_CU_GIVES(CUDA_ERROR_LAUNCH_FAILED, CU(cuCtxSynchronize)());
  ASSERT_FOUND("race between streams", one, other);
}

static size_t queued(void) {
  return test_cuda_double()->counts().queued;
}

/* ---- Two streams ---- */

TEST(a_stream_sees_the_work_that_it_follows_even_through_a_third, ANY_CUDA) {
  rig_start();
  CUstream a = rig_stream(CU_STREAM_NON_BLOCKING), b = rig_stream(CU_STREAM_NON_BLOCKING),
           c = rig_stream(CU_STREAM_NON_BLOCKING);
  CUdeviceptr x = rig_ints(1, 0);
  fill(x, 1, a);
  follow(b, a);
  follow(c, b);
  ck_assert_int_eq(read_in(c, x), ONES);
}

TEST(a_stream_that_does_not_follow_sees_old_values, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUdeviceptr x = rig_ints(1, 0);
  fill(x, 1, rig_stream(CU_STREAM_NON_BLOCKING));
  ck_assert_int_eq(read_in(rig_stream(CU_STREAM_NON_BLOCKING), x), 0);
  assert_race("cuMemsetD8Async of 4 bytes writes", "cuMemcpyDtoHAsync_v2 of 4 bytes reads");
}

TEST(a_race_is_found_even_if_the_work_runs_in_the_order_meant, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUstream a = rig_stream(CU_STREAM_NON_BLOCKING), b = rig_stream(CU_STREAM_NON_BLOCKING);
  CUdeviceptr x = rig_ints(1, 0);
  fill(x, 1, a);
  fill(x, 2, b);
  ASSERT_CU(CU(cuStreamSynchronize)(a));
  assert_race("writes", "byte 0");
}

TEST(a_wait_on_the_host_orders_streams_and_readers_need_none, ANY_CUDA) {
  rig_start();
  CUstream a = rig_stream(CU_STREAM_NON_BLOCKING), b = rig_stream(CU_STREAM_NON_BLOCKING);
  CUdeviceptr x = rig_ints(3, 0);
  fill(x + 2ULL * INT, 2, b);
  fill(x, 1, a);
  ASSERT_CU(CU(cuStreamSynchronize)(a));
  ASSERT_CU(CU(cuMemcpyDtoDAsync)(x + INT, x, INT, a));
  ck_assert_int_eq(read_in(b, x), ONES);
  ck_assert_int_eq(read_in(a, x + INT), ONES);
}

/* The kernel reads x[0] and writes x[1]. */
static void copy_beside_kernel(size_t index, bool writes, bool follows) {
  rig_start();
  CUstream a = rig_stream(CU_STREAM_NON_BLOCKING), b = rig_stream(CU_STREAM_NON_BLOCKING);
  CUdeviceptr x = rig_ints(3, 0);
  ASSERT_CU(rig_launch(rig_kernel("x[1] = x[0] + n;"), 1, 1, a, x, 7));
  if (follows) follow(b, a);
  if (writes) fill(x + index * INT, 1, b);
  if (!writes) ASSERT_CU(CU(cuMemcpyDtoHAsync)(rig_pinned(INT), x + index * INT, INT, b));
}

TEST_LOOP(a_copy_may_run_beside_a_kernel_unless_one_writes_what_the_other_uses, CUDA_DOUBLE_ONLY,
          12) {
  size_t index = (size_t)_i % 3;
  bool writes = _i / 3 % 2, follows = _i / 6;
  copy_beside_kernel(index, writes, follows);
  if (!follows && (index == 1 || (index == 0 && writes))) {
    assert_race("kernel \"planted\"", index ? "byte 4" : "byte 0");
  } else {
    ASSERT_CU(CU(cuCtxSynchronize)());
  }
}

TEST(a_wait_runs_only_what_it_depends_on, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUstream a = rig_stream(CU_STREAM_NON_BLOCKING), b = rig_stream(CU_STREAM_NON_BLOCKING);
  CUdeviceptr x = rig_ints(1, 0), y = rig_ints(1, 0);
  fill(x, 1, a);
  follow(b, a);
  fill(x, 2, a);
  fill(y, 1, b);
  ck_assert_uint_eq(queued(), 3);
  ASSERT_CU(CU(cuStreamSynchronize)(b));
  ck_assert_uint_eq(queued(), 1);
}

/* ---- The legacy stream ---- */

TEST(the_legacy_stream_and_blocking_streams_wait_for_each_other, ANY_CUDA) {
  rig_start();
  CUstream blocking[] = {rig_stream(CU_STREAM_DEFAULT),
                         CU_STREAM_PER_THREAD}; /* NOLINT(performance-no-int-to-ptr) */
  CUdeviceptr x = rig_ints(1, 0);
  for (size_t i = 0; i < LENGTH(blocking); i++) {
    fill(x, 1, blocking[i]);
    ck_assert_int_eq(read_in(NULL, x), ONES);
    fill(x, 2, NULL);
    ck_assert_int_eq(read_in(blocking[i], x), TWOS);
  }
}

TEST_LOOP(the_legacy_stream_and_a_non_blocking_one_do_not, CUDA_DOUBLE_ONLY, 2) {
  rig_start();
  CUstream streams[] = {NULL, rig_stream(CU_STREAM_NON_BLOCKING)};
  CUdeviceptr x = rig_ints(1, 0);
  fill(x, 1, streams[_i]);
  ck_assert_int_eq(read_in(streams[1 - _i], x), 0);
  assert_race("writes", "reads");
}

/* ---- Events ---- */

TEST(a_wait_is_for_what_the_event_held_at_the_call, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUstream a = rig_stream(CU_STREAM_NON_BLOCKING), b = rig_stream(CU_STREAM_NON_BLOCKING);
  CUevent event = rig_event();
  CUdeviceptr x = rig_ints(1, 0), y = rig_ints(1, 0);
  fill(x, 1, a);
  ASSERT_CU(CU(cuEventRecord)(event, a));
  ASSERT_CU(CU(cuStreamWaitEvent)(b, event, 0));
  fill(y, 2, a);
  ASSERT_CU(CU(cuEventRecord)(event, a));
  ck_assert_int_eq(read_in(b, x), ONES);
  ASSERT_CU_GIVES(CUDA_ERROR_NOT_READY, CU(cuEventQuery)(event));
  ASSERT_CU(CU(cuEventSynchronize)(event));
  ck_assert_int_eq(read_in(b, y), TWOS);
}

TEST(recording_again_forgets_the_earlier_work, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUstream a = rig_stream(CU_STREAM_NON_BLOCKING), b = rig_stream(CU_STREAM_NON_BLOCKING);
  CUevent event = rig_event();
  ASSERT_CU(CU(cuEventQuery)(event));
  fill(rig_ints(1, 0), 1, a);
  ASSERT_CU(CU(cuEventRecord)(event, a));
  ASSERT_CU(CU(cuEventRecord)(event, b));
  ASSERT_CU(CU(cuEventSynchronize)(event));
  ASSERT_CU_GIVES(CUDA_ERROR_NOT_READY, CU(cuStreamQuery)(a));
}

TEST_LOOP(a_loop_of_queries_ends, ANY_CUDA, 2) {
  rig_start();
  CUevent event = rig_event();
  int *pinned = rig_pinned(INT);
  ASSERT_CU(CU(cuMemcpyDtoHAsync)(pinned, rig_ints(1, 7), INT, NULL));
  ASSERT_CU(CU(cuEventRecord)(event, NULL));
  while ((_i ? CU(cuEventQuery)(event) : CU(cuStreamQuery)(NULL)) == CUDA_ERROR_NOT_READY) continue;
  ck_assert_int_eq(*pinned, 7);
}

TEST(work_outlives_its_stream_and_event_but_their_handles_do_not, ANY_CUDA) {
  rig_start();
  CUstream a = NULL, b = rig_stream(CU_STREAM_NON_BLOCKING);
  CUevent event = NULL;
  CUdeviceptr x = rig_ints(1, 0);
  ASSERT_CU(CU(cuStreamCreate)(&a, CU_STREAM_NON_BLOCKING));
  ASSERT_CU(CU(cuEventCreate)(&event, 0));
  fill(x, 1, a);
  ASSERT_CU(CU(cuEventRecord)(event, a));
  ASSERT_CU(CU(cuStreamWaitEvent)(b, event, 0));
  ASSERT_CU(CU(cuEventDestroy)(event));
  ASSERT_CU(CU(cuStreamDestroy)(a));
  ck_assert_int_eq(read_in(b, x), ONES);
  if (!test_runs_on(CUDA_DOUBLE_ONLY)) return;
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_HANDLE, CU(cuEventQuery)(event));
  ASSERT_FOUND("cuEventQuery", "destroyed event");
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_HANDLE, CU(cuStreamSynchronize)(a));
  ASSERT_FOUND("cuStreamSynchronize", "destroyed stream");
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_HANDLE, CU(cuEventSynchronize)((CUevent)b));
  ASSERT_FOUND("no event");
}

/* ---- Host functions ---- */

static void add_one(void *value) {
  ++*(int *)value;
}

TEST(a_host_function_runs_in_its_streams_order, ANY_CUDA) {
  rig_start();
  CUdeviceptr x = rig_ints(1, 7);
  int *pinned = rig_pinned(INT);
  ASSERT_CU(CU(cuMemcpyDtoHAsync)(pinned, x, INT, NULL));
  ASSERT_CU(CU(cuLaunchHostFunc)(NULL, add_one, pinned));
  ASSERT_CU(CU(cuMemcpyHtoDAsync)(x, pinned, INT, NULL));
  ck_assert_int_eq(rig_int_at(x, 0), 8);
}

static void call_the_driver(void *result) {
  *(CUresult *)result = CU(cuStreamQuery)(NULL);
}

TEST(a_host_function_may_not_call_the_driver, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUresult result = CUDA_SUCCESS;
  ASSERT_CU(CU(cuLaunchHostFunc)(NULL, call_the_driver, &result));
  ASSERT_CU(CU(cuStreamSynchronize)(NULL));
  ck_assert_int_eq(result, CUDA_ERROR_NOT_PERMITTED);
}

typedef struct {
  sem_t entered, opened;
  CUcontext context;
  CUstream stream;
} Gate;

static void stand_at_gate(void *data) {
  Gate *gate = data;
  sem_post(&gate->entered);
  sem_wait(&gate->opened);
}

static void *wait_for_gate(void *data) {
  const Gate *gate = data;
  ASSERT_CU(CU(cuCtxSetCurrent)(gate->context));
  ASSERT_CU(CU(cuStreamSynchronize)(gate->stream));
  return NULL;
}

TEST(a_host_function_that_blocks_holds_up_only_its_own_stream, ANY_CUDA) {
  Gate gate = {.context = rig_start()};
  gate.stream = rig_stream(CU_STREAM_NON_BLOCKING);
  CUstream other = rig_stream(CU_STREAM_NON_BLOCKING);
  CUdeviceptr x = rig_ints(1, 0), y = rig_ints(1, 7);
  ck_assert(sem_init(&gate.entered, 0, 0) == 0 && sem_init(&gate.opened, 0, 0) == 0);
  ASSERT_CU(CU(cuLaunchHostFunc)(gate.stream, stand_at_gate, &gate));
  fill(x, 1, gate.stream);
  pthread_t waiters[2];
  for (size_t i = 0; i < LENGTH(waiters); i++)
    ck_assert_int_eq(pthread_create(&waiters[i], NULL, wait_for_gate, &gate), 0);
  sem_wait(&gate.entered);
  ck_assert_int_eq(read_in(other, y), 7);
  ASSERT_CU_GIVES(CUDA_ERROR_NOT_READY, CU(cuStreamQuery)(gate.stream));
  sem_post(&gate.opened);
  for (size_t i = 0; i < LENGTH(waiters); i++) pthread_join(waiters[i], NULL);
  ck_assert_int_eq(read_in(other, x), ONES);
}
