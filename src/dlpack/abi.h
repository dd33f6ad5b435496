/* The layout of DLPack 1.x, declared here so that the library builds with no dlpack.h. The Python
 * package's tests pass these structures to and from NumPy and PyTorch. */
#ifndef DLPACK_ABI_H
#define DLPACK_ABI_H

#include <stdint.h>

enum { TENSOR_MAJOR_VERSION = 1, TENSOR_MINOR_VERSION = 0 };

enum {
  PLACE_CPU = 1,
  PLACE_CUDA = 2,
  PLACE_CUDA_PINNED = 3,
  PLACE_OPENCL = 4,
  PLACE_ROCM_PINNED = 11,
  PLACE_CUDA_MANAGED = 13,
};

enum {
  CODE_INT = 0,
  CODE_UINT = 1,
  CODE_FLOAT = 2,
  CODE_BFLOAT = 4,
  CODE_COMPLEX = 5,
  CODE_BOOL = 6,
};

enum { TENSOR_READ_ONLY = 1, TENSOR_IS_COPIED = 2 };

typedef struct {
  int32_t type, id;
} TensorPlace;

typedef struct {
  uint8_t code, bits;
  uint16_t lanes;
} TensorType;

typedef struct {
  void *data; /* an address, or a cl_mem */
  TensorPlace place;
  int32_t ndim;
  TensorType type;
  int64_t *shape;
  int64_t *strides; /* in elements; NULL means row-major */
  uint64_t byte_offset;
} Tensor;

typedef struct DLManagedTensor {
  Tensor tensor;
  void *manager;
  void (*deleter)(struct DLManagedTensor *self);
} LegacyTensor;

/* Another major version keeps only what comes before the flags. */
typedef struct DLManagedTensorVersioned {
  uint32_t major, minor;
  void *manager;
  void (*deleter)(struct DLManagedTensorVersioned *self);
  uint64_t flags;
  Tensor tensor;
} VersionedTensor;

#endif
