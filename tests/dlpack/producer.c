#include "producer.h"

#include <string.h>

static void note_deletion(VersionedTensor *tensor) {
  Producer *producer = tensor->manager;
  producer->deletions++;
  if (producer->side == MIRRORED_HOST && tensor->tensor.data)
    memcpy(producer->at_deletion, tensor->tensor.data, sizeof producer->at_deletion);
}

Producer *producer_over(MirroredSide side, size_t bytes, const void *data) {
  Producer *producer = test_allocate(1, sizeof *producer);
  Tensor tensor = {.ndim = 1, .type = {CODE_FLOAT, 64, 1}, .shape = producer->shape};
  ASSERT_OK(
      mirrored_context_dlpack_device(test_context(), side, &tensor.place.type, &tensor.place.id));
  producer->side = tensor.place.type == PLACE_CPU ? MIRRORED_HOST : MIRRORED_DEVICE;
  tensor.data = producer->side == MIRRORED_HOST ? memcpy(test_allocate(bytes, 1), data, bytes)
                                                : test_device_buffer(bytes, data);
  producer->shape[0] = PRODUCED;
  producer->versioned = (VersionedTensor){
      .major = 1, .minor = 3, .manager = producer, .deleter = note_deletion, .tensor = tensor};
  return producer;
}

Producer *producer_create(MirroredSide side) {
  static const double values[PRODUCED] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  return producer_over(side, sizeof values, values);
}

void producer_reshape(Producer *producer, int ndim, const int64_t *shape, const int64_t *strides) {
  for (int axis = 0; axis < ndim; axis++) {
    producer->shape[axis] = shape[axis];
    if (strides) producer->strides[axis] = strides[axis];
  }
  producer->versioned.tensor.ndim = ndim;
  producer->versioned.tensor.strides = strides ? producer->strides : NULL;
}

MirroredPointer pointer_to(const Tensor *tensor) {
  char *first =
      tensor->place.type == PLACE_OPENCL ? NULL : (char *)tensor->data + tensor->byte_offset;
  return (MirroredPointer){.read = first,
                           .write = first,
                           .buffer = tensor->data,
                           .offset = tensor->byte_offset,
                           .side =
                               tensor->place.type == PLACE_CPU ? MIRRORED_HOST : MIRRORED_DEVICE};
}

static MirroredPointer pointer_to_all(const Producer *producer) {
  Tensor whole = producer->versioned.tensor;
  whole.byte_offset = 0;
  return pointer_to(&whole);
}

void producer_load(const Producer *producer, double *values) {
  MirroredPointer pointer = pointer_to_all(producer);
  test_pointer_load(test_context(), &pointer, PRODUCED * sizeof *values, values);
}

void producer_store(const Producer *producer, const double *values) {
  MirroredPointer pointer = pointer_to_all(producer);
  test_pointer_store(test_context(), &pointer, PRODUCED * sizeof *values, values);
}

MirroredArray *producer_import(Producer *producer, unsigned flags) {
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_array_from_dlpack(test_context(), &producer->versioned, flags, NULL, &array));
  return array;
}

void check_traffic(const char *file, int line, Producer *producer, uint64_t away, uint64_t home) {
  bool is_host = producer->side == MIRRORED_HOST;
  if (!is_host || !test_one_buffer()) {
    producer->left += away;
    producer->returned += home;
  }
  uint64_t left = test_counter(is_host ? MIRRORED_BYTES_TO_DEVICE : MIRRORED_BYTES_TO_HOST);
  uint64_t returned = test_counter(is_host ? MIRRORED_BYTES_TO_HOST : MIRRORED_BYTES_TO_DEVICE);
  if (left != producer->left || returned != producer->returned)
    test_fail(file, line, "in all, %zu bytes have left and %zu come back, not %zu and %zu",
              (size_t)left, (size_t)returned, (size_t)producer->left, (size_t)producer->returned);
}
