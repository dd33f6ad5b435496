/* mirrored._capsules: DLPack's capsules, whose destructors and deleters cannot be Python functions.
 * They run with an exception pending, on threads that Python does not know, and during its exit. */
#define Py_LIMITED_API 0x030A0000
#include <Python.h>
#include <stdbool.h>
#include <stdlib.h>

#include "dlpack/abi.h"

/* By whether the tensor is versioned. A consumer renames the capsule that it takes over. */
static const char *const names[] = {"dltensor", "dltensor_versioned"};
static const char *const used_names[] = {"used_dltensor", "used_dltensor_versioned"};

static void delete_tensor(void *tensor, bool is_versioned) {
  VersionedTensor *versioned = tensor;
  LegacyTensor *legacy = tensor;
  if (is_versioned && versioned->deleter) versioned->deleter(versioned);
  if (!is_versioned && legacy->deleter) legacy->deleter(legacy);
}

/* ---- Tensors that keep a Python object alive ---- */

typedef struct {
  union {
    VersionedTensor versioned;
    LegacyTensor legacy;
  };
  bool is_versioned;
  void *inner; /* the tensor that this one repeats, or NULL */
  PyObject *owner;
  int64_t numbers[]; /* without one: the shape, then the strides */
} Kept;

/* The inner deleter may wait for a device, so it runs without the GIL. Once the interpreter has
 * begun to exit, the owner is left alone. */
static void let_go(Kept *kept) {
  if (Py_IsInitialized()) {
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *type = NULL, *value = NULL, *traceback = NULL;
    PyErr_Fetch(&type, &value, &traceback);
    if (kept->inner) {
      PyThreadState *thread = PyEval_SaveThread();
      delete_tensor(kept->inner, kept->is_versioned);
      PyEval_RestoreThread(thread);
    }
    Py_DECREF(kept->owner);
    PyErr_Restore(type, value, traceback);
    PyGILState_Release(state);
  } else if (kept->inner) {
    delete_tensor(kept->inner, kept->is_versioned);
  }
  free(kept);
}

static void delete_versioned(VersionedTensor *tensor) {
  let_go(tensor->manager);
}

static void delete_legacy(LegacyTensor *tensor) {
  let_go(tensor->manager);
}

static void destroy_capsule(PyObject *capsule) {
  for (size_t i = 0; i < 2; i++)
    if (PyCapsule_IsValid(capsule, names[i])) let_go(PyCapsule_GetPointer(capsule, names[i]));
}

/* Takes kept over, also if it fails. */
static PyObject *enclose(Kept *kept, Tensor tensor, uint64_t flags) {
  if (kept->is_versioned) {
    kept->versioned = (VersionedTensor){
        TENSOR_MAJOR_VERSION, TENSOR_MINOR_VERSION, kept, delete_versioned, flags, tensor};
  } else {
    kept->legacy = (LegacyTensor){tensor, kept, delete_legacy};
  }
  Py_INCREF(kept->owner);
  PyObject *capsule = PyCapsule_New(kept, names[kept->is_versioned], destroy_capsule);
  if (!capsule) let_go(kept);
  return capsule;
}

static int read_address(PyObject *number, void *address) {
  *(void **)address = PyLong_AsVoidPtr(number);
  return !PyErr_Occurred();
}

static PyObject *wrap(PyObject *Py_UNUSED(module), PyObject *arguments) {
  void *inner = NULL;
  int is_versioned = 0, is_copied = 0;
  PyObject *owner = NULL;
  if (!PyArg_ParseTuple(arguments, "O&ppO", read_address, &inner, &is_versioned, &is_copied,
                        &owner))
    return NULL;
  Kept *kept = malloc(sizeof *kept);
  if (!kept) {
    delete_tensor(inner, is_versioned);
    return PyErr_NoMemory();
  }
  *kept = (Kept){.is_versioned = is_versioned, .inner = inner, .owner = owner};
  if (!is_versioned) return enclose(kept, ((LegacyTensor *)inner)->tensor, 0);
  const VersionedTensor *versioned = inner;
  return enclose(kept, versioned->tensor, versioned->flags | (is_copied ? TENSOR_IS_COPIED : 0));
}

