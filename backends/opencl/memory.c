/* Buffers, and whether the host can share them. */
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "base/pages.h"
#include "opencl.h"

/* From OpenCL 2.0. */
enum {
  DEVICE_SVM_CAPABILITIES = 0x1053,
  SVM_HAS_FINE_GRAIN_BUFFER = 1 << 1,
  MEM_SVM_FINE_GRAIN_BUFFER = 1 << 10,
};

static MirroredStatus create_buffer(OpenCL *opencl, cl_mem_flags flags, size_t bytes, void *address,
                                    void **buffer) {
  if (bytes > opencl->base.properties.largest_buffer)
    return FAIL(MIRRORED_ERROR_MEMORY, "%zu bytes are more than the device's largest buffer, %zu",
                bytes, opencl->base.properties.largest_buffer);
  cl_int error = CL_SUCCESS;
  *buffer = clCreateBuffer(opencl->context, CL_MEM_READ_WRITE | flags, bytes, address, &error);
  if (error == CL_OUT_OF_RESOURCES) error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return opencl_check(error, "clCreateBuffer");
}

/* ---- Sharing ---- */

/* The specification lets a driver cache a CL_MEM_USE_HOST_PTR buffer until it is mapped. A driver
 * that works in place sees, and shows at once, changes made in turn by both sides, even at an odd
 * address. This uses no kernel, so it compiles nothing, and leaves the compute queue alone. */
static bool works_in_place(OpenCL *opencl) {
  _Alignas(16) unsigned char bytes[40] = {0};
  unsigned char *shared = bytes + 1;
  enum { HALF = 16 };
  void *buffer = NULL;
  if (create_buffer(opencl, CL_MEM_USE_HOST_PTR, 2 * (size_t)HALF, shared, &buffer)) return false;
  bool coherent = true;
  for (int round = 1; coherent && round <= 3; round++) {
    memset(shared, round, HALF);
    coherent = !clEnqueueCopyBuffer(opencl->copies, buffer, buffer, 0, HALF, HALF, 0, NULL, NULL) &&
               !clFinish(opencl->copies) && memcmp(shared, shared + HALF, HALF) == 0;
  }
  clReleaseMemObject(buffer);
  return coherent;
}

