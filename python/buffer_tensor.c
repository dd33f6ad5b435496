#include <Python.h>

#include "buffer_tensor.h"

#include "dlpack/abi.h"

typedef struct {
  LegacyTensor managed;
  int64_t shape[];
} BufferTensor;

static void *at(uintptr_t address) {
  return (void *)address; // NOLINT(performance-no-int-to-ptr): Python gives numbers
}

/* Once the interpreter is ending, the owner is left to the process's exit. */
static void delete_tensor(LegacyTensor *tensor) {
  if (Py_IsInitialized()) {
    PyGILState_STATE state = PyGILState_Ensure();
    Py_DecRef(tensor->manager);
    PyGILState_Release(state);
  }
  free(tensor);
}

void *buffer_tensor_create(uintptr_t buffer, size_t offset, uint8_t code, uint8_t bits, int ndim,
                           const int64_t *shape, uintptr_t owner) {
  BufferTensor *made = malloc(sizeof *made + (size_t)ndim * sizeof *shape);
  if (!made) return NULL;
  for (int axis = 0; axis < ndim; axis++) made->shape[axis] = shape[axis];
  const Tensor tensor = {.data = at(buffer),
                         .place = {.type = PLACE_OPENCL},
                         .ndim = ndim,
                         .type = {code, bits, 1},
                         .shape = made->shape,
                         .byte_offset = offset};
  made->managed = (LegacyTensor){tensor, at(owner), delete_tensor};
  PyGILState_STATE state = PyGILState_Ensure();
  Py_IncRef(made->managed.manager);
  PyGILState_Release(state);
  return made;
}

void buffer_tensor_delete(void *tensor) {
  delete_tensor(tensor);
}
