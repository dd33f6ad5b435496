/* Arrays as tensors, and arrays whose device side is exposed. */
#include <pthread.h>

#include "producer.h"

static VersionedTensor *export(MirroredArray *array, MirroredSide side, MirroredAccess access) {
  VersionedTensor *tensor = NULL;
  ASSERT_OK(mirrored_array_to_dlpack(array, side, access, NULL, &tensor));
  return tensor;
}

TEST_LOOP(a_view_is_described_in_full, ANY_DEVICE, 2) {
  MirroredArray *table = NULL;
  ASSERT_OK(mirrored_array_reshape(TEST_DOUBLES(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11), 3,
                                   (size_t[]){4, 1, 3}, &table));
  TEST_DEFER(table);
  VersionedTensor *managed = export(test_view(table, 1, 2), SIDE_OF(_i), MIRRORED_READ);
  const Tensor *tensor = &managed->tensor;
  int32_t place = !_i || test_runs_on(HOST_ONLY | DEBUG_ONLY) ? 1 : test_runs_on(ANY_CUDA) ? 2 : 4;
  ck_assert(managed->major == 1 && managed->flags == 1);
  ck_assert_int_eq(tensor->place.type, place);
  ck_assert(tensor->type.code == 2 && tensor->type.bits == 64 && tensor->type.lanes == 1);
  ck_assert_int_eq(tensor->ndim, 3);
  ck_assert_mem_eq(tensor->shape, ((int64_t[]){2, 1, 3}), 3 * sizeof(int64_t));
  ck_assert_mem_eq(tensor->strides, ((int64_t[]){3, 3, 1}), 3 * sizeof(int64_t));
  ck_assert_uint_eq(tensor->byte_offset, place == 4 ? 24 : 0);
  double values[6];
  MirroredPointer pointer = pointer_to(tensor);
  test_pointer_load(test_context(), &pointer, sizeof values, values);
  ck_assert_mem_eq(values, ((double[]){3, 4, 5, 6, 7, 8}), sizeof values);
  ASSERT_COPIED(_i ? 48 : 0, 0);
  managed->deleter(managed);
}

TEST_LOOP(a_writable_tensor_holds_the_array_until_its_deleter_runs, ANY_DEVICE, 2) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  LegacyTensor *managed = NULL;
  ASSERT_OK(mirrored_array_to_dlpack_legacy(x, SIDE_OF(_i), MIRRORED_WRITE, NULL, &managed));
  MirroredPointer pointer = pointer_to(&managed->tensor);
  test_pointer_store(test_context(), &pointer, 16, (double[]){3, 4});
  double values[2];
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_array_read(x, 16, values), "is still held");
  managed->deleter(managed);
  ASSERT_VALUES_ON(OTHER_SIDE(SIDE_OF(_i)), x, 3, 4);
  ASSERT_COPIED(_i ? 0 : 16, _i ? 16 : 0);
}

TEST(a_read_only_tensor_excludes_only_writes, ANY_DEVICE) {
  MirroredArray *x = TEST_DOUBLES(1, 2);
  VersionedTensor *first = export(x, MIRRORED_HOST, MIRRORED_READ), *refused = first;
  VersionedTensor *second = export(x, MIRRORED_ACTIVE, MIRRORED_READ);
  ASSERT_VALUES(x, 1, 2);
  ASSERT_FAILS(MIRRORED_ERROR_BUSY,
               mirrored_array_to_dlpack(x, MIRRORED_HOST, MIRRORED_READ_WRITE, NULL, &refused),
               "is still held");
  ck_assert_ptr_null(refused);
  first->deleter(first);
  second->deleter(second);
  first = export(x, MIRRORED_HOST, MIRRORED_READ_WRITE);
  ck_assert_uint_eq(first->flags, 0);
  first->deleter(first);
}

static void *delete_tensor(void *tensor) {
  ((VersionedTensor *)tensor)->deleter(tensor);
  return NULL;
}

TEST_LOOP(a_tensor_outlives_its_array_and_context_and_ends_on_any_thread, ANY_DEVICE, 2) {
  MirroredContext *context = test_open(NULL);
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_FLOAT64, 0, NULL, &(double){7}, &x));
  VersionedTensor *managed = export(x, SIDE_OF(_i), MIRRORED_READ_WRITE);
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_OK(mirrored_context_destroy(context));
  double value = 0;
  MirroredPointer pointer = pointer_to(&managed->tensor);
  test_pointer_load(context, &pointer, sizeof value, &value);
  ck_assert(value == 7 && managed->tensor.ndim == 0);
  pthread_t thread;
  ck_assert_int_eq(pthread_create(&thread, NULL, delete_tensor, managed), 0);
  pthread_join(thread, NULL);
}

