/* One launch of a pairwise kernel, as the host sees it. kernels/call.h has the same members. */
#ifndef STREAM_PAIRWISE_CALL_H
#define STREAM_PAIRWISE_CALL_H

#include "launch/source.h"
#include "stream/pairwise/tiles.h"

/* All zeros for an operand that the launch does not use. */
typedef struct {
  Span span;
  MirroredAccess access;
  const char *name;
} Use;

/* The launch has `count` of the points, from `first` on. Dense ones have no index_bytes. */
typedef struct {
  Use values, starts, indices;
  size_t first, count, row_step, column_step, start_bytes, index_bytes;
} Cloud;

typedef struct {
  Use values;
  size_t first, row_step, column_step;
} Grid;

typedef struct {
  Cloud own, other; /* out has a row for each own point, and v for each other one */
  Grid v, addend, out;
  Use carry;
  Use partials; /* [split][column][own row][high, low] */
  Use panel, own_norms, other_norms, centre;
  Use numbers; /* a scale for each axis, or a user's parameters */

  size_t dimensions, columns, number_count;
  size_t degree, top_bit;
  size_t splits, split_length, tasks;
  bool is_special; /* a built-in formula scales its differences; a user's swaps its arguments */
  bool has_panel;
  bool erases;                  /* packing writes zeros where it would write the points */
  bool has_partials, continues; /* whether sums go there, and are added to what is there */
  bool has_addend, has_carry, adds_to_out, has_centre;

  double factor; /* the scale of an axis that has none in numbers */
  /* A formula of distance falls as 2^(-rate a), where a is the measure or its root, and is zero
   * beyond reach. near is for mirrored_from_dot. A polynomial's base is rate a + offset. */
  double rate, reach, near, offset;
} Call;

Frame call_frame(const Executor *executor);

/* In a kernel: declares the MirroredCall `call`. */
void call_declare(Text *text);

/* A whole job. There is one group for each task, as far as the device allows. */
MirroredStatus call_launch(const Call *call, MirroredContext *context, MirroredSide side,
                           MirroredType type, Kernel *kernel, size_t tasks, size_t group_size);

#endif
