/* The CUDA backend inside an application that uses CUDA itself. */
#include <pthread.h>

#include "support/cuda_driver.h"

static const size_t two[] = {2};

static void *native(MirroredContext *context, MirroredNative which) {
  void *handle = NULL;
  ASSERT_OK(mirrored_context_native(context, which, &handle));
  return handle;
}

static CUcontext current_context(void) {
  CUcontext context = NULL;
  ASSERT_CU(CU(cuCtxGetCurrent)(&context));
  return context;
}

static MirroredArray *array_in(MirroredContext *context, const double values[2]) {
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_FLOAT64, 1, two, values, &x));
  return x;
}

/* Uploads, runs a kernel and downloads. */
static void assert_it_computes(MirroredContext *context) {
  MirroredArray *x = array_in(context, (double[]){1, 2});
  double values[2];
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(3), x));
  ASSERT_OK(mirrored_array_read(x, sizeof values, values));
  ASSERT_THAT(values[0] == 3 && values[1] == 6, "got %g and %g", values[0], values[1]);
  ASSERT_OK(mirrored_array_destroy(x));
}

TEST(it_uses_the_primary_context_and_leaves_it_to_other_users, ANY_CUDA) {
  CUcontext primary = NULL;
  ASSERT_CU(CU(cuInit)(0));
  ASSERT_CU(CU(cuDevicePrimaryCtxRetain)(&primary, 0));
  void *theirs = test_cuda_allocate(primary, 8, &(double){7});
  MirroredContext *context = test_open(NULL);
  ck_assert_ptr_eq(native(context, MIRRORED_NATIVE_CONTEXT), primary);
  ck_assert_str_eq(mirrored_context_resource(context), "cuda:0");
  assert_it_computes(context);
  ASSERT_OK(mirrored_context_destroy(context));
  test_cuda_free(primary, theirs);
  ASSERT_CU(CU(cuDevicePrimaryCtxRelease)(0));
}

TEST(the_thread_s_current_context_stays_as_it_was, ANY_CUDA) {
  assert_it_computes(test_context());
  ck_assert_ptr_null(current_context());
  CUcontext own = NULL;
  ASSERT_CU(CU(cuCtxCreate_v2)(&own, 0, 0));
  assert_it_computes(test_context());
  ck_assert_ptr_eq(current_context(), own);
  ASSERT_CU(CU(cuCtxDestroy)(own));
}

static void *compute_and_destroy(void *context) {
  assert_it_computes(context);
  ASSERT_OK(mirrored_context_destroy(context));
  return NULL;
}

TEST(a_thread_that_has_never_called_cuda_can_use_and_destroy_a_context, ANY_CUDA) {
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, compute_and_destroy, test_open(NULL)), 0);
  ck_assert_int_eq(pthread_join(thread, NULL), 0);
}

TEST(auto_takes_a_cuda_device, ANY_CUDA) {
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create("auto", &context));
  test_use_context(context);
  ck_assert_str_eq(mirrored_context_resource(context), "cuda:0");
  ck_assert(!test_one_buffer() && !mirrored_context_property(context, MIRRORED_PROPERTY_IS_CPU));
}

TEST(zero_copy_is_refused, ANY_CUDA) {
  MirroredContext *context = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_context_create("cuda,zero_copy=on", &context),
               "does not share");
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_context_create("cuda,zero_copy=svm", &context),
               "OpenCL");
}

/* ---- Streams ---- */

/* The application's fill is still queued when the library reads, and the library's kernel when the
 * application does. */
static void assert_work_is_ordered_on(MirroredContext *context, CUstream stream) {
  ck_assert_ptr_eq(native(context, MIRRORED_NATIVE_QUEUE), stream);
  MirroredArray *x = NULL;
  MirroredPointer pointer;
  uint8_t bytes[2] = {1, 2};
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_UINT8, 1, two, bytes, &x));
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ_WRITE, &pointer));
  test_cuda_push(context);
  ASSERT_CU(CU(cuMemsetD8Async)((uintptr_t)pointer.write, 9, 1, stream));
  test_cuda_pop();
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_OK(mirrored_array_read(x, sizeof bytes, bytes));
  ck_assert(bytes[0] == 9 && bytes[1] == 2);

  ASSERT_OK(mirrored_array_scale(mirrored_scalar_integer(2), x));
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ, &pointer));
  test_pointer_load(context, &pointer, sizeof bytes, bytes);
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ck_assert(bytes[0] == 18 && bytes[1] == 4);
  ck_assert_uint_eq(mirrored_context_counter(context, MIRRORED_BYTES_TO_DEVICE), 2);
  ck_assert_uint_eq(mirrored_context_counter(context, MIRRORED_BYTES_TO_HOST), 2);
  ASSERT_OK(mirrored_array_destroy(x));
}

TEST(its_own_stream_is_exposed, ANY_CUDA) {
  assert_work_is_ordered_on(test_context(), native(test_context(), MIRRORED_NATIVE_QUEUE));
}

