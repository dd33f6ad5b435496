/* One stream over several contexts: two devices of the run's backend, and the host. */
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "work.h"
#ifdef TEST_WITH_CUDA
#include "support/cuda_driver.h"
#endif

typedef struct {
  size_t count;
  MirroredContext *contexts[MOST_DEVICES];
} Team;

static MirroredContext *open_context(const char *resource) {
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create(resource, &context));
  TEST_DEFER(context);
  return context;
}

/* The test's own context, the backend's last device, and the host. */
static Team open_team(const char *options) {
  setenv("POCL_DEVICES", "pthread pthread", 1);
  test_use_options(options);
  const char *own = test_resource(options);
  char backend[32], resource[256];
  size_t devices = 0;
  snprintf(backend, sizeof backend, "%.*s", (int)strcspn(own, ":,"), own);
  ASSERT_OK(mirrored_backend_device_count(backend, &devices));
  if (test_runs_on(CUDA_DOUBLE_ONLY) ||
      strstr(mirrored_context_device_name(test_context()), "pthread"))
    ck_assert_uint_eq(devices, 2);
  snprintf(resource, sizeof resource, "%s:%zu%s", backend, devices - 1, strchr(own, ','));
  return (Team){3, {test_context(), open_context(resource), open_context("host,threads=1")}};
}

static Work *work_on(const Team *team) {
  Work *work = work_create();
  ASSERT_OK(mirrored_stream_set_devices(work->stream, team->count, team->contexts));
  return work;
}

static uint64_t copied(const MirroredContext *context, MirroredCounter counter) {
  return mirrored_context_counter(context, counter);
}

/* Holds each device at its first block until all have one, so that all take part. */
static MirroredStatus start_together(const MirroredBlock *block, void *user) {
  Work *work = user;
  MirroredStatus status = work_block(block, user);
  while (!status && (!work->rows[0] || !work->rows[1] || !work->rows[2])) sched_yield();
  return status;
}

TEST(each_device_copies_its_own_rows_and_shared_data_once, FAST_DEVICES) {
  Team team = open_team(BUDGET);
  Work *work = work_on(&team);
  for (int run = 0; run < 2; run++)
    ASSERT_OK(mirrored_stream_run(work->stream, start_together, work));
  work_check(work, 2);
  for (size_t i = 0; i < 2 && !test_one_buffer(); i++) {
    ck_assert_uint_eq(copied(team.contexts[i], MIRRORED_BYTES_TO_DEVICE), 16 * work->rows[i] + 8);
    uint64_t partials = copied(team.contexts[i], MIRRORED_BYTES_TO_HOST) - 8 * work->rows[i];
    ck_assert(partials == 8 || partials == 16);
  }
  for (size_t i = 0; i < 3; i++) ASSERT_WITHIN_BUDGET(team.contexts[i]);
  ck_assert_uint_eq(copied(team.contexts[2], MIRRORED_COPIES), 0);
}

TEST(replicas_last_until_their_source_is_written, SEPARATE &FAST_DEVICES) {
  Team team = open_team("zero_copy=off");
  MirroredContext *other = team.contexts[1];
  Work *work = work_on(&(Team){1, {other}});
  for (int run = 0; run < 2; run++) ASSERT_OK(mirrored_stream_run(work->stream, work_block, work));
  ck_assert_uint_eq(copied(other, MIRRORED_BYTES_TO_DEVICE), 3 * BYTES + 8);
  work_check(work, 2);

  test_store(work->a, MIRRORED_DEVICE, (double[]){-8});
  ASSERT_OK(mirrored_stream_set_devices(work->stream, 1, &other));
  ASSERT_OK(mirrored_stream_run(work->stream, work_block, work));
  ck_assert_uint_eq(copied(other, MIRRORED_BYTES_TO_DEVICE), 4 * BYTES + 16);
  ck_assert_uint_eq(copied(other, MIRRORED_DEVICE_BYTES_USED) / 1024, 40);
  ASSERT_COPIED(0, 8);
  ASSERT_TIMES(work->y, 0);
  ASSERT_OK(mirrored_stream_set_devices(work->stream, 1, team.contexts));
  ck_assert_uint_eq(copied(other, MIRRORED_DEVICE_BYTES_USED), 0);
}

TEST(replicas_make_way_and_come_back, DEBUG_ONLY) {
  Team team = open_team("memory=64K");
  MirroredContext *other = team.contexts[1];
  Work *work = work_on(&(Team){1, {other}});
  ASSERT_OK(mirrored_stream_run(work->stream, work_block, work));
  MirroredArray *rival = NULL;
  ASSERT_OK(mirrored_array_create(other, MIRRORED_UINT8, 1, (size_t[]){65536}, &rival));
  ASSERT_OK(mirrored_array_pin(rival));
  ASSERT_OK(mirrored_array_destroy(rival));
  ck_assert_uint_eq(copied(other, MIRRORED_BYTES_TO_HOST), BYTES + 8);
  ASSERT_OK(mirrored_stream_run(work->stream, work_block, work));
  ck_assert_uint_eq(copied(other, MIRRORED_BYTES_TO_DEVICE), 4 * BYTES + 16);
  work_check(work, 2);
}

