/* A context: one device, its queues, its memory pool and its counters. */
#ifndef MIRRORED_CONTEXT_H
#define MIRRORED_CONTEXT_H

#include <mirrored/status.h>

MIRRORED_BEGIN_DECLS

/* Every other object belongs to one, and keeps it alive. */
typedef struct MirroredContext MirroredContext;

/* resource is "auto", "host", "debug", "opencl[:N]" or "cuda[:N]", then options after commas:
 * "opencl:0,zero_copy=off,memory=64M,deterministic=on" (M is 2^20). NULL means $MIRRORED_DEVICE,
 * else "auto". The options are:
 *   memory=SIZE        most device memory to hold, pooled blocks included; beyond it, arrays are
 *                      evicted and direct work runs in blocks
 *   pinned=SIZE        most host memory to pin; arrays beyond it use ordinary memory
 *   pool=on|off        keep freed blocks for reuse
 *   zero_copy=auto|on|off|svm   one buffer for both sides, on an OpenCL device that allows it
 *   deterministic=on|off        the same bits in every run, whatever the number of threads
 *   strategy=auto|blocks|atomics|colours   the shape of generated kernels
 *   threads=N          threads that run kernels on the host
 *   halo_check=on|off  uneven writes to a distributed Dat are an error on every rank, not a hang
 *   mpi_device=on|off  hand device addresses straight to MPI, which must be CUDA-aware
 * [makes context | ARGUMENT MEMORY UNAVAILABLE DEVICE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_context_create(const char *resource,
                                                    MirroredContext **context);

/* A context on the application's own queue: for "opencl", an in-order cl_command_queue, which is
 * retained; for "cuda", a CUstream or CU_STREAM_LEGACY, which must outlive the context. It decides
 * the device. Kernels go on that queue, and copies are ordered with the work that was put there
 * while a device pointer was held.
 * [makes context, as above | ARGUMENT MEMORY UNAVAILABLE DEVICE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_context_create_on_queue(const char *resource, void *queue,
                                                             MirroredContext **context);

/* When the last reference and the last of its objects are gone, it waits for the device and closes
 * it. [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_context_retain(MirroredContext *context);
MIRRORED_API MirroredStatus mirrored_context_destroy(MirroredContext *context);

/* Waits for every queued kernel and copy.
 * [keeps nothing | ARGUMENT MEMORY DEVICE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_context_synchronize(MirroredContext *context);

/* On (the default): loops, algebra and MIRRORED_ACTIVE use the device. Off: they use the host.
 * [keeps nothing | ARGUMENT | no copy | logically collective] [query] */
MIRRORED_API MirroredStatus mirrored_context_set_offloading(MirroredContext *context, bool on);
MIRRORED_API bool mirrored_context_offloading(const MirroredContext *context);

/* Between these, on every thread, a call that would copy one of the application's arrays between
 * the sides gives FORBIDDEN and changes nothing. mirrored_array_prefetch and mirrored_array_drop
 * still copy, and so do the library's own tables, halo rows and scalar results. Regions nest. With
 * distributed sets, all ranks must be inside one or outside at each collective call.
 * [keeps nothing | ARGUMENT | no copy | logically collective] */
MIRRORED_API MirroredStatus mirrored_context_forbid_copies_begin(MirroredContext *context);
MIRRORED_API MirroredStatus mirrored_context_forbid_copies_end(MirroredContext *context);

/* Totals since the context was made, unless said otherwise. */
typedef enum {
  MIRRORED_BYTES_TO_DEVICE,    /* every host-to-device copy: arrays, maps, plans, halo buffers */
  MIRRORED_BYTES_TO_HOST,      /* every device-to-host copy, reduction results included */
  MIRRORED_DEVICE_ALLOCATIONS, /* allocations that reached the driver, not those the pool served */
  MIRRORED_DEVICE_BYTES_PEAK,  /* most device memory held at once, pooled blocks included */
  MIRRORED_KERNEL_BUILDS,      /* compilations that neither cache could answer */
  MIRRORED_HALO_EXCHANGES,     /* one for each Dat and direction */
  MIRRORED_COPIES,             /* copies between the sides, in either direction */
  MIRRORED_KERNEL_LAUNCHES,
  MIRRORED_PLAN_BUILDS,         /* loop plans that no earlier loop could share */
  MIRRORED_DEVICE_BYTES_USED,   /* device memory that objects hold now */
  MIRRORED_DEVICE_BYTES_POOLED, /* device memory that waits in the pool now */
  MIRRORED_HOST_ALLOCATIONS,    /* these four are the same for the host side of mirrored arrays */
  MIRRORED_HOST_BYTES_PEAK,
  MIRRORED_HOST_BYTES_USED,
  MIRRORED_HOST_BYTES_POOLED,
  MIRRORED_EVICTIONS, /* arrays that gave up their device memory to make room */
} MirroredCounter;

/* Its value now; 0 for a value that is not a counter. [query] */
MIRRORED_API uint64_t mirrored_context_counter(const MirroredContext *context,
                                               MirroredCounter counter);

/* The device that was opened, as a resource string with no options, such as "opencl:0". [getter] */
MIRRORED_API const char *mirrored_context_resource(const MirroredContext *context);

/* What the device calls itself. [getter] */
MIRRORED_API const char *mirrored_context_device_name(const MirroredContext *context);

/* Facts about the device. Yes is 1, and no is 0. */
typedef enum {
  MIRRORED_PROPERTY_ONE_BUFFER, /* 1 if host and device share the memory of a new array */
  MIRRORED_PROPERTY_IS_CPU,
  MIRRORED_PROPERTY_HAS_FLOAT64,
  MIRRORED_PROPERTY_COMPUTE_UNITS,
  MIRRORED_PROPERTY_MEMORY_BYTES,
  MIRRORED_PROPERTY_BUDGET_BYTES, /* memory=, or its default; UINT64_MAX for no limit */
} MirroredProperty;

/* Its value; 0 for a value that is not a property. [query] */
MIRRORED_API uint64_t mirrored_context_property(const MirroredContext *context,
                                                MirroredProperty property);

/* The handles of the device's driver. */
typedef enum {
  MIRRORED_NATIVE_CONTEXT, /* cl_context or CUcontext */
  MIRRORED_NATIVE_DEVICE,  /* cl_device_id, or a CUdevice cast to a pointer */
  MIRRORED_NATIVE_QUEUE,   /* cl_command_queue or CUstream: where device pointers may be used */
} MirroredNative;

/* The driver's own handle. UNAVAILABLE where there is no driver.
 * [lends handle | ARGUMENT UNAVAILABLE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_context_native(const MirroredContext *context,
                                                    MirroredNative which, void **handle);

/* The name of each backend in turn, usable or not; NULL after the last. [constant] */
MIRRORED_API const char *mirrored_backend_name(size_t index);

/* How many devices "name:N" can open. With none, gives UNAVAILABLE and the reason.
 * [keeps nothing | ARGUMENT MEMORY UNAVAILABLE DEVICE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_backend_device_count(const char *name, size_t *count);

MIRRORED_END_DECLS

#endif
