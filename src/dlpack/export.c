/* An array as a tensor: a pointer that the tensor's deleter releases. */
#include <stdlib.h>

#include <mirrored/dlpack.h>

#include "array/array.h"
#include "dlpack/tensor.h"

/* The pointer keeps the storage alive, and that the context. */
typedef struct {
  union {
    VersionedTensor versioned;
    LegacyTensor legacy;
  };
  MirroredPointer pointer;
  MirroredContext *context;
  void *stream;
  int64_t numbers[]; /* the shape, then the strides */
} Export;

static void end_export(Export *export) {
  (void)executor_order(context_executor(export->context, MIRRORED_DEVICE), export->stream,
                       ORDER_AFTER_LAST);
  (void)mirrored_pointer_release(&export->pointer);
  free(export);
}

static void delete_versioned(VersionedTensor *tensor) {
  end_export(tensor->manager);
}

static void delete_legacy(LegacyTensor *tensor) {
  end_export(tensor->manager);
}

/* PyTorch refuses a byte_offset, so an address has none. */
static Tensor describe(const MirroredArray *array, Export *export) {
  const MirroredPointer *pointer = &export->pointer;
  Tensor tensor = {.data = pointer->buffer,
                   .place = tensor_place_of(export->context, (MirroredSide)pointer->side),
                   .ndim = array->ndim,
                   .type = tensor_type_of(array->type),
                   .shape = export->numbers,
                   .strides = export->numbers + array->ndim,
                   .byte_offset = pointer->read ? 0 : pointer->offset};
  if (pointer->read) tensor.data = (char *)pointer->buffer + pointer->offset;
  int64_t stride = 1;
  for (int axis = array->ndim; axis-- > 0;) {
    tensor.shape[axis] = (int64_t)array->shape[axis];
    tensor.strides[axis] = stride;
    stride *= (int64_t)size_max(array->shape[axis], 1);
  }
  return tensor;
}

/* A pointer for WRITE gives up the old values, so the stream is tried before that is acquired. */
static MirroredStatus acquire(MirroredArray *array, MirroredSide side, MirroredAccess access,
                              Export *export) {
  Executor *executor = context_executor(export->context, MIRRORED_DEVICE);
  if (access == MIRRORED_WRITE)
    TRY(array_status(array, executor_order(executor, export->stream, ORDER_BEFORE)));
  TRY(mirrored_array_acquire(array, side, access, &export->pointer));
  MirroredStatus status = executor_order(executor, export->stream, ORDER_BEFORE);
  if (status != MIRRORED_OK && access == MIRRORED_WRITE)
    status = mirrored_context_synchronize(export->context);
  if (status != MIRRORED_OK) (void)mirrored_pointer_release(&export->pointer);
  return array_status(array, status);
}

static MirroredStatus begin_export(MirroredArray *array, MirroredSide side, MirroredAccess access,
                                   void *stream, Export **export) {
  MirroredContext *context = array_context(array);
  TRY(array_status(array, context_resolve_side(context, &side)));
  TRY(array_status(array, tensor_check_stream(tensor_place_of(context, side), stream)));
  Export *made = malloc(sizeof *made + 2 * (size_t)array->ndim * sizeof *made->numbers);
  if (!made) return array_status(array, FAIL_HOST_MEMORY("a tensor"));
  *made = (Export){.context = context, .stream = stream};
  MirroredStatus status = acquire(array, side, access, made);
  if (status == MIRRORED_OK) {
    *export = made;
  } else {
    free(made);
  }
  return status;
}

MirroredStatus mirrored_array_to_dlpack(MirroredArray *array, MirroredSide side,
                                        MirroredAccess access, void *stream,
                                        VersionedTensor **tensor) {
  REQUIRE(tensor);
  *tensor = NULL;
  REQUIRE(array);
  Export *export = NULL;
  TRY(begin_export(array, side, access, stream, &export));
  export->versioned = (VersionedTensor){.major = TENSOR_MAJOR_VERSION,
                                        .minor = TENSOR_MINOR_VERSION,
                                        .manager = export,
                                        .deleter = delete_versioned,
                                        .flags = access == MIRRORED_READ ? TENSOR_READ_ONLY : 0,
                                        .tensor = describe(array, export)};
  *tensor = &export->versioned;
  return MIRRORED_OK;
}

MirroredStatus mirrored_array_to_dlpack_legacy(MirroredArray *array, MirroredSide side,
                                               MirroredAccess access, void *stream,
                                               LegacyTensor **tensor) {
  REQUIRE(tensor);
  *tensor = NULL;
  REQUIRE(array);
  if (access == MIRRORED_READ)
    return array_status(array, FAIL_ARGUMENT("a legacy tensor cannot be marked as read-only; "
                                             "export a versioned one, a writable one or a copy"));
  Export *export = NULL;
  TRY(begin_export(array, side, access, stream, &export));
  export->legacy = (LegacyTensor){describe(array, export), export, delete_legacy};
  *tensor = &export->legacy;
  return MIRRORED_OK;
}
