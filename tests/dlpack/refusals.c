/* What is refused, by name. The tensor then stays the caller's. */
#include "producer.h"

#define ASSERT_REFUSED(producer, flags, ...)                                                     \
  do {                                                                                           \
    MirroredArray *array = (void *)(producer);                                                   \
    ASSERT_FAILS(                                                                                \
        MIRRORED_ERROR_ARGUMENT,                                                                 \
        mirrored_array_from_dlpack(test_context(), &(producer)->versioned, flags, NULL, &array), \
        "the DLPack tensor", __VA_ARGS__);                                                       \
    ck_assert(!array && (producer)->deletions == 0);                                             \
  } while (0)

TEST(types_that_an_array_cannot_hold_are_refused, ANY_DEVICE) {
  static const struct {
    TensorType type;
    const char *cause;
  } cases[] = {{{2, 16, 1}, "float16"},   {{4, 16, 1}, "bfloat16"},
               {{6, 8, 1}, "bool"},       {{2, 32, 4}, "4 lanes"},
               {{2, 64, 0}, "0 lanes"},   {{0, 4, 1}, "int4"},
               {{5, 32, 1}, "complex32"}, {{3, 64, 1}, "code 3 and 64 bits"},
               {{10, 8, 1}, "code 10"}};
  Producer *producer = producer_create(MIRRORED_HOST);
  for (size_t i = 0; i < LENGTH(cases); i++) {
    producer->versioned.tensor.type = cases[i].type;
    ASSERT_REFUSED(producer, MIRRORED_DLPACK_COPY, cases[i].cause);
  }
}

TEST_LOOP(layouts_that_need_a_copy_or_cannot_exist_are_refused, ANY_DEVICE, 2) {
  static const struct {
    int64_t shape[2], strides[2];
    uint64_t offset;
    unsigned flags;
    const char *cause;
  } cases[] = {
      {{2, 3}, {1, 2}, 0, 0, "stride 1 is 2, but an array is row-major with no gaps, and needs 1"},
      {{2, 3}, {5, 1}, 0, 0, "stride 0 is 5"},
      {{2, 3}, {0, 1}, 0, MIRRORED_DLPACK_EXCLUSIVE, "stride 0 is 0"},
      {{2, 3}, {-3, 1}, 24, 0, "stride 0 is -3"},
      {{2, 3}, {3, 1}, 4, 0, "not aligned to the 8 bytes that float64 needs; allow a copy"},
      {{2, -3}, {3, 1}, 0, 0, "extent 1 is negative: -3"},
      {{1L << 31, 1L << 31}, {0, 0}, 0, MIRRORED_DLPACK_COPY, "overflows at extent 1"},
      {{2, 3}, {INT64_MIN, 1}, 0, MIRRORED_DLPACK_COPY, "stride 0, which is"},
      {{2, 3}, {3, 1L << 59}, 0, MIRRORED_DLPACK_COPY, "stride 1, which is"},
      {{2, 3}, {-(1L << 59), 1}, 0, MIRRORED_DLPACK_COPY, "bytes before its memory"},
      {{2, 3}, {3, 1}, UINT64_MAX - 7, 0, "byte_offset 18446744073709551608 overflows"},
      {{2, 3}, {3, 1}, 0, 8, "flags is 8"}};
  Producer *producer = producer_create(SIDE_OF(_i));
  for (size_t i = 0; i < LENGTH(cases); i++) {
    producer_reshape(producer, 2, cases[i].shape, cases[i].strides);
    producer->versioned.tensor.byte_offset = cases[i].offset;
    ASSERT_REFUSED(producer, cases[i].flags, cases[i].cause);
  }
}

TEST(a_tensor_that_lacks_a_part_or_is_of_another_version_is_refused, ANY_DEVICE) {
  Producer *producer = producer_create(MIRRORED_HOST);
  Tensor *tensor = &producer->versioned.tensor;
  tensor->data = NULL;
  ASSERT_REFUSED(producer, 0, "data is NULL");
  tensor->shape = NULL;
  ASSERT_REFUSED(producer, 0, "the shape is NULL");
  tensor->ndim = 65;
  ASSERT_REFUSED(producer, 0, "not 65");
  tensor->ndim = -1;
  ASSERT_REFUSED(producer, 0, "not -1");
  producer->versioned.major = 2;
  ASSERT_REFUSED(producer, 0, "version 2.3");
}

TEST(a_tensor_of_another_device_is_refused, ANY_DEVICE) {
  Producer *producer = producer_create(MIRRORED_HOST);
  TensorPlace *place = &producer->versioned.tensor.place;
  const char *resource = mirrored_context_resource(test_context());
  *place = (TensorPlace){PLACE_CUDA, 99};
  ASSERT_REFUSED(producer, MIRRORED_DLPACK_COPY, "it is on cuda:99", resource);
  *place = (TensorPlace){10, 0};
  ASSERT_REFUSED(producer, 0, "a device of type 10", resource);
  *place = (TensorPlace){PLACE_OPENCL, 0};
  if (!test_runs_on(ANY_OPENCL)) ASSERT_REFUSED(producer, 0, "it is on opencl:0", resource);
  *place = (TensorPlace){PLACE_CUDA_PINNED, 0};
  ASSERT_OK(mirrored_array_destroy(producer_import(producer, 0)));
}

TEST(a_tensor_that_overruns_its_buffer_is_refused, ANY_OPENCL | ANY_CUDA) {
  Producer *producer = producer_create(MIRRORED_DEVICE);
  producer->versioned.tensor.byte_offset = 8;
  ASSERT_REFUSED(producer, 0, "are needed");
  ASSERT_REFUSED(producer, MIRRORED_DLPACK_COPY, "are needed");
}

