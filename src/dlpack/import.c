/* A tensor as an array: a lease of its memory, or a copy. */
#include <mirrored/dlpack.h>

#include "array/lease.h"
#include "base/trace.h"
#include "dlpack/gather.h"

enum { ALL_FLAGS = MIRRORED_DLPACK_EXCLUSIVE | MIRRORED_DLPACK_MAY_COPY | MIRRORED_DLPACK_COPY };

static void delete_versioned(void *owner) {
  VersionedTensor *tensor = owner;
  if (tensor->deleter) tensor->deleter(tensor);
}

static void delete_legacy(void *owner) {
  LegacyTensor *tensor = owner;
  if (tensor->deleter) tensor->deleter(tensor);
}

static MirroredStatus lease_memory(MirroredContext *context, const TensorLayout *layout,
                                   const Lease *terms, MirroredArray **array) {
  TRY(layout->side == MIRRORED_HOST
          ? mirrored_array_wrap_host(context, layout->type, layout->ndim, layout->shape,
                                     layout->buffer, array)
          : mirrored_array_wrap_device(context, layout->type, layout->ndim, layout->shape,
                                       layout->buffer, layout->offset, NULL, MIRRORED_ON_DEVICE,
                                       array));
  MirroredStatus status = lease_begin((*array)->span.storage, terms);
  if (status != MIRRORED_OK) {
    array_abandon(*array);
    *array = NULL;
  }
  return status;
}

static MirroredStatus import(MirroredContext *context, const Tensor *tensor, unsigned flags,
                             Lease terms, MirroredArray **array) {
  if (flags & ~(unsigned)ALL_FLAGS)
    return FAIL_ARGUMENT("flags is %u, which is no combination of MirroredDLPackFlag", flags);
  TensorLayout layout;
  TRY(tensor_read(context, tensor, &layout));
  TRY(tensor_check_stream(tensor->place, terms.queue));
  bool copies = (flags & MIRRORED_DLPACK_COPY) || !layout.is_dense || !layout.is_aligned;
  if (copies && !(flags & (MIRRORED_DLPACK_COPY | MIRRORED_DLPACK_MAY_COPY)))
    return tensor_refuse_layout(tensor, &layout);
  TRY(executor_order(context_executor(context, MIRRORED_DEVICE), terms.queue, ORDER_AFTER));
  if (copies) {
    TRY(TRACED(OPERATION, "a tensor's copy", NULL, gather(context, &layout, array)));
    terms.give_back(terms.owner);
    return MIRRORED_OK;
  }
  terms.home = layout.side;
  terms.is_shared = !(flags & MIRRORED_DLPACK_EXCLUSIVE) && !terms.is_abandoned;
  return lease_memory(context, &layout, &terms, array);
}

MirroredStatus mirrored_array_from_dlpack(MirroredContext *context, VersionedTensor *tensor,
                                          unsigned flags, void *stream, MirroredArray **array) {
  REQUIRE(array);
  *array = NULL;
  REQUIRE(context);
  REQUIRE(tensor);
  if (tensor->major != TENSOR_MAJOR_VERSION)
    return FAIL_ARGUMENT("the DLPack tensor is of version %u.%u, and the library reads %d.x",
                         tensor->major, tensor->minor, TENSOR_MAJOR_VERSION);
  Lease terms = {.is_read_only = tensor->flags & TENSOR_READ_ONLY,
                 .is_abandoned = tensor->flags & TENSOR_IS_COPIED,
                 .queue = stream,
                 .give_back = delete_versioned,
                 .owner = tensor};
  TRY_IN(import(context, &tensor->tensor, flags, terms, array), "the DLPack tensor");
  return MIRRORED_OK;
}

MirroredStatus mirrored_array_from_dlpack_legacy(MirroredContext *context, LegacyTensor *tensor,
                                                 unsigned flags, void *stream,
                                                 MirroredArray **array) {
  REQUIRE(array);
  *array = NULL;
  REQUIRE(context);
  REQUIRE(tensor);
  Lease terms = {.queue = stream, .give_back = delete_legacy, .owner = tensor};
  TRY_IN(import(context, &tensor->tensor, flags, terms, array), "the DLPack tensor");
  return MIRRORED_OK;
}
