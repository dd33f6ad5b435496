/* Mistakes with memory and copies, each beside the correct version. */
#include <signal.h>
#include <stdlib.h>

#include "rig.h"

enum { INT = sizeof(int) };

TEST_SIGNAL(the_host_cannot_dereference_device_memory, ANY_CUDA, SIGSEGV) {
  rig_start();
  CUdeviceptr x = rig_ints(1, 7);
  ck_assert_int_eq(rig_int_at(x, 0), 7);
  signal(SIGSEGV, SIG_DFL);          /* in place of a sanitizer's handler */
  *(volatile int *)(uintptr_t)x = 8; /* NOLINT(performance-no-int-to-ptr) */
}

TEST(fresh_memory_is_garbage_with_no_more_alignment_than_promised, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUdeviceptr x = rig_memory(sizeof(double));
  ck_assert_uint_eq(x % 512, 256);
  double value = 0;
  ASSERT_CU(CU(cuMemcpyDtoH)(&value, x, sizeof value));
  ck_assert_double_lt(value, -1e300);
  ck_assert_double_lt(*(double *)rig_pinned(sizeof value), -1e300);
  ASSERT_CU(CU(cuMemsetD8Async)(x, 0, sizeof value, NULL));
  ASSERT_CU(CU(cuMemcpyDtoH)(&value, x, sizeof value));
  ck_assert_double_eq(value, 0);
}

TEST(an_allocation_of_no_bytes_is_refused, ANY_CUDA) {
  rig_start();
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, CU(cuMemAlloc)(&(CUdeviceptr){0}, 0));
}

TEST(each_device_has_its_own_limit_on_memory, CUDA_DOUBLE_ONLY) {
  setenv("CUDA_DOUBLE_MEMORY", "1000", 1);
  rig_start();
  CUdeviceptr x = 0;
  size_t free_bytes = 0, total = 0;
  ASSERT_CU(CU(cuMemAlloc)(&x, 600));
  ASSERT_CU(CU(cuMemGetInfo)(&free_bytes, &total));
  ck_assert(free_bytes == 400 && total == 1000);
  ASSERT_CU_GIVES(CUDA_ERROR_OUT_OF_MEMORY, CU(cuMemAlloc)(&(CUdeviceptr){0}, 401));
  CUcontext other = rig_other_context(1);
  test_cuda_free(other, test_cuda_allocate(other, 1000, test_allocate(1000, 1)));
  ASSERT_CU(CU(cuMemFree)(x));
  rig_memory(1000);
  test_cuda_double()->set_memory(1001);
  rig_memory(1);
}

TEST(a_copy_or_a_fill_must_stay_inside_one_allocation, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUdeviceptr x = rig_memory(10), y = rig_memory(20);
  char pageable[20] = {0};
  char *pinned = rig_pinned(10);
  for (size_t bytes = 9; bytes <= 10; bytes++) {
    CUresult result = bytes == 9 ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    ASSERT_CU_GIVES(result, CU(cuMemcpyHtoD)(x + 1, pageable, bytes));
    ASSERT_CU_GIVES(result, CU(cuMemcpyDtoH)(pageable, x + 1, bytes));
    ASSERT_CU_GIVES(result, CU(cuMemcpyDtoH)(pinned + 1, y, bytes));
    ASSERT_CU_GIVES(result, CU(cuMemcpyDtoD)(y, x + 1, bytes));
    ASSERT_CU_GIVES(result, CU(cuMemsetD8Async)(x + 1, 0, bytes, NULL));
  }
}

TEST(a_copy_with_its_sides_mixed_up_is_refused, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUdeviceptr x = rig_ints(2, 7);
  void *as_host = (void *)(uintptr_t)x; /* NOLINT(performance-no-int-to-ptr) */
  int host = 0;
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, CU(cuMemcpyHtoD)((uintptr_t)&host, &host, INT));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, CU(cuMemcpyHtoD)(x + INT, as_host, INT));
}

TEST(a_copy_between_ranges_that_overlap_is_found, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUdeviceptr x = rig_memory(8);
  ASSERT_CU(CU(cuMemcpyDtoDAsync)(x, x + 4, 4, NULL));
  ck_assert_str_eq(test_cuda_double()->take_findings(), "");
  ASSERT_CU(CU(cuMemcpyDtoDAsync)(x, x + 3, 4, NULL));
  ASSERT_FOUND("overlap");
}

TEST(only_the_start_of_a_live_allocation_can_be_freed, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUdeviceptr x = 0;
  ASSERT_CU(CU(cuMemAlloc)(&x, 8));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, CU(cuMemFree)(x + 4));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, CU(cuMemFree)((uintptr_t)rig_pinned(8)));
  ASSERT_FOUND("cuMemFree_v2");
  ASSERT_CU(CU(cuMemFree)(x));
  ASSERT_CU_GIVES(CUDA_ERROR_INVALID_VALUE, CU(cuMemFree)(x));
  ASSERT_FOUND("cuMemFree_v2");
}