static bool read_numbers(PyObject *tuple, int32_t count, int64_t *numbers) {
  for (int32_t i = 0; i < count && !PyErr_Occurred(); i++) {
    PyObject *item = PyTuple_GetItem(tuple, i);
    numbers[i] = item ? PyLong_AsLongLong(item) : 0;
  }
  return !PyErr_Occurred();
}

static PyObject *describe(PyObject *Py_UNUSED(module), PyObject *arguments) {
  Tensor tensor = {.type.lanes = 1};
  int is_read_only = 0;
  PyObject *shape = NULL, *strides = NULL, *owner = NULL;
  if (!PyArg_ParseTuple(arguments, "O&K(ii)(bb)O!OpO", read_address, &tensor.data,
                        &tensor.byte_offset, &tensor.place.type, &tensor.place.id,
                        &tensor.type.code, &tensor.type.bits, &PyTuple_Type, &shape, &strides,
                        &is_read_only, &owner))
    return NULL;
  tensor.ndim = (int32_t)PyTuple_Size(shape);
  Kept *kept = malloc(sizeof *kept + 2 * (size_t)tensor.ndim * sizeof *kept->numbers);
  if (!kept) return PyErr_NoMemory();
  *kept = (Kept){.is_versioned = true, .owner = owner};
  tensor.shape = kept->numbers;
  tensor.strides = strides == Py_None ? NULL : kept->numbers + tensor.ndim;
  if (read_numbers(shape, tensor.ndim, tensor.shape) &&
      (!tensor.strides || read_numbers(strides, tensor.ndim, tensor.strides)))
    return enclose(kept, tensor, is_read_only ? TENSOR_READ_ONLY : 0);
  free(kept);
  return NULL;
}

/* ---- Any producer's capsules ---- */

static PyObject *take(PyObject *Py_UNUSED(module), PyObject *capsule) {
  for (size_t i = 0; i < 2; i++) {
    if (PyCapsule_IsValid(capsule, used_names[i]))
      return PyErr_Format(PyExc_ValueError, "the DLPack capsule has been used already");
    if (!PyCapsule_IsValid(capsule, names[i])) continue;
    PyObject *result = Py_BuildValue(
        "NO", PyLong_FromVoidPtr(PyCapsule_GetPointer(capsule, names[i])), i ? Py_True : Py_False);
    if (result) PyCapsule_SetName(capsule, used_names[i]);
    return result;
  }
  return PyErr_Format(PyExc_TypeError,
                      "a %R is no DLPack capsule, and has neither __dlpack__ nor "
                      "__cuda_array_interface__",
                      (PyObject *)Py_TYPE(capsule));
}

static PyObject *give_back(PyObject *Py_UNUSED(module), PyObject *capsule) {
  for (size_t i = 0; i < 2; i++)
    if (PyCapsule_IsValid(capsule, used_names[i])) PyCapsule_SetName(capsule, names[i]);
  Py_RETURN_NONE;
}

static PyObject *data_of(PyObject *Py_UNUSED(module), PyObject *capsule) {
  const VersionedTensor *versioned = PyCapsule_GetPointer(capsule, names[true]);
  return versioned ? PyLong_FromVoidPtr(versioned->tensor.data) : NULL;
}

/* mirrored/_capsules.pyi describes them. */
static PyMethodDef functions[] = {
    {"wrap", wrap, METH_VARARGS, NULL}, {"describe", describe, METH_VARARGS, NULL},
    {"take", take, METH_O, NULL},       {"give_back", give_back, METH_O, NULL},
    {"data_of", data_of, METH_O, NULL}, {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "mirrored._capsules",
                                 .m_methods = functions};

PyMODINIT_FUNC PyInit__capsules(void);

PyMODINIT_FUNC PyInit__capsules(void) {
  return PyModuleDef_Init(&definition);
}
