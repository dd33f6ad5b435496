/* Arrays that give up their device side when memory is short. */
#include "support/harness.h"

enum { COUNT = 128 };
#define BYTES (COUNT * sizeof(double))

/* Room for so many of these arrays. */
#define USE_BUDGET(arrays) test_use_options("zero_copy=off,memory=" #arrays "K")
#define SEPARATE (DEBUG_ONLY | ANY_OPENCL | ANY_CUDA)

static double *ramp(size_t count, double first) {
  double *values = test_allocate(count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = first + (double)i;
  return values;
}

static MirroredArray *on_host(const char *name) {
  MirroredArray *x = test_array(MIRRORED_FLOAT64, COUNT, ramp(COUNT, 1));
  ASSERT_OK(mirrored_array_set_name(x, name));
  return x;
}

static void read_on_device(MirroredArray *x) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ, &pointer));
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

TEST(evicting_clean_data_copies_nothing, SEPARATE) {
  USE_BUDGET(1);
  MirroredArray *a = on_host("a"), *b = on_host("b");
  read_on_device(a);
  read_on_device(b);
  ASSERT_COPIED(2 * BYTES, 0);
  ASSERT_AVAILABLE(a, MIRRORED_ON_HOST);
  ASSERT_AVAILABLE(b, MIRRORED_ON_BOTH);
  ck_assert_uint_eq(test_counter(MIRRORED_EVICTIONS), 1);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_PEAK), BYTES);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), 1);
}

TEST(eviction_writes_back_only_what_the_device_alone_has, SEPARATE) {
  USE_BUDGET(1);
  MirroredArray *a = on_host("a");
  read_on_device(a);
  test_store(test_view(a, 10, 3), MIRRORED_DEVICE, (double[]){-1, -2, -3});
  uint64_t version = mirrored_array_version(a);
  test_forget_copies();
  read_on_device(on_host("b"));
  ASSERT_COPIED(BYTES, 24);
  ASSERT_VALUES(test_view(a, 9, 5), 10, -1, -2, -3, 14);
  ASSERT_COPIED(0, 0);
  ck_assert_uint_eq(mirrored_array_version(a), version);
}

TEST(evicted_zeros_need_no_memory_on_the_host, SEPARATE) {
  USE_BUDGET(1);
  MirroredArray *zeros = test_array(MIRRORED_FLOAT64, COUNT, NULL);
  read_on_device(zeros);
  read_on_device(test_array(MIRRORED_FLOAT64, COUNT, NULL));
  ck_assert_uint_eq(test_counter(MIRRORED_EVICTIONS), 1);
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_BYTES_PEAK), 0);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, test_view(zeros, 0, 2), 0, 0);
  ASSERT_COPIED(0, 0);
}

TEST(the_least_recently_used_array_goes_first, SEPARATE) {
  USE_BUDGET(3);
  MirroredArray *a = on_host("a"), *b = on_host("b"), *c = on_host("c");
  read_on_device(a);
  read_on_device(b);
  read_on_device(c);
  read_on_device(test_view(a, 0, 1));
  read_on_device(on_host("d"));
  ASSERT_AVAILABLE(a, MIRRORED_ON_BOTH);
  ASSERT_AVAILABLE(b, MIRRORED_ON_HOST);
  ASSERT_AVAILABLE(c, MIRRORED_ON_BOTH);
}

TEST(pooled_blocks_go_before_any_array, SEPARATE) {
  USE_BUDGET(3);
  MirroredArray *a = on_host("a"), *gone = NULL;
  read_on_device(a);
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_UINT8, 1, (size_t[]){1500}, &gone));
  read_on_device(gone);
  ASSERT_OK(mirrored_array_destroy(gone));
  read_on_device(test_array(MIRRORED_UINT8, 2 * BYTES, NULL));
  ck_assert_uint_eq(test_counter(MIRRORED_EVICTIONS), 0);
  ASSERT_AVAILABLE(a, MIRRORED_ON_BOTH);
}

