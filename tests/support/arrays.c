/* Making arrays, and reaching their elements on either side as an application would. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"
#ifdef TEST_WITH_CUDA
#include "support/cuda_driver.h"
#endif
#ifdef TEST_WITH_OPENCL
#include "support/opencl.h"
#endif

MirroredArray *test_array(MirroredType type, size_t count, const void *data) {
  MirroredArray *array = NULL;
  if (data) {
    ASSERT_OK(mirrored_array_create_from(test_context(), type, 1, &count, data, &array));
  } else {
    ASSERT_OK(mirrored_array_create(test_context(), type, 1, &count, &array));
  }
  TEST_DEFER(array);
  return array;
}

MirroredArray *test_view(MirroredArray *base, size_t first, size_t rows) {
  MirroredArray *view = NULL;
  ASSERT_OK(mirrored_array_view(base, first, rows, &view));
  TEST_DEFER(view);
  return view;
}

void *test_device_buffer(size_t bytes, const void *data) {
#ifdef TEST_WITH_CUDA
  if (test_runs_on(ANY_CUDA)) return test_cuda_buffer(bytes, data);
#endif
#ifdef TEST_WITH_OPENCL
  if (test_runs_on(ANY_OPENCL)) return test_buffer(bytes, data);
#endif
  return memcpy(test_allocate(bytes, 1), data, bytes);
}

/* ---- Through pointers ---- */

static bool is_cuda_pointer(MirroredContext *context, const MirroredPointer *pointer) {
  return pointer->side == MIRRORED_DEVICE &&
         strncmp(mirrored_context_resource(context), "cuda", strlen("cuda")) == 0;
}

/* These two read into `out` or, if that is NULL, write from `in`. */

static void move_through_cuda(MirroredContext *context, const void *device, size_t bytes,
                              const void *in, void *out) {
#ifdef TEST_WITH_CUDA
  CUstream stream = test_cuda_push(context);
  ASSERT_CU(out ? CU(cuMemcpyDtoHAsync)(out, (uintptr_t)device, bytes, stream)
                : CU(cuMemcpyHtoDAsync)((uintptr_t)device, in, bytes, stream));
  ASSERT_CU(CU(cuStreamSynchronize)(stream));
  test_cuda_pop();
#else
  test_fail(__FILE__, __LINE__, "no toolkit to move %zu bytes between %p and %p on %s", bytes,
            device, out ? out : in, mirrored_context_resource(context));
#endif
}

static void move_through_opencl(MirroredContext *context, const MirroredPointer *pointer,
                                size_t bytes, const void *in, void *out) {
  void *queue = NULL;
  ASSERT_THAT(pointer->side == MIRRORED_DEVICE, "a host pointer has no address");
  ASSERT_OK(mirrored_context_native(context, MIRRORED_NATIVE_QUEUE, &queue));
#ifdef TEST_WITH_OPENCL
  cl_mem buffer = pointer->buffer;
  size_t offset = pointer->offset;
  cl_int error = out ? clEnqueueReadBuffer(queue, buffer, CL_TRUE, offset, bytes, out, 0, 0, 0)
                     : clEnqueueWriteBuffer(queue, buffer, CL_TRUE, offset, bytes, in, 0, 0, 0);
  ASSERT_THAT(error == CL_SUCCESS, "OpenCL error %d for %zu bytes at %zu", error, bytes, offset);
#else
  test_fail(__FILE__, __LINE__, "no driver to move %zu bytes at %p", bytes, out ? out : in);
#endif
}

void test_pointer_load(MirroredContext *context, const MirroredPointer *pointer, size_t bytes,
                       void *data) {
  if (bytes == 0) return;
  if (is_cuda_pointer(context, pointer)) {
    move_through_cuda(context, pointer->read, bytes, NULL, data);
  } else if (pointer->read) {
    memcpy(data, pointer->read, bytes);
  } else {
    move_through_opencl(context, pointer, bytes, NULL, data);
  }
}

void test_pointer_store(MirroredContext *context, const MirroredPointer *pointer, size_t bytes,
                        const void *data) {
  if (bytes == 0) return;
  if (is_cuda_pointer(context, pointer)) {
    move_through_cuda(context, pointer->write, bytes, data, NULL);
  } else if (pointer->write) {
    memcpy(pointer->write, data, bytes);
  } else {
    move_through_opencl(context, pointer, bytes, data, NULL);
  }
}

static size_t bytes_of(const MirroredArray *array) {
  return mirrored_array_count(array) * mirrored_type_size(mirrored_array_type(array));
}

void test_load(MirroredArray *array, MirroredSide side, void *data) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(array, side, MIRRORED_READ, &pointer));
  test_pointer_load(mirrored_array_context(array), &pointer, bytes_of(array), data);
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

void test_store(MirroredArray *array, MirroredSide side, const void *data) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(array, side, MIRRORED_WRITE, &pointer));
  test_pointer_store(mirrored_array_context(array), &pointer, bytes_of(array), data);
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

/* ---- Assertions ---- */

void test_check_available(const char *file, int line, const MirroredArray *array,
                          MirroredAvailability expected) {
  static const char *const names[] = {"SPLIT", "ON_HOST", "ON_DEVICE", "ON_BOTH"};
  if (mirrored_context_property(mirrored_array_context(array), MIRRORED_PROPERTY_ONE_BUFFER))
    expected = MIRRORED_ON_BOTH;
  MirroredAvailability found = mirrored_array_availability(array);
  if (found != expected)
    test_fail(file, line, "the array is %s, not %s", names[found], names[expected]);
}

/* Counts the two parts of a complex element as two numbers. */
static double number_at(MirroredType type, const void *data, size_t i) {
  switch (type) {
  case MIRRORED_INT8: return ((const int8_t *)data)[i];
  case MIRRORED_UINT8: return ((const uint8_t *)data)[i];
  case MIRRORED_INT16: return ((const int16_t *)data)[i];
  case MIRRORED_UINT16: return ((const uint16_t *)data)[i];
  case MIRRORED_INT32: return ((const int32_t *)data)[i];
  case MIRRORED_UINT32: return ((const uint32_t *)data)[i];
  case MIRRORED_INT64: return (double)((const int64_t *)data)[i];
  case MIRRORED_UINT64: return (double)((const uint64_t *)data)[i];
  case MIRRORED_FLOAT32:
  case MIRRORED_COMPLEX64: return ((const float *)data)[i];
  default: return ((const double *)data)[i];
  }
}

static bool is_close(double found, double expected, double tolerance) {
  if (isnan(expected)) return isnan(found);
  if (isinf(expected)) return found == expected;
  return fabs(found - expected) <= tolerance * fmax(1, fabs(expected));
}

void test_check_values(const char *file, int line, MirroredArray *array, MirroredSide side,
                       size_t count, const double *expected, double tolerance) {
  MirroredType type = mirrored_array_type(array);
  bool is_complex = type == MIRRORED_COMPLEX64 || type == MIRRORED_COMPLEX128;
  size_t numbers = mirrored_array_count(array) * (is_complex ? 2 : 1);
  if (numbers != count) test_fail(file, line, "the array has %zu numbers, not %zu", numbers, count);
  void *data = calloc(count + 1, sizeof(double));
  ASSERT_THAT(data, "out of memory");
  test_load(array, side, data);
  for (size_t i = 0; i < count; i++) {
    double found = number_at(type, data, i);
    if (!is_close(found, expected[i], tolerance))
      test_fail(file, line, "number %zu is %.17g, not %.17g", i, found, expected[i]);
  }
  free(data);
}
