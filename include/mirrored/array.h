/* MirroredArray: one array with a host side and a device side. */
#ifndef MIRRORED_ARRAY_H
#define MIRRORED_ARRAY_H

#include <mirrored/context.h>
#include <mirrored/memory.h>
#include <mirrored/types.h>

MIRRORED_BEGIN_DECLS

/* A type and a shape over a range of a storage, which knows which side has which bytes. */
typedef struct MirroredArray MirroredArray;

/* Where all of an array or view can be read without a copy. */
typedef enum {
  MIRRORED_SPLIT = 0, /* neither side has all of it */
  MIRRORED_ON_HOST = 1,
  MIRRORED_ON_DEVICE = 2,
  MIRRORED_ON_BOTH = 3,
} MirroredAvailability;

/* Access to an array on one side. May be moved: the library never keeps its address. While held, it
 * keeps the array's storage alive. */
typedef struct {
  const void *read; /* the first element; NULL on an OpenCL device */
  void *write;      /* the same address, but NULL for MIRRORED_READ */
  void *buffer;     /* the cl_mem on an OpenCL device, else a base address; may hold other arrays */
  size_t offset;    /* bytes from buffer to the first element */
  size_t count;     /* elements */
  int32_t side;     /* MIRRORED_HOST or MIRRORED_DEVICE: what MIRRORED_ACTIVE meant */
  int32_t access;
  uint64_t internal[4];
} MirroredPointer;

/* ---- Making and destroying ---- */

/* Row-major. Reads as zeros; allocates on a side only when that side is first used. With ndim 0 it
 * has one element, and shape may be NULL.
 * [makes array, keeps context | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_array_create(MirroredContext *context, MirroredType type,
                                                  int ndim, const size_t *shape,
                                                  MirroredArray **array);

/* Starts on the host, as a copy of data.
 * [makes array, keeps context | ARGUMENT MEMORY DEVICE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_array_create_from(MirroredContext *context, MirroredType type,
                                                       int ndim, const size_t *shape,
                                                       const void *data, MirroredArray **array);

/* Borrows data as the host side; touch it only through acquired pointers. Destroying this handle
 * waits, brings data up to date and ends the borrow: views, Dats, loops and Vecs that remain carry
 * on with a copy. While a host pointer into data is held, that destroy returns BUSY and does
 * nothing.
 * [makes array, keeps context, borrows data | ARGUMENT MEMORY DEVICE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_array_wrap_host(MirroredContext *context, MirroredType type,
                                                     int ndim, const size_t *shape, void *data,
                                                     MirroredArray **array);

/* Takes data over as the host side. deallocate(data, bytes, user) is called once, when nothing uses
 * the memory any more. If this call fails, data stays the caller's.
 * [makes array, keeps context, takes data, calls deallocate | ARGUMENT MEMORY DEVICE |
 * no copy | local] */
MIRRORED_API MirroredStatus mirrored_array_take_host(MirroredContext *context, MirroredType type,
                                                     int ndim, const size_t *shape, void *data,
                                                     MirroredDeallocate deallocate, void *user,
                                                     MirroredArray **array);

/* Borrows buffer (a cl_mem of the context on OpenCL, else an address), from offset bytes on, as the
 * device side, and data, unless it is NULL, as the host side. valid says which of them hold the
 * values, once the work already on the context's queue has run. Destroying this handle ends both
 * borrows as it does for mirrored_array_wrap_host, and leaves both up to date.
 * [makes array, keeps context, borrows buffer data | ARGUMENT MEMORY DEVICE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_array_wrap_device(MirroredContext *context, MirroredType type,
                                                       int ndim, const size_t *shape, void *buffer,
                                                       size_t offset, void *data,
                                                       MirroredAvailability valid,
                                                       MirroredArray **array);

/* Rows [first, first + rows) of base, sharing its memory and its availability.
 * [makes view, shares base | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_array_view(MirroredArray *base, size_t first, size_t rows,
                                                MirroredArray **view);

/* A view of all of base, with another shape that has as many elements.
 * [makes view, shares base | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_array_reshape(MirroredArray *base, int ndim,
                                                   const size_t *shape, MirroredArray **view);

/* Each retain needs one more destroy. A borrow ends with the last of them. [retain] */
MIRRORED_API MirroredStatus mirrored_array_retain(MirroredArray *array);

