/* What the files of the CUDA backend share. A buffer is a device address. */
#ifndef CUDA_DEVICE_H
#define CUDA_DEVICE_H

#include <pthread.h>

#include "backend/backend.h"
#include "base/lock.h"
#include "driver.h"
#include "toolkit.h"

/* A stream runs its copies in order. With several, one that waits for a slow kernel seldom holds up
 * another. */
enum { LANES = 4, STAGE_BYTES = 2 << 20 };

typedef struct {
  CudaStream stream;
  void *stage; /* pinned; NULL until a copy of ordinary memory needs it */
} Lane;

typedef struct Staged Staged;
typedef struct Cublas Cublas;

typedef struct {
  Device base;
  int ordinal;
  CudaContext context;
  bool retains_primary, owns_compute;
  CudaStream compute;
  Nvrtc nvrtc;

  Lane lanes[LANES];
  atomic_size_t next_lane;
  bool may_stage;
  pthread_mutex_t staging; /* of the stages and of staged */
  Staged *staged;

  Lock spare_lock;
  Fence *spare_fences[2]; /* plain, and timed */

  Lock clock_lock;
  Fence *origin; /* see clock.c */
  Nanoseconds origin_time;

  Cublas *cublas; /* NULL until the first product */
} Cuda;

/* Reused with its event, so that a launch allocates nothing. A stream that waits for an event keeps
 * the point at which it was last recorded, so recording it again disturbs nobody. */
struct Fence {
  atomic_size_t references;
  Cuda *cuda;
  CudaEvent event;
  CudaEvent start; /* NULL unless both are timed, which costs the stream more */
  bool has_start;  /* it was recorded before the work */
  Fence *next;
};

/* Every call of the driver lies between these two, which work on any thread and leave its current
 * context as it was. cuda_leave returns status. */

static inline MirroredStatus cuda_enter(const Cuda *cuda) {
  return driver_check(driver.context_push(cuda->context), "cuCtxPushCurrent");
}

static inline MirroredStatus cuda_leave(MirroredStatus status) {
  CudaContext ours = NULL;
  driver.context_pop(&ours);
  return status;
}

static inline CudaAddress cuda_address(const void *buffer, size_t offset) {
  return (uintptr_t)buffer + offset;
}

/* stream.c */

/* Queues work on a stream. If it fails, nothing of the work is left there. */
typedef MirroredStatus (*CudaWork)(Cuda *cuda, CudaStream stream, const void *data);

/* Does the work, which may be NULL, and gives a fence after it. Inside cuda_enter. */
MirroredStatus cuda_submit(Cuda *cuda, CudaStream stream, CudaWork work, const void *data,
                           Fence **done);

/* The same on the compute stream, from outside. */
MirroredStatus cuda_compute(Device *device, CudaWork work, const void *data, Fence **done);

MirroredStatus cuda_zero(Device *device, void *buffer, size_t offset, size_t bytes, Fence **done);
MirroredStatus cuda_mark(Device *device, Fence **done);
MirroredStatus cuda_tick(Device *device, Fence **done);
MirroredStatus cuda_follow(Device *device, Fence *fence);
MirroredStatus cuda_order(Device *device, void *queue, Order order);
MirroredStatus cuda_wait(Device *device, Fence *fence);
MirroredStatus cuda_finish(Device *device);
void cuda_retain(Fence *fence);
void cuda_release(Fence *fence);
void cuda_free_fences(Cuda *cuda);

/* clock.c */
Reading cuda_read_times(Device *device, Fence *fence, Interval *when);

/* memory.c */
MirroredStatus cuda_allocate(Device *device, MemoryKind kind, size_t bytes, Memory *memory);
MirroredStatus cuda_borrow(Device *device, void *buffer, size_t bytes, Memory *memory);
void cuda_free(Device *device, const Memory *memory);

/* Inside cuda_enter. */
bool cuda_is_pinned(const char *first, size_t bytes);

/* copy.c */
MirroredStatus cuda_copy(Device *device, const Copy *copy, Fence **done);
void cuda_free_staging(Cuda *cuda);

/* blas.c */
MirroredStatus cuda_multiply(Device *device, const Product *product, Fence **done);
void cuda_free_cublas(Cuda *cuda);

/* program.c */
extern const Dialect cuda_dialect;
MirroredStatus cuda_describe_compiler(Device *device, Text *description);
MirroredStatus cuda_compile(Device *device, const Source *source, Text *binary, Program **program);
MirroredStatus cuda_load(Device *device, const char *binary, size_t bytes, Program **program);
MirroredStatus cuda_find_kernel(Program *program, const char *name, Kernel **kernel);
void cuda_unload(Program *program);
MirroredStatus cuda_launch(Device *device, Kernel *kernel, const Launch *launch, Fence **done);
MirroredStatus cuda_launch_grid(Device *device, Kernel *kernel, const GridLaunch *launch,
                                Fence **done);
MirroredStatus cuda_inspect(Device *device, Kernel *kernel, KernelFacts *facts);

#endif
