#include "faults.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifdef TEST_WITH_OPENCL
#include <CL/cl.h>
#endif
#ifdef TEST_WITH_CUDA
#include <cuda.h>
#endif

#include "support/wrap.h"

enum { MAX_TRACKED = 1024 };

static _Thread_local bool inside;
static size_t countdown;
static bool lasts, failing, struck;
static const void *tracked[MAX_TRACKED];
static size_t tracked_count, event_count;

void faults_plan(size_t nth, bool lasting) {
  countdown = nth;
  lasts = lasting;
  struck = false;
}

void faults_enter(void) {
  inside = true;
}

void faults_leave(void) {
  inside = failing = false;
}

bool faults_struck(void) {
  return struck;
}

size_t faults_outstanding(void) {
  return tracked_count;
}

size_t faults_events(void) {
  return event_count;
}

static bool must_fail(void) {
  if (!inside) return false;
  if (countdown == 0 || --countdown > 0) return failing;
  struck = true;
  failing = lasts;
  return true;
}

static void *track(void *memory) {
  if (!inside || !memory) return memory;
  if (tracked_count == MAX_TRACKED) abort();
  tracked[tracked_count++] = memory;
  return memory;
}

static void forget(const void *memory) {
  for (size_t i = 0; i < tracked_count; i++) {
    if (tracked[i] != memory) continue;
    tracked[i] = tracked[--tracked_count];
    return;
  }
}

WRAP(void *, malloc, size_t bytes) {
  return must_fail() ? NULL : track(__real_malloc(bytes));
}

WRAP(void *, calloc, size_t count, size_t size) {
  return must_fail() ? NULL : track(__real_calloc(count, size));
}

WRAP(void *, realloc, void *memory, size_t bytes) {
  if (must_fail()) return NULL;
  forget(memory);
  return track(__real_realloc(memory, bytes));
}

WRAP(char *, strdup, const char *text) {
  return must_fail() ? NULL : track(__real_strdup(text));
}

WRAP(int, posix_memalign, void **memory, size_t alignment, size_t bytes) {
  int error = must_fail() ? ENOMEM : __real_posix_memalign(memory, alignment, bytes);
  if (!error) track(*memory);
  return error;
}

WRAP(void, free, void *memory) {
  forget(memory);
  __real_free(memory);
}

/* With 64-bit file offsets, which Meson asks for, glibc gives mmap this name. */
WRAP(void *, mmap64, void *hint, size_t bytes, int access, int flags, int file, off_t offset) {
  void *memory = must_fail() ? MAP_FAILED : __real_mmap64(hint, bytes, access, flags, file, offset);
  return memory == MAP_FAILED ? memory : track(memory);
}

WRAP(int, munmap, void *memory, size_t bytes) {
  forget(memory);
  return __real_munmap(memory, bytes);
}

#ifdef TEST_WITH_OPENCL
WRAP(cl_mem, clCreateBuffer, cl_context context, cl_mem_flags flags, size_t bytes, void *host,
     cl_int *error) {
  if (!must_fail()) return track(__real_clCreateBuffer(context, flags, bytes, host, error));
  *error = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return NULL;
}

WRAP(cl_int, clReleaseMemObject, cl_mem buffer) {
  forget(buffer);
  return __real_clReleaseMemObject(buffer);
}
#endif

#ifdef TEST_WITH_CUDA
/* The library finds CUDA's functions with dlsym(), so these stand in there, for either driver. */
static __typeof__(&cuMemAlloc) real_allocate;
static __typeof__(&cuMemFree) real_free;
static __typeof__(&cuMemHostAlloc) real_pin;
static __typeof__(&cuMemFreeHost) real_unpin;
static __typeof__(&cuEventCreate) real_create_event;

static void *as_pointer(CUdeviceptr address) {
  return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr) */
}

static CUresult allocate_on_device(CUdeviceptr *address, size_t bytes) {
  CUresult result = must_fail() ? CUDA_ERROR_OUT_OF_MEMORY : real_allocate(address, bytes);
  if (result == CUDA_SUCCESS) track(as_pointer(*address));
  return result;
}

static CUresult free_on_device(CUdeviceptr address) {
  forget(as_pointer(address));
  return real_free(address);
}

static CUresult pin(void **memory, size_t bytes, unsigned flags) {
  CUresult result = must_fail() ? CUDA_ERROR_OUT_OF_MEMORY : real_pin(memory, bytes, flags);
  if (result == CUDA_SUCCESS) track(*memory);
  return result;
}

static CUresult unpin(void *memory) {
  forget(memory);
  return real_unpin(memory);
}

static CUresult create_event(CUevent *event, unsigned flags) {
  CUresult result = must_fail() ? CUDA_ERROR_OUT_OF_MEMORY : real_create_event(event, flags);
  if (inside && result == CUDA_SUCCESS) event_count++;
  return result;
}

#define STAND_IN(symbol, real, function)                         \
  if (found && strcmp(name, symbol) == 0) {                      \
    memcpy(&(real), &found, sizeof found);                       \
    memcpy(&found, &(__typeof__(real)){function}, sizeof found); \
  }

WRAP(void *, dlsym, void *library, const char *name) {
  void *found = __real_dlsym(library, name);
  STAND_IN("cuMemAlloc_v2", real_allocate, allocate_on_device)
  STAND_IN("cuMemFree_v2", real_free, free_on_device)
  STAND_IN("cuMemHostAlloc", real_pin, pin)
  STAND_IN("cuMemFreeHost", real_unpin, unpin)
  STAND_IN("cuEventCreate", real_create_event, create_event)
  return found;
}
#endif