TEST(every_type_and_an_empty_array_go_there_and_back, ANY_DEVICE) {
  static const uint8_t codes[] = {0, 1, 0, 1, 0, 1, 0, 1, 2, 2, 5, 5};
  static const uint8_t bits[] = {8, 8, 16, 16, 32, 32, 64, 64, 32, 64, 64, 128};
  for (MirroredType type = MIRRORED_INT8; type <= MIRRORED_COMPLEX128; type++) {
    size_t count = type % 3;
    VersionedTensor *managed = export(test_array(type, count, NULL), SIDE_OF(type), MIRRORED_INC);
    ck_assert(managed->tensor.type.code == codes[type] && managed->tensor.type.bits == bits[type]);
    ck_assert((managed->tensor.data != NULL) == (count > 0));
    MirroredArray *back = NULL;
    ASSERT_OK(mirrored_array_from_dlpack(test_context(), managed, 0, NULL, &back));
    ck_assert(mirrored_array_type(back) == type && mirrored_array_count(back) == count);
    ASSERT_OK(mirrored_array_destroy(back));
  }
  ASSERT_COPIED(0, 0);
}

/* ---- Exposing ---- */

static MirroredPointer expose(MirroredArray *array) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_share_device(array, NULL));
  ASSERT_OK(mirrored_array_acquire(array, MIRRORED_DEVICE, MIRRORED_READ_WRITE, &pointer));
  MirroredPointer kept = pointer;
  ASSERT_OK(mirrored_pointer_release(&pointer));
  return kept;
}

TEST(an_exposed_side_is_used_with_no_pointer, ANY_DEVICE) {
  enum { COUNT = 1024 }; /* whole pages, which "debug" would close */
  double *values = test_allocate(COUNT, sizeof *values), found = 0;
  MirroredArray *x = test_array(MIRRORED_FLOAT64, COUNT, values), *first = test_view(x, 0, 1);
  MirroredPointer pointer = expose(x);
  ASSERT_COPIED(COUNT * sizeof(double), 0);
  for (int round = 1; round <= 2; round++) {
    test_pointer_store(test_context(), &pointer, sizeof found, &(double){round});
    ASSERT_OK(mirrored_context_synchronize(test_context()));
    ASSERT_VALUES(first, round);
    ASSERT_COPIED(0, 8);
  }
  ASSERT_OK(mirrored_array_write(first, sizeof found, &(double){5}));
  test_pointer_load(test_context(), &pointer, sizeof found, &found);
  ck_assert(found == 5);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), x));
  test_pointer_load(test_context(), &pointer, sizeof found, &found);
  ck_assert(found == 0);
  ASSERT_COPIED(8, 0);
}

TEST(an_exposed_side_is_neither_evicted_nor_dropped, DEBUG_ONLY | ANY_CUDA) {
  test_use_options("memory=1K");
  MirroredArray *x = test_array(MIRRORED_INT8, 768, NULL);
  ASSERT_OK(mirrored_array_share_device(x, NULL));
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_array_pin(test_array(MIRRORED_INT8, 768, NULL)),
               "are pinned or held");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_array_drop(x, MIRRORED_DEVICE),
               "device side is shared");
}

TEST(borrowed_memory_cannot_be_exposed, ANY_DEVICE) {
  double data[] = {1, 2};
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){2}, data, &x));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_array_share_device(x, NULL), "it borrows");
  ASSERT_OK(mirrored_array_destroy(x));
  ASSERT_COPIED(0, 0);
}

TEST_LOOP(only_a_tensor_on_the_device_can_be_exposed, DEBUG_ONLY | ANY_CUDA, 2) {
  Producer *producer = producer_create(SIDE_OF(_i));
  MirroredArray *x = producer_import(producer, MIRRORED_DLPACK_EXCLUSIVE);
  if (producer->side == MIRRORED_HOST) {
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_array_share_device(x, NULL),
                 "a tensor's on the host");
  } else {
    ASSERT_OK(mirrored_array_share_device(x, NULL));
    ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), x));
    ASSERT_PRODUCED(producer, 0);
  }
  ASSERT_OK(mirrored_array_destroy(x));
}