TEST(queued_work_on_an_evicted_array_is_not_lost, SEPARATE) {
  USE_BUDGET(1);
  MirroredArray *a = on_host("a"), *b = on_host("b");
  for (int i = 0; i < 3; i++) {
    ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), a));
    ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(-3), b));
  }
  ASSERT_COPIED(6 * BYTES, 5 * BYTES);
  ASSERT_VALUES(test_view(a, COUNT - 2, 2), 8 * 127, 8 * 128);
  ASSERT_VALUES(test_view(b, 0, 2), -27, -54);
}

TEST_LOOP(a_pointer_on_either_side_keeps_an_array_there, SEPARATE, 2) {
  USE_BUDGET(2);
  MirroredArray *a = on_host("a"), *b = on_host("b");
  MirroredPointer pointer;
  read_on_device(a);
  ASSERT_OK(mirrored_array_acquire(test_view(a, 0, 1), _i ? MIRRORED_HOST : MIRRORED_DEVICE,
                                   MIRRORED_READ, &pointer));
  read_on_device(b);
  read_on_device(on_host("c"));
  ASSERT_AVAILABLE(a, MIRRORED_ON_BOTH);
  ASSERT_AVAILABLE(b, MIRRORED_ON_HOST);
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

TEST(a_pinned_array_stays_until_each_pin_is_undone, SEPARATE) {
  USE_BUDGET(1);
  MirroredArray *a = on_host("a"), *b = on_host("b");
  ASSERT_OK(mirrored_array_pin(a));
  ASSERT_OK(mirrored_array_pin(test_view(a, 0, 0)));
  ASSERT_COPIED(0, 0);
  ASSERT_OK(mirrored_array_drop(a, MIRRORED_DEVICE));
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_USED), BYTES);
  for (int pins = 2; pins > 0; pins--) {
    ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_array_pin(b), "\"b\"", "needs 1024 bytes",
                 "memory=1024", "1024 are pinned");
    ASSERT_OK(mirrored_array_unpin(a));
  }
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_array_unpin(a), "\"a\"", "not pinned");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_array_unpin(b), "\"b\"", "not pinned");
  read_on_device(b);
  ASSERT_COPIED(BYTES, 0);
}

TEST(an_array_that_cannot_fit_evicts_nothing, SEPARATE) {
  USE_BUDGET(2);
  MirroredArray *a = on_host("a");
  read_on_device(a);
  ASSERT_FAILS(
      MIRRORED_ERROR_MEMORY,
      mirrored_array_prefetch(test_array(MIRRORED_FLOAT64, 257, ramp(257, 0)), MIRRORED_DEVICE),
      "needs 2056 bytes", "memory=2048");
  ASSERT_AVAILABLE(a, MIRRORED_ON_BOTH);
}

TEST(one_buffer_beyond_the_budget_is_the_hosts_memory, HOST_ONLY | DRIVER_ONLY) {
  test_use_options("memory=1K");
  MirroredArray *a = on_host("a"), *b = on_host("b");
  ASSERT_OK(mirrored_array_axpy(mirrored_scalar_real(2), a, b));
  ASSERT_VALUES(test_view(b, COUNT - 1, 1), 3 * COUNT);
  ASSERT_COPIED(2 * BYTES, BYTES);
  ck_assert_uint_le(test_counter(MIRRORED_DEVICE_BYTES_PEAK), BYTES);
}

TEST(the_default_budget_is_a_share_of_separate_memory, ANY_DEVICE) {
  uint64_t budget = mirrored_context_property(test_context(), MIRRORED_PROPERTY_BUDGET_BYTES);
  uint64_t memory = mirrored_context_property(test_context(), MIRRORED_PROPERTY_MEMORY_BYTES);
  if (test_one_buffer() || test_runs_on(DEBUG_ONLY)) {
    ck_assert_uint_eq(budget, UINT64_MAX);
  } else {
    ck_assert(budget > 0 && budget <= memory - memory / 10);
  }
}
