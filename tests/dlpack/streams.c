/* Another library's CUDA stream. The double runs only the work that a wait depends on, and reports
 * races, so a missing order shows as an old value or as a finding. */
#include "producer.h"
#include "support/cuda_driver.h"

enum { OWN_STREAM, LEGACY_STREAM, PER_THREAD_STREAM, STREAM_KINDS };

/* Makes the CUDA context current. */
static CUstream open_stream(int kind) {
  test_cuda_push(test_context());
  CUstream stream = kind == LEGACY_STREAM ? CU_STREAM_LEGACY : CU_STREAM_PER_THREAD;
  if (kind == OWN_STREAM) ASSERT_CU(CU(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING));
  return stream;
}

static void close_stream(int kind, CUstream stream) {
  if (kind == OWN_STREAM) ASSERT_CU(CU(cuStreamDestroy)(stream));
  test_cuda_pop();
}

static double load_first(const void *address, CUstream stream) {
  double value = 0;
  ASSERT_CU(CU(cuMemcpyDtoHAsync)(&value, (uintptr_t)address, sizeof value, stream));
  ASSERT_CU(CU(cuStreamSynchronize)(stream));
  return value;
}

/* Queues making the first double this number, whose bytes are all 0x40. */
static const double marked = 0x1.0404040404040p+5;

static void queue_mark(const void *address, CUstream stream) {
  ASSERT_CU(CU(cuMemsetD8Async)((uintptr_t)address, 0x40, sizeof marked, stream));
}

TEST_LOOP(a_consumer_s_stream_waits_for_us_and_we_for_it, ANY_CUDA, STREAM_KINDS) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  CUstream stream = open_stream(_i);
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(3), x));
  VersionedTensor *managed = NULL;
  ASSERT_OK(mirrored_array_to_dlpack(x, MIRRORED_DEVICE, MIRRORED_READ_WRITE, stream, &managed));
  if (test_runs_on(CUDA_DOUBLE_ONLY)) ck_assert_uint_gt(test_cuda_double()->counts().queued, 0);
  ck_assert(load_first(managed->tensor.data, stream) == 3);
  queue_mark(managed->tensor.data, stream);
  close_stream(_i, stream);
  managed->deleter(managed);
  if (test_runs_on(CUDA_DOUBLE_ONLY) && _i == LEGACY_STREAM)
    ck_assert_uint_gt(test_cuda_double()->counts().queued, 0);
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), x));
  ASSERT_VALUES(x, 2 * marked, 12);
}

TEST_LOOP(an_import_waits_for_the_producer_s_stream, ANY_CUDA, 2) {
  Producer *producer = producer_create(MIRRORED_DEVICE);
  CUstream stream = open_stream(OWN_STREAM);
  queue_mark(producer->versioned.tensor.data, stream);
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_from_dlpack(test_context(), &producer->versioned,
                                       _i ? MIRRORED_DLPACK_COPY : MIRRORED_DLPACK_EXCLUSIVE,
                                       stream, &x));
  close_stream(OWN_STREAM, stream);
  ASSERT_VALUES(x, marked, 1, 2, 3, 4, 5, 6, 7, 8, 9);
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), x));
  ASSERT_OK(mirrored_array_destroy(x));
  if (test_runs_on(CUDA_DOUBLE_ONLY) && !_i)
    ck_assert_uint_eq(test_cuda_double()->counts().queued, 0);
}

TEST_LOOP(each_use_of_shared_memory_is_ordered_with_its_stream, ANY_CUDA, 2) {
  Producer *producer = producer_create(MIRRORED_DEVICE);
  const void *address = producer->versioned.tensor.data;
  CUstream stream = open_stream(_i);
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_from_dlpack(test_context(), &producer->versioned, 0, stream, &x));
  for (int offloads = 0; offloads < 2; offloads++) {
    ASSERT_OK(mirrored_context_set_offloading(test_context(), offloads));
    queue_mark(address, stream);
    ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), x));
    ck_assert(load_first(address, stream) == 2 * marked);
  }
  ASSERT_OK(mirrored_array_destroy(x));
  close_stream(_i, stream);
}

TEST(exposed_memory_is_not_reused_before_its_stream_has_finished, ANY_CUDA) {
  CUstream stream = open_stream(LEGACY_STREAM);
  MirroredArray *x = NULL;
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_FLOAT64, 0, NULL, &x));
  ASSERT_OK(mirrored_array_share_device(x, stream));
  ASSERT_OK(mirrored_array_acquire(x, MIRRORED_DEVICE, MIRRORED_READ, &pointer));
  const void *address = pointer.read;
  ASSERT_OK(mirrored_pointer_release(&pointer));
  queue_mark(address, stream);
  ASSERT_OK(mirrored_array_destroy(x));
  MirroredArray *y = TEST_DOUBLES(7);
  ASSERT_OK(mirrored_array_prefetch(y, MIRRORED_DEVICE));
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  ck_assert(load_first(address, stream) == 7);
  close_stream(LEGACY_STREAM, stream);
}

TEST(a_stream_of_another_device_is_refused_and_nothing_is_lost, CUDA_DOUBLE_ONLY) {
  MirroredContext *other = NULL;
  void *stream = NULL;
  ASSERT_OK(mirrored_context_create("cuda:1", &other));
  TEST_DEFER(other);
  ASSERT_OK(mirrored_context_native(other, MIRRORED_NATIVE_QUEUE, &stream));
  MirroredArray *x = TEST_DOUBLES(1, 2);
  VersionedTensor *managed = NULL;
  for (MirroredAccess access = MIRRORED_READ; access <= MIRRORED_READ_WRITE; access++)
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
                 mirrored_array_to_dlpack(x, MIRRORED_DEVICE, access, stream, &managed),
                 "not a CUstream of the context's");
  ASSERT_VALUES(x, 1, 2);
}
