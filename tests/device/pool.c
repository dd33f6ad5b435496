/* The memory pool: reuse, its limit, trimming and statistics. */
#include "support/harness.h"

#define KIB ((size_t)1024)

/* An array of that many bytes, which only the device has. The caller destroys it. */
static MirroredArray *use(size_t bytes) {
  MirroredArray *x = NULL;
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_UINT8, 1, &bytes, &x));
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ_WRITE, &pointer));
  ASSERT_OK(mirrored_pointer_release(&pointer));
  return x;
}

static void use_and_free(size_t bytes) {
  ASSERT_OK(mirrored_array_destroy(use(bytes)));
}

#define ASSERT_DEVICE_BYTES(used, pooled, peak)                            \
  do {                                                                     \
    ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_USED), used);     \
    ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_POOLED), pooled); \
    ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_PEAK), peak);     \
  } while (0)

TEST(statistics_follow_a_block_from_use_to_the_pool_and_out, ANY_DEVICE) {
  MirroredArray *a = use(64 * KIB);
  MirroredArray *b = use(16 * KIB);
  ASSERT_DEVICE_BYTES(80 * KIB, 0, 80 * KIB);
  ASSERT_OK(mirrored_array_destroy(a));
  ASSERT_DEVICE_BYTES(16 * KIB, 64 * KIB, 80 * KIB);
  ASSERT_OK(mirrored_context_trim(test_context()));
  ASSERT_DEVICE_BYTES(16 * KIB, 0, 80 * KIB);
  ASSERT_OK(mirrored_array_destroy(b));
  ASSERT_DEVICE_BYTES(0, 16 * KIB, 80 * KIB);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), 2);
}

TEST(the_host_side_has_statistics_of_its_own, DEBUG_ONLY | ANY_OPENCL | ANY_CUDA) {
  test_use_options("zero_copy=off");
  MirroredArray *x = use(64 * KIB);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_HOST));
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_BYTES_USED), 64 * KIB);
  ASSERT_OK(mirrored_array_destroy(x));
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_BYTES_USED), 0);
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_BYTES_POOLED), 64 * KIB);
  ASSERT_OK(mirrored_context_trim(test_context()));
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_BYTES_POOLED), 0);
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_BYTES_PEAK), 64 * KIB);
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_ALLOCATIONS), 1);
}

static void make_temporaries(void) {
  MirroredArray *arrays[] = {use(8), use(1000), use(1000), use(100 * KIB)};
  for (size_t i = 0; i < LENGTH(arrays); i++) {
    ASSERT_OK(mirrored_array_prefetch(arrays[i], MIRRORED_HOST));
    ASSERT_OK(mirrored_array_destroy(arrays[i]));
  }
}

TEST(temporaries_allocate_nothing_after_the_first_round, ANY_DEVICE) {
  make_temporaries();
  uint64_t on_device = test_counter(MIRRORED_DEVICE_ALLOCATIONS);
  uint64_t on_host = test_counter(MIRRORED_HOST_ALLOCATIONS);
  ck_assert_uint_gt(on_device, 0);
  for (int round = 0; round < 20; round++) make_temporaries();
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), on_device);
  ck_assert_uint_eq(test_counter(MIRRORED_HOST_ALLOCATIONS), on_host);
}

TEST(a_block_serves_a_slightly_smaller_array_but_not_a_tiny_one, ANY_DEVICE) {
  use_and_free(256 * KIB);
  use_and_free(256 * KIB - 100);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), 1);
  TEST_DEFER(use(8));
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_POOLED), 256 * KIB);
}

TEST(a_reused_block_reads_as_zeros, ANY_DEVICE) {
  MirroredArray *old = NULL;
  ASSERT_OK(mirrored_array_create_from(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){3},
                                       (double[]){1, 2, 3}, &old));
  ASSERT_OK(mirrored_array_prefetch(old, MIRRORED_DEVICE));
  ASSERT_OK(mirrored_array_destroy(old));
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 3, NULL);
  ASSERT_VALUES_ON(MIRRORED_HOST, x, 0, 0, 0);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 0, 0, 0);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), 1);
}

