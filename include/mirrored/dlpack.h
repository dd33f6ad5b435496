/* Arrays to and from DLPack tensors, with no copy. DLPack's own header may come before this one,
 * after it, or not at all.
 *
 * A `stream` is where the other library uses a device tensor: a CUstream (CU_STREAM_LEGACY and
 * CU_STREAM_PER_THREAD too), or an in-order cl_command_queue of the same cl_context. NULL stands
 * for the context's own queue, and is all that memory on the host takes. */
#ifndef MIRRORED_DLPACK_H
#define MIRRORED_DLPACK_H

#include <mirrored/array.h>

MIRRORED_BEGIN_DECLS

/* DLPack's tensors: of version 1, and of the versions before it. */
struct DLManagedTensorVersioned;
struct DLManagedTensor;

/* The DLDeviceType and the device_id of that side's tensors. It is kDLCPU for the host side, and
 * for the device of "host" and "debug". [keeps nothing | ARGUMENT | no copy | local] */
MIRRORED_API MirroredStatus mirrored_context_dlpack_device(const MirroredContext *context,
                                                           MirroredSide side, int32_t *type,
                                                           int32_t *id);

/* Acquires a pointer, and holds it until the tensor's deleter is called: once, from any thread, and
 * even after the array and the context are destroyed. MIRRORED_READ sets the read-only flag. stream
 * waits for the work queued so far, and later work waits for what is on stream when the deleter
 * runs. An OpenCL queue must last until then; a CUDA stream need not.
 * [as above, shares array | access errors | acquired | local write] */
MIRRORED_API MirroredStatus mirrored_array_to_dlpack(MirroredArray *array, MirroredSide side,
                                                     MirroredAccess access, void *stream,
                                                     struct DLManagedTensorVersioned **tensor);

/* The same for DLPack before 1.0, which has no read-only flag: MIRRORED_READ is ARGUMENT.
 * [as above, shares array | access errors | acquired | local write] */
MIRRORED_API MirroredStatus mirrored_array_to_dlpack_legacy(MirroredArray *array, MirroredSide side,
                                                            MirroredAccess access, void *stream,
                                                            struct DLManagedTensor **tensor);

/* Flags of an import, to combine with |. */
typedef enum {
  /* Nothing else touches the memory until the deleter runs, so the other side may keep a copy. */
  MIRRORED_DLPACK_EXCLUSIVE = 1,
  /* A tensor that is misaligned, or not row-major with no gaps, is copied and not refused. */
  MIRRORED_DLPACK_MAY_COPY = 2,
  /* Any tensor is copied. */
  MIRRORED_DLPACK_COPY = 4,
} MirroredDLPackFlag;

/* The tensor's memory becomes the host or the device side of an array, which is read-only if the
 * tensor is. The deleter is called once, with that memory up to date, when no view, pointer, Dat or
 * loop uses it any more. A copy is writable and on the tensor's side, and the deleter is called
 * before this returns. If this fails, the tensor is still the caller's.
 *
 * Unless it is exclusive, the memory stays shared with the producer. Every use of the array starts
 * from it and ends with it up to date, so one on the other side copies each time. Where copies are
 * forbidden, the copy from that memory is refused, and only the copy back to it goes ahead. Each
 * use is also ordered with stream, which must then outlast the array.
 * [makes array, takes tensor, keeps context | launch errors | no copy | local] */
MIRRORED_API MirroredStatus mirrored_array_from_dlpack(MirroredContext *context,
                                                       struct DLManagedTensorVersioned *tensor,
                                                       unsigned flags, void *stream,
                                                       MirroredArray **array);
MIRRORED_API MirroredStatus mirrored_array_from_dlpack_legacy(MirroredContext *context,
                                                              struct DLManagedTensor *tensor,
                                                              unsigned flags, void *stream,
                                                              MirroredArray **array);

/* For a library that takes a device address and never says when it has finished. From now on, the
 * device side of the array's storage stays where it is, may be used on stream with no pointer held,
 * and is shared as an imported tensor's memory is. This cannot be undone. A storage that is already
 * shared keeps its stream. One that borrows memory, has a tensor's on the host, or has held a map's
 * or a matrix's indices, is refused.
 * [keeps nothing | access errors | storage to device | local] */
MIRRORED_API MirroredStatus mirrored_array_share_device(MirroredArray *array, void *stream);

/* Whether its memory is a read-only tensor's, so that every write is ARGUMENT.
 * [query] */
MIRRORED_API bool mirrored_array_is_read_only(const MirroredArray *array);

MIRRORED_END_DECLS

#endif
