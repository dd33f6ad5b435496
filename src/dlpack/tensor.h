/* What a tensor's description means to the library. Nothing here touches its memory. */
#ifndef DLPACK_TENSOR_H
#define DLPACK_TENSOR_H

#include "array/array.h"
#include "dlpack/abi.h"

TensorType tensor_type_of(MirroredType type);

/* side is not MIRRORED_ACTIVE. */
TensorPlace tensor_place_of(const MirroredContext *context, MirroredSide side);

/* ARGUMENT for a stream with memory that has none. */
MirroredStatus tensor_check_stream(TensorPlace place, const void *stream);

/* A tensor that has been checked. */
typedef struct {
  MirroredType type;
  MirroredSide side;
  int ndim;
  size_t shape[ARRAY_MAX_NDIM];
  int64_t steps[ARRAY_MAX_NDIM]; /* in bytes; 0 where the extent is 1 */
  size_t count;
  bool is_dense; /* row-major with no gaps */
  bool is_aligned;

  /* The elements lie in `bytes` bytes from `offset` in buffer on, with the first one `lead` bytes
   * into them. Where the buffer is an address, the offset is 0. An empty tensor has no buffer. */
  void *buffer;
  size_t offset, lead, bytes;
} TensorLayout;

MirroredStatus tensor_read(const MirroredContext *context, const Tensor *tensor,
                           TensorLayout *layout);

/* Says why an array cannot stand on a layout that is not both dense and aligned. */
MirroredStatus tensor_refuse_layout(const Tensor *tensor, const TensorLayout *layout);

#endif
