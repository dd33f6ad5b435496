/* Algebra and streams where copies are forbidden. */
#include <string.h>

#include "support/forbid.h"
#include "work.h"

static MirroredStatus run(Work *work) {
  return mirrored_stream_run(work->stream, work_block, work);
}

static void assert_nothing_is_unspecified(void) {
  ASSERT_THAT(!strstr(mirrored_last_error(), "unspecified"), "%s", mirrored_last_error());
}

static void prefetch_inputs(const Work *work) {
  MirroredArray *const arrays[] = {work->x, work->y, work->a};
  for (size_t i = 0; i < LENGTH(arrays); i++)
    ASSERT_OK(mirrored_array_prefetch(arrays[i], MIRRORED_DEVICE));
}

TEST(a_stream_of_resident_arrays_copies_only_its_partial_sum, ANY_DEVICE) {
  Work *work = work_create();
  ASSERT_OK(mirrored_stream_set_block_rows(work->stream, 2000));
  FORBID();
  if (!test_one_buffer()) {
    ASSERT_OK(mirrored_array_prefetch(work->x, MIRRORED_DEVICE));
    ASSERT_REFUSED(run(work), "stream \"work\"", "array \"y\"", "to the device", "prefetch");
    prefetch_inputs(work);
    test_store(work->sum, MIRRORED_DEVICE, (double[]){1000});
    ASSERT_REFUSED(run(work), "array \"sum\"", "8 bytes", "to the host");
    ASSERT_OK(mirrored_array_prefetch(work->sum, MIRRORED_HOST));
  }
  test_forget_copies();
  ASSERT_OK(run(work));
  ASSERT_COPIED(0, 8);
  ALLOW();
  work_check(work, 1);
}

TEST(a_stream_that_does_not_fit_is_refused_before_any_block, TWO_SIDES) {
  test_use_options("zero_copy=off," BUDGET);
  Work *work = work_create();
  FORBID();
  ASSERT_REFUSED(run(work), "array \"x\"", "to the device", "memory=");
  assert_nothing_is_unspecified();
  ck_assert_uint_eq(work->blocks, 0);
  work_check(work, 0);
}

TEST(a_stream_whose_scratch_would_evict_is_refused_before_any_block, DEBUG_ONLY) {
  test_use_options("memory=1M");
  Work *work = work_create();
  MirroredArray *other = test_array(MIRRORED_UINT8, 1 << 19, NULL);
  ASSERT_OK(mirrored_array_set_name(other, "other"));
  test_store(other, MIRRORED_DEVICE, test_allocate(1 << 19, 1));
  prefetch_inputs(work);
  ASSERT_OK(mirrored_stream_set_scratch(work->stream, (1 << 19) - BYTES, 0));
  FORBID();
  ASSERT_REFUSED(run(work), "evicting array \"other\"");
  ck_assert_uint_eq(work->blocks, 0);
}

TEST_LOOP(either_context_may_forbid_a_stream_to_another_device, DEBUG_ONLY, 2) {
  Work *work = work_create();
  MirroredContext *devices[] = {test_open(NULL), test_open(NULL)};
  TEST_DEFER(devices[0]);
  TEST_DEFER(devices[1]);
  ASSERT_OK(mirrored_stream_set_devices(work->stream, 2, devices));
  ASSERT_OK(mirrored_context_forbid_copies_begin(_i ? devices[1] : test_context()));
  ASSERT_REFUSED(run(work), _i ? "device 1" : "device 0", "array \"x\"", "another context");
  ck_assert_uint_eq(mirrored_context_counter(devices[0], MIRRORED_COPIES), 0);
  work_check(work, 0);
}

TEST(an_operation_that_only_writes_is_refused_if_it_does_not_fit, DEBUG_ONLY) {
  test_use_options(BUDGET);
  MirroredArray *x = large("x", 1), *zeros = test_array(MIRRORED_FLOAT64, ROWS, NULL);
  const uint64_t version = mirrored_array_version(x);
  FORBID();
  ASSERT_REFUSED(mirrored_array_copy(zeros, x), "array \"x\"", "to the host", "memory=");
  assert_nothing_is_unspecified();
  ck_assert_uint_eq(mirrored_array_version(x), version);

  MirroredScalar dot = {.real = 1};
  ASSERT_OK(mirrored_array_dot(zeros, zeros, &dot));
  ck_assert(dot.real == 0);
  ASSERT_COPIED(0, 8);
}
