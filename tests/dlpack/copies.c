/* Tensors that are copied, on the side where they are. */
#include <string.h>

#include "producer.h"

TEST_LOOP(a_copy_is_writable_and_the_tensor_goes_at_once, ANY_DEVICE, 2) {
  Producer *producer = producer_create(SIDE_OF(_i));
  producer->versioned.flags = TENSOR_READ_ONLY;
  producer->versioned.tensor.byte_offset = 72;
  producer_reshape(producer, 2, (int64_t[]){3, 2}, (int64_t[]){-4, 0});
  MirroredArray *x = producer_import(producer, MIRRORED_DLPACK_MAY_COPY);
  TEST_DEFER(x);
  ck_assert_int_eq(producer->deletions, 1);
  producer_store(producer, (double[PRODUCED]){0});
  ASSERT_VALUES_ON(producer->side, x, 9, 9, 5, 5, 1, 1);
  ASSERT_COPIED(producer->side == MIRRORED_DEVICE ? 3 * 16 : 0, 0); /* the table of three axes */
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), x));
}

enum { BYTES = 4096 };

/* Draws the tensor's type, shape, strides and offset, and gives the bytes of an element. */
static size_t draw(uint64_t *state, Producer *producer) {
  static const TensorType types[] = {
      {CODE_UINT, 8, 1}, {CODE_FLOAT, 64, 1}, {CODE_COMPLEX, 128, 1}};
  Tensor *tensor = &producer->versioned.tensor;
  tensor->type = types[test_random(state, LENGTH(types))];
  int64_t shape[4], strides[4], dense = 1;
  for (size_t axis = 4; axis-- > 0; dense *= shape[axis]) {
    shape[axis] = (int64_t)test_random(state, 3) + (test_random(state, 8) != 0);
    strides[axis] = test_random(state, 2) ? dense : (int64_t)test_random(state, 13) - 6;
  }
  int ndim = (int)test_random(state, 5);
  producer_reshape(producer, ndim, shape + 4 - ndim, strides + 4 - ndim);
  tensor->byte_offset = BYTES / 2 + (test_random(state, 4) ? 0 : 3);
  return tensor->type.bits / 8U;
}

TEST_LOOP(any_strides_and_alignment_give_the_elements_that_they_name, ANY_DEVICE, 2) {
  uint64_t state = 9;
  uint8_t data[BYTES], found[81 * 16];
  for (size_t i = 0; i < BYTES; i++) data[i] = (uint8_t)test_random(&state, 256);
  Producer *producer = producer_over(SIDE_OF(_i), BYTES, data);
  const Tensor *tensor = &producer->versioned.tensor;
  for (int trial = 0; trial < 100; trial++) {
    size_t size = draw(&state, producer);
    MirroredArray *x = producer_import(producer, MIRRORED_DLPACK_COPY);
    ck_assert_int_eq(producer->deletions, trial + 1);
    ASSERT_OK(mirrored_array_read(x, mirrored_array_count(x) * size, found));
    for (size_t i = 0; i < mirrored_array_count(x); i++) {
      int64_t place = 0, rest = (int64_t)i;
      for (int axis = tensor->ndim; axis-- > 0; rest /= tensor->shape[axis])
        place += rest % tensor->shape[axis] * tensor->strides[axis];
      const uint8_t *expected = data + tensor->byte_offset + place * (int64_t)size;
      ASSERT_THAT(memcmp(found + i * size, expected, size) == 0, "trial %d, element %zu", trial, i);
    }
    ASSERT_OK(mirrored_array_destroy(x));
  }
}

TEST(a_copy_may_have_more_elements_than_one_group_takes, DRIVER_ONLY) {
  enum { ROWS = 4000 };
  Producer *producer = producer_create(MIRRORED_DEVICE);
  producer_reshape(producer, 2, (int64_t[]){ROWS, PRODUCED}, (int64_t[]){0, 1});
  MirroredArray *x = producer_import(producer, MIRRORED_DLPACK_MAY_COPY);
  TEST_DEFER(x);
  double *expected = test_allocate(ROWS, PRODUCED * sizeof *expected);
  for (size_t i = 0; i < mirrored_array_count(x); i++) expected[i] = (double)(i % PRODUCED);
  ASSERT_CLOSE(x, (size_t)ROWS * PRODUCED, expected, 0);
}
