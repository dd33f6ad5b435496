/* Control of a context's memory pool. Its statistics are among the counters. */
#ifndef MIRRORED_MEMORY_H
#define MIRRORED_MEMORY_H

#include <mirrored/context.h>
#include <mirrored/types.h>

MIRRORED_BEGIN_DECLS

/* Gives every pooled block back to its allocator, once the work queued on it has finished.
 * [keeps nothing | ARGUMENT | no copy | local] */
MIRRORED_API MirroredStatus mirrored_context_trim(MirroredContext *context);

/* Returns an address on that side, aligned to 16 bytes, or, on an OpenCL device, a cl_mem of the
 * context; NULL when there is no room. */
typedef void *(*MirroredAllocate)(size_t bytes, void *user);

/* Takes back memory that no queued work uses any more. */
typedef void (*MirroredDeallocate)(void *memory, size_t bytes, void *user);

/* Makes the pool draw one side's memory from the application. BUSY while the context has arrays.
 * The functions may be called from any thread that uses the context, until it and all its objects
 * are gone, and must not call this library. Two NULLs bring back the library's own. Where the sides
 * share one buffer, it comes from the host's allocator if there is one; a device allocator on
 * OpenCL gives each side a buffer of its own.
 * [calls allocate deallocate | ARGUMENT BUSY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_context_set_allocator(MirroredContext *context,
                                                           MirroredSide side,
                                                           MirroredAllocate allocate,
                                                           MirroredDeallocate deallocate,
                                                           void *user);

MIRRORED_END_DECLS

#endif
