/* Timers, and the device's times in the timeline. The queue is held up for a known stretch, which
 * bounds them from below on a machine of any speed. */
#include <stdlib.h>
#include <time.h>

#include "capture.h"
#include "support/folders.h"
#ifdef TEST_WITH_OPENCL
#include "support/opencl.h"
#endif
#ifdef TEST_WITH_CUDA
#include "support/cuda_driver.h"
#endif

#define PAUSE 0.02
#define DRIFT 0.99 /* of one clock against another */

static void pause_here(void *unused) {
  (void)unused;
  nanosleep(&(struct timespec){.tv_nsec = (long)(PAUSE * 1e9)}, NULL);
}

static double now(void) {
  struct timespec time = {0};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Calls queue_work while the queue is held up, for PAUSE or more after all earlier work. On OpenCL
 * it hangs if it waits, and the CUDA double sees that. */
static void with_queue_blocked(void (*queue_work)(void *), void *user) {
  ASSERT_OK(mirrored_context_synchronize(test_context()));
#ifdef TEST_WITH_OPENCL
  if (test_runs_on(DRIVER_ONLY)) {
    Gate gate;
    gate_close(&gate);
    queue_work(user);
    pause_here(NULL);
    gate_remove(&gate);
    return;
  }
#endif
#ifdef TEST_WITH_CUDA
  if (test_runs_on(ANY_CUDA)) {
    ASSERT_CU(CU(cuLaunchHostFunc)(test_cuda_push(test_context()), pause_here, NULL));
    test_cuda_pop();
    queue_work(user);
    if (test_runs_on(CUDA_DOUBLE_ONLY)) ck_assert_uint_gt(test_cuda_double()->counts().queued, 1);
    return;
  }
#endif
  pause_here(NULL);
  queue_work(user);
}

/* ---- Timers ---- */

typedef struct {
  MirroredArray *x;
  MirroredTimer *timer, *inner;
} Timed;

static MirroredStatus destroy_timer(void *timer) {
  return mirrored_timer_destroy(timer);
}

static MirroredTimer *new_timer(void) {
  MirroredTimer *timer = NULL;
  ASSERT_OK(mirrored_timer_create(test_context(), &timer));
  test_defer(timer, destroy_timer);
  return timer;
}

static double seconds_of(MirroredTimer *timer) {
  double seconds = -1;
  ASSERT_OK(mirrored_timer_seconds(timer, &seconds));
  return seconds;
}

static void add_and_stop(void *user) {
  Timed *timed = user;
  ASSERT_OK(mirrored_timer_start(timed->inner));
  add_to(timed->x, timed->x);
  ASSERT_OK(mirrored_timer_stop(timed->inner));
  ASSERT_OK(mirrored_timer_stop(timed->timer));
}

/* A log changes how the queue is made. */
TEST_LOOP(a_timer_measures_finished_work_and_does_not_wait_to_mark_it, ANY_DEVICE, 2) {
  if (_i) capture_log("summary");
  Timed timed = {TEST_DOUBLES(1, 2), new_timer(), new_timer()};
  add_to(timed.x, timed.x);
  double began = now();
  ASSERT_OK(mirrored_timer_start(timed.timer));
  with_queue_blocked(add_and_stop, &timed);
  double all = seconds_of(timed.timer), work = seconds_of(timed.inner);
  ck_assert_double_gt(work, 0);
  ck_assert_double_ge(all, work + PAUSE * DRIFT);
  ck_assert_double_le(all * DRIFT, now() - began);
  ck_assert_double_eq(seconds_of(timed.timer), all);

  pause_here(NULL);
  ASSERT_OK(mirrored_timer_stop(timed.timer));
  ck_assert_double_ge(seconds_of(timed.timer), all + PAUSE * DRIFT);
  ASSERT_VALUES(timed.x, 4, 8);
  ASSERT_COPIED(16, 16);
}

TEST(a_timer_must_be_started_and_stopped, HOST_ONLY) {
  MirroredTimer *timer = new_timer();
  double seconds = 1;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_timer_stop(timer), "not been started");
  ASSERT_OK(mirrored_timer_start(timer));
  ASSERT_OK(mirrored_timer_stop(timer));
  ASSERT_OK(mirrored_timer_start(timer));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_timer_seconds(timer, &seconds),
               "not been stopped");
  ck_assert_double_eq(seconds, 0);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_timer_create(NULL, &(MirroredTimer *){0}),
               "context is NULL");
  ASSERT_OK(mirrored_timer_retain(timer));
  ASSERT_OK(mirrored_timer_destroy(timer));
  ASSERT_OK(mirrored_timer_destroy(NULL));
}