TEST(bad_arguments_are_refused, ANY_DEVICE) {
  MirroredContext *context = test_context();
  MirroredArray *x = TEST_DOUBLES(1), *made = NULL;
  VersionedTensor *given = &producer_create(MIRRORED_HOST)->versioned, *tensor = NULL;
  LegacyTensor old = {given->tensor, NULL, NULL}, *legacy = NULL;
  const MirroredSide host = MIRRORED_HOST;
  const MirroredAccess both = MIRRORED_READ_WRITE;
  int32_t number = 0;
#define ASSERT_BAD(call, cause) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, cause)
  ASSERT_BAD(mirrored_context_dlpack_device(NULL, host, &number, &number), "context is NULL");
  ASSERT_BAD(mirrored_context_dlpack_device(context, host, NULL, &number), "type is NULL");
  ASSERT_BAD(mirrored_context_dlpack_device(context, host, &number, NULL), "id is NULL");
  ASSERT_BAD(mirrored_context_dlpack_device(context, 0, &number, &number), "MirroredSide");
  ASSERT_BAD(mirrored_array_to_dlpack(NULL, host, both, NULL, &tensor), "array is NULL");
  ASSERT_BAD(mirrored_array_to_dlpack(x, host, both, NULL, NULL), "tensor is NULL");
  ASSERT_BAD(mirrored_array_to_dlpack(x, 3, both, NULL, &tensor), "MirroredSide");
  ASSERT_BAD(mirrored_array_to_dlpack(x, host, 9, NULL, &tensor), "MirroredAccess");
  ASSERT_BAD(mirrored_array_to_dlpack(x, host, both, &number, &tensor), "has no stream");
  ASSERT_BAD(mirrored_array_to_dlpack_legacy(NULL, host, both, NULL, &legacy), "array is NULL");
  ASSERT_BAD(mirrored_array_to_dlpack_legacy(x, host, both, NULL, NULL), "tensor is NULL");
  ASSERT_BAD(mirrored_array_to_dlpack_legacy(x, host, MIRRORED_READ, NULL, &legacy), "read-only");
  ASSERT_BAD(mirrored_array_from_dlpack(NULL, given, 0, NULL, &made), "context is NULL");
  ASSERT_BAD(mirrored_array_from_dlpack(context, NULL, 0, NULL, &made), "tensor is NULL");
  ASSERT_BAD(mirrored_array_from_dlpack(context, given, 0, NULL, NULL), "array is NULL");
  ASSERT_BAD(mirrored_array_from_dlpack(context, given, 0, &number, &made), "has no stream");
  ASSERT_BAD(mirrored_array_from_dlpack_legacy(NULL, &old, 0, NULL, &made), "context is NULL");
  ASSERT_BAD(mirrored_array_from_dlpack_legacy(context, NULL, 0, NULL, &made), "tensor is NULL");
  ASSERT_BAD(mirrored_array_from_dlpack_legacy(context, &old, 0, NULL, NULL), "array is NULL");
  ASSERT_BAD(mirrored_array_share_device(NULL, NULL), "array is NULL");
  if (test_runs_on(HOST_ONLY | DEBUG_ONLY))
    ASSERT_BAD(mirrored_array_share_device(x, &number), "has no streams");
  ck_assert(!mirrored_array_is_read_only(NULL));
  ASSERT_VALUES(x, 1);
}

/* The integers 0 and 1, as two rows. */
static MirroredArray *import_indices(MirroredSide side, unsigned flags) {
  static const int64_t values[PRODUCED] = {0, 1};
  Producer *producer = producer_over(side, sizeof values, values);
  producer->versioned.tensor.type.code = CODE_INT;
  producer_reshape(producer, 2, (int64_t[]){2, 1}, NULL);
  return producer_import(producer, flags);
}

TEST_LOOP(indices_are_never_shared_with_another_library, ANY_DEVICE, 2) {
  MirroredArray *shared = import_indices(SIDE_OF(_i), 0), *own = NULL, *values = NULL;
  MirroredArray *exclusive = import_indices(SIDE_OF(_i), MIRRORED_DLPACK_EXCLUSIVE);
  MirroredSet *one = NULL, *two = NULL;
  MirroredMap *map = NULL;
  MirroredMatrix *matrix = NULL;
  const size_t count = 2;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_INT64, 1, &count, &own));
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_FLOAT64, 1, &count, &values));
  ASSERT_OK(mirrored_set_create(test_context(), 1, &one));
  ASSERT_OK(mirrored_set_create(test_context(), 2, &two));

  ASSERT_BAD(mirrored_map_create(two, two, shared, &map), "is shared with another library");
  ASSERT_BAD(mirrored_matrix_create(one, two, shared, exclusive, values, &matrix),
             "\"starts\" is shared");
  ASSERT_BAD(mirrored_matrix_create(one, two, exclusive, shared, values, &matrix),
             "\"indices\" is shared");
  ASSERT_OK(mirrored_map_create(two, two, exclusive, &map));
  ASSERT_OK(mirrored_matrix_create(one, two, exclusive, own, values, &matrix));
  ASSERT_BAD(mirrored_array_share_device(exclusive, NULL), "a matrix's indices");
  ASSERT_BAD(mirrored_array_share_device(own, NULL), "a matrix's indices");
  ASSERT_OK(mirrored_array_share_device(values, NULL));

  mirrored_matrix_destroy(matrix);
  mirrored_map_destroy(map);
  mirrored_set_destroy(one);
  mirrored_set_destroy(two);
  MirroredArray *arrays[] = {shared, exclusive, own, values};
  for (size_t i = 0; i < LENGTH(arrays); i++) ASSERT_OK(mirrored_array_destroy(arrays[i]));
}
