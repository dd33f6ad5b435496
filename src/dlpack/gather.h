/* Copies a tensor with any strides and alignment into a new array, on the side where it is. */
#ifndef DLPACK_GATHER_H
#define DLPACK_GATHER_H

#include "array/array.h"
#include "dlpack/tensor.h"

/* The tensor's memory is no longer in use when this returns. */
MirroredStatus gather(MirroredContext *context, const TensorLayout *layout, MirroredArray **array);

#endif
