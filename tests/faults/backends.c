/* A backend whose every fallible function can be made to refuse. */
#include <stdlib.h>
#include <sys/mman.h>

#include "base/numbers.h"
#include "device/context.h"
#include "faults.h"
#include "support/wrap.h"

typedef struct {
  Backend table; /* first, so that a device's backend leads here */
  const Backend *real;
} Wrapped;

static const Backend *real(const Device *device) {
  return ((const Wrapped *)device->backend)->real;
}

#define MAY_FAIL(kind, status)                                   \
  do {                                                           \
    if (fault_strikes(kind, __func__, status))                   \
      return FAIL(status, "a fault is planted in %s", __func__); \
  } while (0)

/* ---- Memory ---- */

static MirroredStatus allocate(Device *device, MemoryKind kind, size_t bytes, Memory *memory) {
  MAY_FAIL(FAULT_DEVICE_MEMORY, MIRRORED_ERROR_MEMORY);
  return real(device)->allocate(device, kind, bytes, memory);
}

static MirroredStatus borrow(Device *device, void *buffer, size_t bytes, Memory *memory) {
  MAY_FAIL(FAULT_DEVICE_MEMORY, MIRRORED_ERROR_MEMORY);
  return real(device)->borrow(device, buffer, bytes, memory);
}

static MirroredStatus share(Device *device, void *address, size_t bytes, Memory *memory) {
  MAY_FAIL(FAULT_DEVICE_MEMORY, MIRRORED_ERROR_MEMORY);
  return real(device)->share(device, address, bytes, memory);
}

/* The debug backend's memory. With 64-bit file offsets, glibc gives mmap this name. */
WRAP(void *, mmap64, void *hint, size_t bytes, int access, int flags, int file, off_t offset) {
  if (fault_strikes(FAULT_DRIVER, "mmap", MIRRORED_ERROR_MEMORY)) return MAP_FAILED;
  void *pages = __real_mmap64(hint, bytes, access, flags, file, offset);
  return pages == MAP_FAILED ? pages : faults_track(pages);
}

WRAP(int, munmap, void *pages, size_t bytes) {
  return __real_munmap(faults_untrack(pages), bytes);
}

/* ---- Copies ---- */

static MirroredStatus copy(Device *device, const Copy *work, Fence **done) {
  MAY_FAIL(FAULT_COPY, MIRRORED_ERROR_DEVICE);
  return real(device)->copy(device, work, done);
}

static MirroredStatus mark(Device *device, Fence **done) {
  MAY_FAIL(FAULT_COPY, MIRRORED_ERROR_DEVICE);
  return real(device)->mark(device, done);
}

static MirroredStatus tick(Device *device, Fence **done) {
  MAY_FAIL(FAULT_COPY, MIRRORED_ERROR_DEVICE);
  return real(device)->tick(device, done);
}

static MirroredStatus follow(Device *device, Fence *fence) {
  MAY_FAIL(FAULT_COPY, MIRRORED_ERROR_DEVICE);
  return real(device)->follow(device, fence);
}

/* ---- Launches ---- */

static MirroredStatus zero(Device *device, void *buffer, size_t offset, size_t bytes,
                           Fence **done) {
  MAY_FAIL(FAULT_LAUNCH, MIRRORED_ERROR_DEVICE);
  return real(device)->zero(device, buffer, offset, bytes, done);
}

static MirroredStatus launch(Device *device, Kernel *kernel, const Launch *work, Fence **done) {
  MAY_FAIL(FAULT_LAUNCH, MIRRORED_ERROR_DEVICE);
  return real(device)->launch(device, kernel, work, done);
}

static MirroredStatus launch_grid(Device *device, Kernel *kernel, const GridLaunch *work,
                                  Fence **done) {
  MAY_FAIL(FAULT_LAUNCH, MIRRORED_ERROR_DEVICE);
  return real(device)->launch_grid(device, kernel, work, done);
}

static MirroredStatus multiply(Device *device, const Product *product, Fence **done) {
  MAY_FAIL(FAULT_LAUNCH, MIRRORED_ERROR_DEVICE);
  return real(device)->multiply(device, product, done);
}

/* ---- Builds ---- */

static MirroredStatus compile(Device *device, const Source *source, Text *binary,
                              Program **program) {
  MAY_FAIL(FAULT_BUILD, MIRRORED_ERROR_COMPILE);
  return real(device)->compile(device, source, binary, program);
}

static MirroredStatus load(Device *device, const char *binary, size_t bytes, Program **program) {
  MAY_FAIL(FAULT_BUILD, MIRRORED_ERROR_COMPILE);
  return real(device)->load(device, binary, bytes, program);
}

static MirroredStatus inspect(Device *device, Kernel *kernel, KernelFacts *facts) {
  MAY_FAIL(FAULT_BUILD, MIRRORED_ERROR_DEVICE);
  return real(device)->inspect(device, kernel, facts);
}

static _Thread_local bool is_building;

bool faults_are_building(void) {
  return is_building;
}

static MirroredStatus end_building(MirroredStatus status) {
  is_building = false;
  return status;
}

WRAP(MirroredStatus, programs_from_recipe, Programs *programs, Generator generate,
     const void *recipe, size_t bytes, Kernels *kernels) {
  is_building = true;
  return end_building(__real_programs_from_recipe(programs, generate, recipe, bytes, kernels));
}

WRAP(MirroredStatus, programs_from_source, Programs *programs, const ProgramSource *source,
     Kernels *kernels) {
  is_building = true;
  return end_building(__real_programs_from_source(programs, source, kernels));
}

void faults_forget_programs(MirroredContext *context) {
  (void)mirrored_context_synchronize(context);
  for (size_t i = 0; i < COUNT_OF(context->executors); i++) {
    Executor *executor = context->executors[i];
    programs_free(&executor->programs);
    executor->programs = (Programs){0};
    programs_init(&executor->programs, executor->device, executor->counters);
  }
}

/* ---- The table ---- */

#define REPLACE(function) wrapped->table.function = backend->function ? (function) : NULL

static const Backend *wrap(const Backend *backend) {
  static Wrapped all[4];
  Wrapped *wrapped = all;
  for (; wrapped->real; wrapped++)
    if (wrapped->real == backend || &wrapped->table == backend) return &wrapped->table;
  *wrapped = (Wrapped){*backend, backend};
  REPLACE(allocate);
  REPLACE(borrow);
  REPLACE(share);
  REPLACE(copy);
  REPLACE(mark);
  REPLACE(tick);
  REPLACE(follow);
  REPLACE(zero);
  REPLACE(launch);
  REPLACE(launch_grid);
  REPLACE(multiply);
  REPLACE(compile);
  REPLACE(load);
  REPLACE(inspect);
  return &wrapped->table;
}

void faults_wrap_backends(MirroredContext *context) {
  for (size_t i = 0; i < COUNT_OF(context->executors); i++) {
    Device *device = context->executors[i]->device;
    device->backend = wrap(device->backend);
  }
}
