/* How copies reach the driver. The double runs only what a wait depends on, so what is still queued
 * there shows what a call did not wait for. */
#include <string.h>

#include "support/cuda_driver.h"

enum { STAGE_BYTES = 2 << 20 };

static size_t calls(const char *symbol) {
  return test_cuda_double()->calls(symbol);
}

static size_t queued(void) {
  return test_cuda_double()->counts().queued;
}

/* Ordinary memory, with a pattern that no whole number of stages repeats. */
static MirroredArray *borrowed_bytes(size_t bytes, uint8_t **memory) {
  *memory = test_allocate(bytes, 1);
  for (size_t i = 0; i < bytes; i++) (*memory)[i] = (uint8_t)(i % 251);
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_UINT8, 1, &bytes, *memory, &x));
  TEST_DEFER(x);
  return x;
}

static void assert_round_trip(size_t bytes) {
  uint8_t *memory = NULL, *seen = test_allocate(bytes, 1);
  MirroredArray *x = borrowed_bytes(bytes, &memory);
  test_load(x, MIRRORED_DEVICE, seen);
  ck_assert(memcmp(seen, memory, bytes) == 0);
  for (size_t i = 0; i < bytes; i++) seen[i] = (uint8_t)(i % 241);
  test_store(x, MIRRORED_DEVICE, seen);
  ASSERT_OK(mirrored_array_read(x, bytes, memory));
  ck_assert(memcmp(seen, memory, bytes) == 0);
  ASSERT_COPIED(bytes, bytes);
}

TEST_LOOP(ordinary_memory_crosses_whole_in_any_number_of_pieces, ANY_CUDA, 4) {
  static const size_t sizes[] = {1, STAGE_BYTES, STAGE_BYTES + 1, 4 * (size_t)STAGE_BYTES + 5};
  assert_round_trip(sizes[_i]);
}

TEST(every_piece_waits_for_the_kernel_that_writes_it, ANY_CUDA) {
  uint8_t *memory = NULL;
  MirroredArray *x = borrowed_bytes(STAGE_BYTES + 8, &memory);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_integer(255), x));
  ASSERT_OK(mirrored_array_read(x, STAGE_BYTES + 8, memory));
  for (size_t i = 0; i < STAGE_BYTES + 8; i++) ASSERT_THAT(memory[i] == 255, "byte %zu is old", i);
  ASSERT_COPIED(0, STAGE_BYTES + 8);
}

TEST(with_no_pinned_memory_allowed_none_is_taken, CUDA_DOUBLE_ONLY) {
  test_use_options("pinned=0");
  assert_round_trip(STAGE_BYTES + 1);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, TEST_DOUBLES(1, 2), 1, 2);
  ck_assert_uint_eq(calls("cuMemHostAlloc"), 0);
}

TEST(a_copy_does_without_a_stage_that_cannot_be_pinned, CUDA_DOUBLE_ONLY) {
  test_context();
  test_cuda_double()->fail_call("cuMemHostAlloc", 1, CUDA_ERROR_OUT_OF_MEMORY);
  assert_round_trip(100);
  ck_assert_uint_eq(calls("cuLaunchHostFunc"), 1); /* for the way back */
}

TEST(a_copy_with_no_stage_does_not_overtake_a_staged_one, CUDA_DOUBLE_ONLY) {
  uint8_t *memory = NULL;
  MirroredArray *x = borrowed_bytes(3, &memory);
  test_store(x, MIRRORED_DEVICE, (uint8_t[]){7, 8, 9});
  MirroredArray *front = test_view(x, 0, 2);
  ASSERT_OK(mirrored_array_drop(front, MIRRORED_DEVICE));
  ck_assert_uint_eq(memory[0], 0); /* the download is still queued */
  test_cuda_double()->fail_call("cuMemHostAlloc", 1, CUDA_ERROR_OUT_OF_MEMORY);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, front, 7, 8);
  ASSERT_COPIED(2, 2);
}

TEST(the_library_s_own_host_memory_is_pinned_and_needs_no_stage, CUDA_DOUBLE_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), x));
  ASSERT_VALUES(x, 2, 4);
  ASSERT_COPIED(16, 16);
  ck_assert_uint_eq(calls("cuMemHostAlloc"), 1);
  ck_assert_uint_eq(calls("cuLaunchHostFunc"), 0);
}

TEST(kernels_and_prefetches_of_ordinary_memory_do_not_wait, CUDA_DOUBLE_ONLY) {
  uint8_t *memory = NULL;
  MirroredArray *x = borrowed_bytes(3, &memory);
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_integer(5), x));
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_HOST));
  ck_assert_uint_eq(queued(), 5); /* into the stage, up, the kernel, down, out of the stage */
  ck_assert_uint_eq(memory[2], 2);
  ASSERT_VALUES(x, 0, 5, 10);
  ASSERT_COPIED(3, 3);
}

TEST(a_host_pointer_waits_neither_for_another_array_s_kernel_nor_its_copy, CUDA_DOUBLE_ONLY) {
  MirroredArray *quick = TEST_DOUBLES(1, 2), *slow = TEST_DOUBLES(3, 4);
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), quick));
  ASSERT_OK(mirrored_array_prefetch(slow, MIRRORED_DEVICE));
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), slow));
  ASSERT_OK(mirrored_array_prefetch(slow, MIRRORED_HOST));
  ASSERT_VALUES(quick, 2, 4);
  ck_assert_uint_eq(queued(), 2);
  ASSERT_VALUES(slow, 6, 8);
  ASSERT_COPIED(32, 32);
}

TEST(a_pooled_block_is_not_overwritten_while_its_last_owner_s_kernel_is_queued, ANY_CUDA) {
  MirroredArray *sum = test_array(MIRRORED_FLOAT64, 1, NULL), *first = NULL;
  ASSERT_OK(mirrored_array_prefetch(sum, MIRRORED_DEVICE));
  ASSERT_OK(mirrored_array_create_from(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){64},
                                       (double[64]){1, 1}, &first));
  ASSERT_OK(mirrored_array_reduce_into(MIRRORED_REDUCE_SUM, first, sum));
  ASSERT_OK(mirrored_array_destroy(first));
  uint64_t allocations = test_counter(MIRRORED_DEVICE_ALLOCATIONS);
  MirroredArray *second = test_array(MIRRORED_FLOAT64, 64, (double[64]){5, 5});
  ASSERT_OK(mirrored_array_prefetch(second, MIRRORED_DEVICE));
  test_store(second, MIRRORED_HOST, (double[64]){0}); /* waits for that upload alone */
  ck_assert_uint_eq(test_counter(MIRRORED_DEVICE_ALLOCATIONS), allocations);
  ASSERT_VALUES(sum, 2);
}

TEST(steady_work_makes_no_new_event_and_no_allocation, CUDA_DOUBLE_ONLY) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  MirroredScalar sum;
  size_t made = 0;
  for (int round = 0; round < 20; round++) {
    if (round == 5)
      made = calls("cuEventCreate") + calls("cuMemAlloc_v2") + calls("cuMemHostAlloc");
    ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), x));
    ASSERT_OK(mirrored_array_reduce(MIRRORED_REDUCE_SUM, x, &sum));
  }
  ck_assert(sum.real == 3 << 20);
  ck_assert_uint_eq(calls("cuEventCreate") + calls("cuMemAlloc_v2") + calls("cuMemHostAlloc"),
                    made);
  ASSERT_COPIED(16, 160);
}