#ifdef TEST_WITH_CUDA
TEST(a_timer_outlives_a_refusal_and_reports_a_fault, CUDA_DOUBLE_ONLY) {
  MirroredContext *context = test_open(NULL);
  MirroredArray *x = named_ones(context, "x", 2);
  MirroredTimer *timer = NULL;
  ASSERT_OK(mirrored_timer_create(context, &timer));
  test_cuda_double()->fail_call("cuEventCreate", 2, CUDA_ERROR_OUT_OF_MEMORY);
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_timer_start(timer), "a timer", "cuEventCreate");
  ASSERT_OK(mirrored_timer_start(timer));
  test_cuda_double()->fail_kernel(1, CUDA_ERROR_ILLEGAL_ADDRESS);
  add_to(x, x);
  ASSERT_OK(mirrored_timer_stop(timer));
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_timer_seconds(timer, &(double){0}), "a timer",
               "lost");
  mirrored_context_destroy(context);
  mirrored_array_destroy(x);
  mirrored_timer_destroy(timer);
}
#endif

/* ---- The timeline ---- */

typedef struct {
  double begin, end;
} Slice;

/* The next slice of a device's track whose name starts so. Moves *text past it. */
static Slice next_slice(const char **text, const char *name) {
  for (; (*text = strstr(*text, "{\"ph\":\"X\"")); ++*text) {
    const char *title = strstr(*text, "\"name\":\"") + strlen("\"name\":\"");
    if (strncmp(title, name, strlen(name)) != 0) continue;
    *text = title;
    double begin = strtod(strstr(title, "\"ts\":") + 5, NULL) * 1e-6;
    return (Slice){begin, begin + strtod(strstr(title, "\"dur\":") + 6, NULL) * 1e-6};
  }
  test_fail(__FILE__, __LINE__, "the timeline has no more of %s", name);
}

static void add_and_fetch(void *x) {
  add_to(x, x);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_HOST));
}

static void assert_timeline_is_true(const char *path) {
  MirroredArray *x = named_ones(test_context(), "x", 2);
  TEST_DEFER(x);
  double began = now();
  add_to(x, x);
  with_queue_blocked(add_and_fetch, x);
  ASSERT_VALUES(x, 4, 4);
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  double ended = now();
  ASSERT_COPIED(16, 16);
  mirrored_context_destroy(test_open(NULL)); /* writes the file */

  const char *text = contents_of(path);
  Slice upload = next_slice(&text, "\\\"x\\\"");
  Slice first = next_slice(&text, "mirrored_array_axpy");
  Slice second = next_slice(&text, "mirrored_array_axpy");
  Slice download = next_slice(&text, "\\\"x\\\"");
  const double step = 2e-6; /* of a device's clock */
  ck_assert(began <= upload.begin + step && upload.end <= first.begin + step);
  ck_assert(first.begin < first.end && first.end + PAUSE * DRIFT <= second.begin);
  ck_assert(second.end <= download.begin + step && download.end <= ended + step);
}

static const char *start_timeline(void) {
  const char *path = test_path(test_folder(), "a trace.json");
  setenv("MIRRORED_TRACE", path, 1);
  return path;
}

TEST(the_timeline_has_when_work_ran_and_does_not_wait_for_it, TWO_BUFFERS) {
  const char *path = start_timeline();
  test_use_options("zero_copy=off");
  assert_timeline_is_true(path);
}

#ifdef TEST_WITH_OPENCL
TEST(so_it_has_on_a_queue_that_is_not_profiled, DRIVER_ONLY) {
  cl_command_queue queue = test_foreign_queue(0);
  const char *path = start_timeline();
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create_on_queue("opencl,zero_copy=off", queue, &context));
  clReleaseCommandQueue(queue);
  test_use_context(context);
  assert_timeline_is_true(path);
}
#endif
