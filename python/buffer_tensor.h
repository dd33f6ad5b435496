/* An OpenCL buffer as a DLPack tensor, for PyOpenCL, whose arrays make none. */
#ifndef BUFFER_TENSOR_H
#define BUFFER_TENSOR_H

#include <stddef.h>
#include <stdint.h>

/* A row-major DLManagedTensor of a type with that DLDataTypeCode; NULL if there is no memory. It
 * holds a reference to the Python object at `owner` until it is deleted. Neither needs the GIL. */
void *buffer_tensor_create(uintptr_t buffer, size_t offset, uint8_t code, uint8_t bits, int ndim,
                           const int64_t *shape, uintptr_t owner);
void buffer_tensor_delete(void *tensor);

#endif