TEST_LOOP(memory_must_outlive_queued_copies, CUDA_DOUBLE_ONLY, 4) {
  bool waits = _i & 1, frees_host = _i & 2;
  rig_start();
  CUdeviceptr x = 0;
  void *pinned = NULL;
  ASSERT_CU(CU(cuMemAlloc)(&x, INT));
  ASSERT_CU(CU(cuMemHostAlloc)(&pinned, INT, 0));
  ASSERT_CU(CU(cuMemcpyHtoDAsync)(x, pinned, INT, NULL));
  if (waits) ASSERT_CU(CU(cuStreamSynchronize)(NULL));
  ASSERT_CU(frees_host ? CU(cuMemFreeHost)(pinned) : CU(cuMemFree)(x));
  if (waits) {
    ASSERT_CU(frees_host ? CU(cuMemFree)(x) : CU(cuMemFreeHost)(pinned));
  } else {
    ASSERT_CU_GIVES(CUDA_ERROR_ILLEGAL_ADDRESS, CU(cuStreamSynchronize)(NULL));
    ASSERT_FOUND("cuMemcpyHtoDAsync_v2", frees_host ? "reads" : "writes", "freed");
  }
}

/* ---- Pinned and pageable ---- */

/* What arrives if the source changes from 1 to 2 after the call. */
static int upload_and_reuse(int *source, bool waits) {
  CUstream stream = rig_stream(CU_STREAM_DEFAULT);
  CUdeviceptr x = rig_ints(1, 0);
  *source = 1;
  ASSERT_CU(CU(cuMemcpyHtoDAsync)(x, source, INT, stream));
  if (waits) ASSERT_CU(CU(cuStreamSynchronize)(stream));
  *source = 2;
  return rig_int_at(x, 0);
}

/* What the target holds after the call, when it had 0 and the device has 1. */
static int download_and_read(int *target, bool waits) {
  CUstream stream = rig_stream(CU_STREAM_DEFAULT);
  *target = 0;
  ASSERT_CU(CU(cuMemcpyDtoHAsync)(target, rig_ints(1, 1), INT, stream));
  if (waits) ASSERT_CU(CU(cuStreamSynchronize)(stream));
  int seen = *target;
  ASSERT_CU(CU(cuStreamSynchronize)(stream));
  return seen;
}

TEST(pinned_copies_are_done_after_a_wait_and_pageable_ones_at_once, ANY_CUDA) {
  rig_start();
  ck_assert_int_eq(upload_and_reuse(rig_pinned(INT), true), 1);
  ck_assert_int_eq(download_and_read(rig_pinned(INT), true), 1);
  ck_assert_int_eq(upload_and_reuse(&(int){0}, false), 1);
  ck_assert_int_eq(download_and_read(&(int){0}, false), 1);
}

TEST(pinned_copies_are_not_done_before_a_wait, CUDA_DOUBLE_ONLY) {
  rig_start();
  ck_assert_int_eq(upload_and_reuse(rig_pinned(INT), false), 2);
  ck_assert_int_eq(download_and_read(rig_pinned(INT), false), 0);
}

TEST(pageable_copies_can_be_deferred_too, CUDA_DOUBLE_ONLY) {
  setenv("CUDA_DOUBLE_DEFER_PAGEABLE", "1", 1);
  rig_start();
  ck_assert_int_eq(upload_and_reuse(&(int){0}, false), 2);
  ck_assert_int_eq(download_and_read(&(int){0}, false), 0);
}

TEST(a_blocking_upload_of_pageable_memory_returns_before_it_arrives, CUDA_DOUBLE_ONLY) {
  rig_start();
  CUdeviceptr x = rig_ints(1, 0);
  int *pinned = rig_pinned(INT);
  *pinned = 1;
  ASSERT_CU(CU(cuMemcpyHtoD)(x, pinned, INT));
  ck_assert_uint_eq(test_cuda_double()->counts().queued, 0);
  ASSERT_CU(CU(cuMemcpyHtoD)(x, &(int){2}, INT));
  ck_assert_uint_eq(test_cuda_double()->counts().queued, 1);
  ck_assert_int_eq(rig_int_at(x, 0), 2);
}

/* ---- Asking ---- */

typedef struct {
  unsigned type;
  CUcontext context;
  CUdeviceptr start;
  size_t bytes;
} Facts;

static Facts facts_of(CUdeviceptr address) {
  Facts facts = {0};
  CUpointer_attribute attributes[] = {
      CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_CONTEXT,
      CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void *data[] = {&facts.type, &facts.context, &facts.start, &facts.bytes};
  ASSERT_CU(CU(cuPointerGetAttributes)(LENGTH(attributes), attributes, data, address));
  return facts;
}

TEST(a_pointers_attributes_tell_the_three_kinds_of_memory_apart, ANY_CUDA) {
  CUcontext context = rig_start();
  CUdeviceptr x = rig_memory(1024);
  Facts facts = facts_of(x + 1023);
  ck_assert(facts.type == CU_MEMORYTYPE_DEVICE && facts.context == context);
  ck_assert(facts.start == x && facts.bytes == 1024);
  ck_assert_uint_eq(facts_of((uintptr_t)rig_pinned(8) + 1).type, CU_MEMORYTYPE_HOST);
  facts = facts_of((uintptr_t)&x);
  ck_assert(facts.type == 0 && facts.context == NULL);
}