TEST(without_a_pool_every_array_reaches_the_driver, ANY_DEVICE) {
  test_use_options("pool=off");
  for (int i = 0; i < 3; i++) use_and_free(64 * KIB);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), 3);
  ASSERT_DEVICE_BYTES(0, 0, 64 * KIB);
}

TEST(pooled_blocks_do_not_use_up_the_limit, ANY_DEVICE) {
  test_use_options("memory=1024K");
  use_and_free(512 * KIB);
  use_and_free(768 * KIB);
  ck_assert_uint_le(test_counter(MIRRORED_DEVICE_BYTES_PEAK), 1024 * KIB);
}

TEST(an_array_may_take_the_whole_of_an_odd_limit, ANY_DEVICE) {
  test_use_options("memory=1000K");
  use_and_free(1000 * KIB);
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_BYTES_PEAK), 1000 * KIB);
}

TEST(an_array_over_the_limit_is_refused_on_the_device_and_keeps_its_values,
     DEBUG_ONLY | ANY_OPENCL | ANY_CUDA) {
  test_use_options("zero_copy=off,memory=4K");
  double *values = test_allocate(513, sizeof *values);
  for (int i = 0; i < 513; i++) values[i] = i;
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 513, values);
  ASSERT_OK(mirrored_array_set_name(x, "large"));
  MirroredPointer pointer;
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY,
               mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_WRITE, &pointer), "\"large\"",
               "4104", "4096");
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_array_drop(x, MIRRORED_HOST), "\"large\"");
  ASSERT_CLOSE(x, 513, values, 0);
  ASSERT_COPIED(0, 0);
}

TEST(memory_under_a_pointer_counts_until_its_array_is_gone, DEBUG_ONLY | ANY_OPENCL | ANY_CUDA) {
  test_use_options("zero_copy=off,memory=1024K");
  MirroredArray *first = use(768 * KIB);
  MirroredArray *second = test_array(MIRRORED_UINT8, 512 * KIB, NULL);
  MirroredPointer held;
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(first, MIRRORED_DEVICE, MIRRORED_READ, &held));
  ASSERT_OK(mirrored_array_destroy(first));
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY,
               mirrored_array_acquire(second, MIRRORED_DEVICE, MIRRORED_READ, &pointer), "1048576");
  ASSERT_OK(mirrored_pointer_release(&held));
  ASSERT_OK(mirrored_array_acquire(second, MIRRORED_DEVICE, MIRRORED_READ, &pointer));
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

TEST(random_sizes_never_pass_the_limit, ANY_DEVICE) {
  test_use_options("memory=256K");
  MirroredArray *arrays[3] = {0};
  uint64_t random = 1;
  for (size_t step = 0; step < 200; step++) {
    MirroredArray **slot = &arrays[test_random(&random, LENGTH(arrays))];
    ASSERT_OK(mirrored_array_destroy(*slot));
    *slot = use(1 + test_random(&random, 64 * KIB));
    uint64_t needed = 0;
    for (size_t i = 0; i < LENGTH(arrays); i++) needed += mirrored_array_count(arrays[i]);
    uint64_t used = test_counter(MIRRORED_DEVICE_BYTES_USED);
    uint64_t held = used + test_counter(MIRRORED_DEVICE_BYTES_POOLED);
    ck_assert(needed <= used && held <= test_counter(MIRRORED_DEVICE_BYTES_PEAK));
  }
  ck_assert_uint_le(test_counter(MIRRORED_DEVICE_BYTES_PEAK), 256 * KIB);
  for (size_t i = 0; i < LENGTH(arrays); i++) ASSERT_OK(mirrored_array_destroy(arrays[i]));
}