/* The last destroy of a handle that borrows copies what is stale in the borrowed memory, and to the
 * host what its other users need; likewise for the last user of a DLPack tensor's memory. If that
 * fails, the reference stays yours. Otherwise it fails only for an array that belongs to an object.
 * [releases | access errors | as above | local] */
MIRRORED_API MirroredStatus mirrored_array_destroy(MirroredArray *array);

/* ---- Names and queries ---- */

/* The name appears in messages, also for views that have none of their own. Name an object before
 * other threads use it. The result is "" if it has none, and lasts until it is named again.
 * [text setter] [getter] */
MIRRORED_API MirroredStatus mirrored_array_set_name(MirroredArray *array, const char *name);
MIRRORED_API const char *mirrored_array_name(const MirroredArray *array);

/* The context that it was made in. [getter] */
MIRRORED_API MirroredContext *mirrored_array_context(const MirroredArray *array);

/* Its elements' type, and how many dimensions it has. [query] */
MIRRORED_API MirroredType mirrored_array_type(const MirroredArray *array);
MIRRORED_API int mirrored_array_ndim(const MirroredArray *array);

/* ndim extents. [getter] */
MIRRORED_API const size_t *mirrored_array_shape(const MirroredArray *array);

/* Elements: the product of the extents. [query] */
MIRRORED_API size_t mirrored_array_count(const MirroredArray *array);

/* The sides that have all of it now. [query] */
MIRRORED_API MirroredAvailability mirrored_array_availability(const MirroredArray *array);

/* How many of the array's bytes an acquire with that side and access would copy now. Other arrays
 * that it would evict are not counted.
 * [keeps nothing | ARGUMENT | no copy | local] */
MIRRORED_API MirroredStatus mirrored_array_bytes_to_copy(const MirroredArray *array,
                                                         MirroredSide side, MirroredAccess access,
                                                         size_t *bytes);

/* Grows with every write by any route, to this array or to one that shares its storage. [query] */
MIRRORED_API uint64_t mirrored_array_version(const MirroredArray *array);

/* ---- Access ---- */

/* READ and READ_WRITE copy what is stale on that side; WRITE copies nothing, and the caller must
 * write every element. Read pointers may overlap each other; any other overlap gives BUSY. A host
 * pointer is usable on return, a device pointer on the context's queue. The addresses and buffer of
 * an empty array may be NULL. Give it back with mirrored_pointer_release.
 * [shares array | access errors | acquired | local write] */
MIRRORED_API MirroredStatus mirrored_array_acquire(MirroredArray *array, MirroredSide side,
                                                   MirroredAccess access, MirroredPointer *pointer);

/* Ends the access, lets go of the storage and clears *pointer. Releasing it again, or a copy of it,
 * gives ARGUMENT.
 * [as above | ARGUMENT | no copy | local write] */
MIRRORED_API MirroredStatus mirrored_pointer_release(MirroredPointer *pointer);

/* Copy all of the array to or from plain memory, through its host side. bytes is the size of data,
 * and must be the size of the array.
 * [keeps nothing | access errors | array to host | local]
 * [keeps nothing | ARGUMENT BUSY MEMORY DEVICE | no copy | local write] */
MIRRORED_API MirroredStatus mirrored_array_read(MirroredArray *array, size_t bytes, void *data);
MIRRORED_API MirroredStatus mirrored_array_write(MirroredArray *array, size_t bytes,
                                                 const void *data);

/* Starts copying what is stale on side, and does not wait.
 * [keeps nothing | access errors | array to side | local] */
MIRRORED_API MirroredStatus mirrored_array_prefetch(MirroredArray *array, MirroredSide side);

/* Gives up side's copy, after moving to the other side whatever only side has. The memory returns
 * to the pool if the array is all of its storage and neither borrows nor pins it. BUSY while a
 * pointer to that copy is held. Does nothing where the sides share one buffer.
 * [keeps nothing | access errors | as above | local] */
MIRRORED_API MirroredStatus mirrored_array_drop(MirroredArray *array, MirroredSide side);

/* Takes device memory for all of the array's storage now, and keeps it from being evicted until
 * each pin has been undone or the storage is gone.
 * [keeps nothing | ARGUMENT MEMORY DEVICE FORBIDDEN | evictions | local] [setter] */
MIRRORED_API MirroredStatus mirrored_array_pin(MirroredArray *array);
MIRRORED_API MirroredStatus mirrored_array_unpin(MirroredArray *array);

MIRRORED_END_DECLS

#endif