/* A discrete GPU may offer it too, but would then reach every array across its bus. */
static bool find_fine_grained_svm(OpenCL *opencl) {
  cl_bitfield svm = 0;
  cl_bool unified = CL_FALSE;
  clGetDeviceInfo(opencl->id, DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
  clGetDeviceInfo(opencl->id, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, NULL);
  if (!(svm & SVM_HAS_FINE_GRAIN_BUFFER) || !unified) return false;
  void *allocate = dlsym(RTLD_DEFAULT, "clSVMAlloc");
  void *release = dlsym(RTLD_DEFAULT, "clSVMFree");
  memcpy(&opencl->svm_allocate, &allocate, sizeof allocate);
  memcpy(&opencl->svm_free, &release, sizeof release);
  return allocate && release;
}

MirroredStatus opencl_choose_buffers(OpenCL *opencl, ZeroCopy wish) {
  DeviceProperties *properties = &opencl->base.properties;
  if (wish != ZERO_COPY_SVM && properties->is_cpu && works_in_place(opencl)) {
    opencl->buffers = BUFFERS_IN_PLACE; /* even with zero_copy=off, for our alignment and pages */
  } else if (wish != ZERO_COPY_OFF && find_fine_grained_svm(opencl)) {
    opencl->buffers = BUFFERS_SVM;
  } else if (wish == ZERO_COPY_SVM) {
    return FAIL(MIRRORED_ERROR_UNAVAILABLE, "zero_copy=svm: \"%s\" has no fine-grained SVM",
                properties->name);
  }
  properties->shares_own_memory = wish != ZERO_COPY_OFF && opencl->buffers != BUFFERS_DRIVER;
  properties->shares_any_memory = wish != ZERO_COPY_OFF && opencl->buffers == BUFFERS_IN_PLACE;
  return MIRRORED_OK;
}

/* ---- Allocating ---- */

static void free_backing(OpenCL *opencl, void *address) {
  if (opencl->buffers == BUFFERS_SVM) {
    opencl->svm_free(opencl->context, address);
  } else {
    free(address);
  }
}

static MirroredStatus allocate_device(OpenCL *opencl, Memory *memory) {
  if (opencl->buffers == BUFFERS_DRIVER)
    return create_buffer(opencl, 0, memory->bytes, NULL, &memory->buffer);
  cl_bitfield svm_flags = CL_MEM_READ_WRITE | MEM_SVM_FINE_GRAIN_BUFFER;
  memory->address = opencl->buffers == BUFFERS_SVM
                        ? opencl->svm_allocate(opencl->context, svm_flags, memory->bytes, 0)
                        : pages_allocate(memory->bytes);
  if (!memory->address)
    return FAIL(MIRRORED_ERROR_MEMORY, "the device has no room for %zu bytes", memory->bytes);
  MirroredStatus status =
      create_buffer(opencl, CL_MEM_USE_HOST_PTR, memory->bytes, memory->address, &memory->buffer);
  if (status != MIRRORED_OK) free_backing(opencl, memory->address);
  return status;
}

/* OpenCL has no call for pinning; drivers pin a CL_MEM_ALLOC_HOST_PTR buffer while it is mapped. */
static MirroredStatus allocate_pinned(OpenCL *opencl, Memory *memory) {
  TRY(create_buffer(opencl, CL_MEM_ALLOC_HOST_PTR, memory->bytes, NULL, &memory->buffer));
  cl_int error = CL_SUCCESS;
  memory->address =
      clEnqueueMapBuffer(opencl->copies, memory->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                         memory->bytes, 0, NULL, NULL, &error);
  if (error != CL_SUCCESS) clReleaseMemObject(memory->buffer);
  return opencl_check(error, "clEnqueueMapBuffer");
}

MirroredStatus opencl_allocate(Device *device, MemoryKind kind, size_t bytes, Memory *memory) {
  OpenCL *opencl = (OpenCL *)device;
  Memory made = {.kind = kind, .bytes = bytes};
  TRY(kind == MEMORY_PINNED ? allocate_pinned(opencl, &made) : allocate_device(opencl, &made));
  *memory = made;
  return MIRRORED_OK;
}

MirroredStatus opencl_borrow(Device *device, void *buffer, size_t bytes, Memory *memory) {
  cl_context context = NULL;
  size_t size = 0;
  cl_mem_flags flags = 0;
  if (clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL) ||
      clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL) ||
      clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL))
    return FAIL_ARGUMENT("the buffer is not a cl_mem");
  if (context != ((OpenCL *)device)->context)
    return FAIL_ARGUMENT("the buffer belongs to another OpenCL context");
  if (size < bytes)
    return FAIL_ARGUMENT("the buffer has %zu bytes, but %zu are needed", size, bytes);
  if (flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | CL_MEM_HOST_READ_ONLY |
               CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS))
    return FAIL_ARGUMENT("the buffer's flags forbid reading or writing; use CL_MEM_READ_WRITE");
  TRY(opencl_check(clRetainMemObject(buffer), "clRetainMemObject"));
  *memory = (Memory){MEMORY_BORROWED, buffer, NULL, bytes};
  return MIRRORED_OK;
}

MirroredStatus opencl_share(Device *device, void *address, size_t bytes, Memory *memory) {
  void *buffer = NULL;
  TRY(create_buffer((OpenCL *)device, CL_MEM_USE_HOST_PTR, bytes, address, &buffer));
  *memory = (Memory){MEMORY_BORROWED, buffer, address, bytes};
  return MIRRORED_OK;
}

void opencl_free(Device *device, const Memory *memory) {
  OpenCL *opencl = (OpenCL *)device;
  cl_event unmapped = NULL;
  if (memory->kind == MEMORY_PINNED &&
      !clEnqueueUnmapMemObject(opencl->copies, memory->buffer, memory->address, 0, NULL,
                               &unmapped)) {
    clWaitForEvents(1, &unmapped);
    clReleaseEvent(unmapped);
  }
  opencl->releases++;
  clReleaseMemObject(memory->buffer);
  if (memory->kind == MEMORY_DEVICE && memory->address) free_backing(opencl, memory->address);
}