TEST_LOOP(a_stream_of_the_primary_or_another_context_is_adopted_and_left_alive, ANY_CUDA, 2) {
  CUcontext theirs = NULL;
  CUstream stream = NULL;
  ASSERT_CU(CU(cuInit)(0));
  ASSERT_CU(_i ? CU(cuCtxCreate_v2)(&theirs, 0, 0) : CU(cuDevicePrimaryCtxRetain)(&theirs, 0));
  ASSERT_CU(CU(cuCtxSetCurrent)(theirs));
  ASSERT_CU(CU(cuStreamCreate)(&stream, CU_STREAM_DEFAULT));
  ASSERT_CU(CU(cuCtxSetCurrent)(NULL));

  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create_on_queue("cuda", stream, &context));
  ck_assert_ptr_eq(native(context, MIRRORED_NATIVE_CONTEXT), theirs);
  assert_work_is_ordered_on(context, stream);
  ASSERT_OK(mirrored_context_destroy(context));

  ASSERT_CU(CU(cuCtxSetCurrent)(theirs));
  ASSERT_CU(CU(cuStreamDestroy)(stream));
  ASSERT_CU(_i ? CU(cuCtxDestroy)(theirs) : CU(cuDevicePrimaryCtxRelease)(0));
}

/* In exclusive-process mode, a device that has the application's context takes no other. */
TEST(a_stream_is_adopted_where_there_can_be_no_primary_context, CUDA_DOUBLE_ONLY) {
  CUcontext theirs = NULL;
  CUstream stream = NULL;
  MirroredContext *context = NULL;
  ASSERT_CU(CU(cuInit)(0));
  ASSERT_CU(CU(cuCtxCreate_v2)(&theirs, 0, 0));
  ASSERT_CU(CU(cuStreamCreate)(&stream, CU_STREAM_DEFAULT));
  test_cuda_double()->fail_call("cuDevicePrimaryCtxRetain", 1, CUDA_ERROR_DEVICE_UNAVAILABLE);
  ASSERT_OK(mirrored_context_create_on_queue("cuda", stream, &context));
  assert_work_is_ordered_on(context, stream);
  ASSERT_OK(mirrored_context_destroy(context));
  ASSERT_CU(CU(cuStreamDestroy)(stream));
  ASSERT_CU(CU(cuCtxDestroy)(theirs));
}

TEST(the_legacy_stream_is_adopted_but_not_the_per_thread_one, ANY_CUDA) {
  MirroredContext *context = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_context_create_on_queue("cuda", CU_STREAM_PER_THREAD, &context),
               "CU_STREAM_PER_THREAD");
  ASSERT_OK(mirrored_context_create_on_queue("cuda", CU_STREAM_LEGACY, &context));
  test_use_context(context);
  assert_work_is_ordered_on(context, CU_STREAM_LEGACY);
}

TEST(its_work_does_not_wait_for_the_default_stream, CUDA_DOUBLE_ONLY) {
  void *theirs = test_cuda_buffer(1, "x");
  test_cuda_push(test_context());
  ASSERT_CU(CU(cuMemsetD8Async)((uintptr_t)theirs, 0, 1, NULL));
  assert_it_computes(test_context());
  ck_assert_uint_eq(test_cuda_double()->counts().queued, 1);
  ASSERT_CU(CU(cuStreamSynchronize)(NULL));
  test_cuda_pop();
}

/* ---- Borrowing ---- */

TEST(only_device_memory_that_is_large_enough_is_borrowed, ANY_CUDA) {
  double values[4] = {1, 2, 3, 4};
  char *buffer = test_cuda_buffer(sizeof values, values);
  MirroredArray *x = NULL;
#define WRAP(address, offset)                                                                 \
  mirrored_array_wrap_device(test_context(), MIRRORED_FLOAT64, 1, two, address, offset, NULL, \
                             MIRRORED_ON_DEVICE, &x)
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, WRAP(values, 0), "not an address in CUDA's device memory");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, WRAP(buffer + 8, 1 << 24), "are needed");
  ASSERT_OK(WRAP(buffer + 8, 8));
  TEST_DEFER(x);
  ASSERT_VALUES(x, 3, 4);
  ASSERT_COPIED(0, 16);
}

/* ---- Several devices ---- */

TEST(two_devices_work_in_turns_and_refuse_each_other_s_handles, CUDA_DOUBLE_ONLY) {
  MirroredContext *second = NULL, *none = NULL;
  size_t count = 0;
  ASSERT_OK(mirrored_backend_device_count("cuda", &count));
  ck_assert_uint_eq(count, 2);
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_context_create("cuda:2", &none), "cuda:1");
  ASSERT_OK(mirrored_context_create("cuda:1", &second));
  TEST_DEFER(second);
  ck_assert_int_eq((intptr_t)native(second, MIRRORED_NATIVE_DEVICE), 1);
  assert_it_computes(second);
  assert_it_computes(test_context());
  assert_it_computes(second);

  MirroredArray *x = NULL;
  void *buffer = test_cuda_buffer(16, (double[]){1, 2});
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_array_wrap_device(second, MIRRORED_FLOAT64, 1, two, buffer, 0, NULL,
                                          MIRRORED_ON_DEVICE, &x),
               "another device, cuda:0");
  ASSERT_FAILS(
      MIRRORED_ERROR_ARGUMENT,
      mirrored_context_create_on_queue("cuda:0", native(second, MIRRORED_NATIVE_QUEUE), &none),
      "belongs to cuda:1");
}