TEST(only_the_rows_that_other_devices_take_leave_their_own, SEPARATE &FAST_DEVICES) {
  Team team = open_team("zero_copy=off,deterministic=on");
  Work *work = work_on(&team);
  ASSERT_OK(mirrored_array_drop(work->y, MIRRORED_HOST));
  test_forget_copies();
  ASSERT_OK(mirrored_stream_run(work->stream, work_block, work));
  ck_assert(work->rows[0] == 1668 && work->rows[1] == 1668 && work->rows[2] == 1667);
  ASSERT_COPIED(8 * 1668 + 8, 8 * (ROWS - 1668) + 8);
  ASSERT_AVAILABLE(test_view(work->y, 0, 1668), MIRRORED_ON_DEVICE);
  work_check(work, 1);
}

/* Device 1 is so slow that the others run out of rows while it is at its first block. */
static MirroredStatus dawdle(const MirroredBlock *block, void *user) {
  Work *work = user;
  while (block->device == 1 && work->rows[0] + work->rows[2] < ROWS - ROWS / 100) sched_yield();
  return work_block(block, user);
}

TEST(a_slow_device_takes_little, HOST_ONLY | DEBUG_ONLY) {
  Team team = open_team(BUDGET);
  Work *work = work_on(&team);
  ASSERT_OK(mirrored_stream_run(work->stream, dawdle, work));
  ck_assert_uint_le(work->rows[1], ROWS / 100);
  work_check(work, 1);
}

/* ---- Stopping ---- */

static MirroredStatus fail_on_the_second(const MirroredBlock *block, void *user) {
  MirroredStatus status = start_together(block, user);
  return block->device == 1 ? mirrored_array_axpy(REAL(1), block->arrays[A], block->arrays[Y])
                            : status;
}

static void check_recovery(Work *work) {
  ASSERT_VALUES(work->sum, 1000);
  ASSERT_TIMES(work->x, 1);
  test_store(work->y, MIRRORED_HOST, values_times(2, ROWS));
  memset(work->visits, 0, sizeof work->visits);
  ASSERT_OK(mirrored_stream_run(work->stream, work_block, work));
  work_check(work, 1);
}

TEST(a_failure_on_one_device_stops_all_and_names_it, FAST_DEVICES) {
  Team team = open_team(BUDGET);
  Work *work = work_on(&team);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_stream_run(work->stream, fail_on_the_second, work),
               "\"y\" are unspecified", "device 1", mirrored_context_resource(team.contexts[1]),
               "mirrored_array_axpy");
  check_recovery(work);
}

TEST(a_device_with_no_room_is_named_before_any_block, DEBUG_ONLY) {
  Team team = open_team(BUDGET);
  team.contexts[1] = open_context("debug,memory=100");
  Work *work = work_on(&team);
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_stream_run(work->stream, work_block, work),
               "device 1", "needs 136 bytes", "memory=100");
  work_check(work, 0);
  ASSERT_COPIED(0, 0);
}

static pthread_t caller;

static bool note_progress(uint64_t done, uint64_t total, void *user) {
  uint64_t *limits = user; /* how far it has got, and where it cancels */
  ck_assert(pthread_equal(pthread_self(), caller) && total == ROWS && done > limits[0]);
  limits[0] = done;
  return done < limits[1];
}

TEST(progress_is_told_on_the_callers_thread_and_can_cancel, HOST_ONLY | DEBUG_ONLY) {
  Team team = open_team(BUDGET);
  Work *work = work_on(&team);
  uint64_t limits[2] = {0, 1};
  caller = pthread_self();
  ASSERT_OK(mirrored_stream_set_progress(work->stream, note_progress, limits));
  ASSERT_FAILS(MIRRORED_ERROR_CANCELLED, mirrored_stream_run(work->stream, work_block, work),
               "cancelled");
  limits[0] = 0;
  limits[1] = UINT64_MAX;
  check_recovery(work);
  ck_assert_uint_eq(limits[0], ROWS);
}

#ifdef TEST_WITH_CUDA

TEST(a_device_that_faults_is_left_out_of_the_next_run, CUDA_DOUBLE_ONLY) {
  Team team = open_team(BUDGET ",deterministic=on");
  Work *work = work_on(&(Team){2, {team.contexts[2], team.contexts[1]}});
  test_cuda_double()->fail_kernel(9, CUDA_ERROR_ILLEGAL_ADDRESS);
  ASSERT_FAILS(MIRRORED_ERROR_DEVICE, mirrored_stream_run(work->stream, work_block, work),
               "device 1, \"cuda:1\"", "unspecified");
  ASSERT_OK(mirrored_stream_set_devices(work->stream, 1, team.contexts));
  check_recovery(work);
}

TEST(when_the_driver_refuses_arrays_are_evicted_and_blocks_shrink, CUDA_DOUBLE_ONLY) {
  Work *work = work_create();
  test_cuda_double()->set_memory(60000); /* as if another process had taken the rest */
  ASSERT_OK(mirrored_array_scale(REAL(1), work->x));
  ASSERT_OK(mirrored_array_scale(REAL(1), work->y));
  ASSERT_COPIED(2 * BYTES, BYTES);
  ASSERT_OK(mirrored_stream_run(work->stream, work_block, work));
  work_check(work, 1);
  ASSERT_OK(mirrored_array_drop(work->x, MIRRORED_DEVICE));
  ASSERT_OK(mirrored_array_drop(work->y, MIRRORED_DEVICE));
  ASSERT_OK(mirrored_context_trim(test_context()));
  test_cuda_double()->set_memory(10000);
  ASSERT_OK(mirrored_array_axpy(REAL(2), work->x, work->y));
  ASSERT_TIMES(work->y, 7);
}

#endif
