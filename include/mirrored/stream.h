/* MirroredStream: your own work on arrays of any size, in blocks of rows that fit each device's
 * budget, on one device or several. One thread at a time may use a stream. */
#ifndef MIRRORED_STREAM_H
#define MIRRORED_STREAM_H

#include <mirrored/array.h>

MIRRORED_BEGIN_DECLS

/* Operands, and the devices that work on them. While it runs, setting or running it is BUSY. */
typedef struct MirroredStream MirroredStream;

/* One device's turn. The library makes it, and may add members at its end. */
typedef struct {
  MirroredContext *context; /* of the device, and of the arrays */
  size_t device;            /* its place among the stream's devices */
  size_t first, rows;       /* rows is never 0 */
  /* For each operand, those rows of it, or all of a shared one. They belong to the library, and are
   * not to be used once the function has returned. */
  MirroredArray *const *arrays;
} MirroredBlock;

/* Does one block's work, through any calls of this library on block->context, and need not wait for
 * it. With several devices, each calls it from a thread of its own. Any status but OK stops the
 * run, which returns it. */
typedef MirroredStatus (*MirroredBlockFunction)(const MirroredBlock *block, void *user);

/* Told, on the thread that began the run, how much of the total has finished. Returning false stops
 * the run with CANCELLED. */
typedef bool (*MirroredProgress)(uint64_t done, uint64_t total, void *user);

/* The operands belong to context, which is also the only device at first. name is for messages.
 * [makes stream, keeps context | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_stream_create(MirroredContext *context, const char *name,
                                                   MirroredStream **stream);

/* One or more different contexts, of any backends; the stream's own need not be among them. Each
 * works on its active side, and takes another block when it has room for one.
 * [keeps devices | ARGUMENT BUSY MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_stream_set_devices(MirroredStream *stream, size_t count,
                                                        MirroredContext *const *devices);

/* These two add the next operand, or replace an earlier one. An operand that is written overlaps
 * no other. */

/* An array that is divided by its first extent, which all such operands share. access is READ,
 * READ_WRITE, or WRITE if the function writes every element.
 * [shares array | ARGUMENT BUSY MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_stream_set_rows(MirroredStream *stream, size_t operand,
                                                     MirroredArray *array, MirroredAccess access);

/* An array that every block gets whole. With READ it goes to each device once, and stays there
 * until it is written or evicted. With INC, MIN or MAX each device accumulates into an array of its
 * own, which starts as the identity, and the run ends by combining those with the array.
 * [shares array | ARGUMENT BUSY MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_stream_set_shared(MirroredStream *stream, size_t operand,
                                                       MirroredArray *array, MirroredAccess access);

/* Leaves room on each device for the function's own arrays: bytes, and row_bytes more for each row
 * of a block.
 * [keeps nothing | ARGUMENT BUSY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_stream_set_scratch(MirroredStream *stream, size_t bytes,
                                                        size_t row_bytes);

/* No block has more rows than this. 0, the default, leaves it to the library.
 * [keeps nothing | ARGUMENT BUSY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_stream_set_block_rows(MirroredStream *stream, size_t rows);

/* Counts rows. NULL removes it. [calls progress | ARGUMENT BUSY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_stream_set_progress(MirroredStream *stream,
                                                         MirroredProgress progress, void *user);

/* Calls the function once for each block, so that every row is in one, and returns any failure of
 * the function's. If it fails once a block has begun, or is cancelled, the rows that it writes are
 * unspecified, and the message says so. Partial results are combined on the host.
 * [keeps nothing | launch errors, CANCELLED, as above |
 * inputs, blocks, other devices, as above | local write] */
MIRRORED_API MirroredStatus mirrored_stream_run(MirroredStream *stream,
                                                MirroredBlockFunction function, void *user);

/* The last destroy lets go of its operands and its devices. [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_stream_retain(MirroredStream *stream);
MIRRORED_API MirroredStatus mirrored_stream_destroy(MirroredStream *stream);

MIRRORED_END_DECLS

#endif
