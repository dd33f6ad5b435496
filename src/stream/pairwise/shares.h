/* How one device's memory is divided between an outer pass and the inner ones that run for each of
 * its blocks. Nothing here knows of a device. */
#ifndef STREAM_PAIRWISE_SHARES_H
#define STREAM_PAIRWISE_SHARES_H

#include <stdbool.h>
#include <stddef.h>

/* All but the rows and the passes are bytes. */
typedef struct {
  size_t outer_rows, outer, most_outer_row; /* of all that the outer pass feeds */
  size_t scratch_row;                       /* for each row of an outer block */
  size_t points, weights, sums;             /* what the inner passes go over; sums are written */
  size_t most_inner_row;
  size_t inner_passes;
} Load;

typedef struct {
  bool keeps_points, keeps_rest; /* the inner points; their weights and sums too */
  size_t stream_bytes;           /* for blocks of the inner data that is not kept */
} Shares;

/* The one that copies least. Where room is too small for any, the outer pass will say so. */
Shares share_room(const Load *load, size_t room);

#endif
