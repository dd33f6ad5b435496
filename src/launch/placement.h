/* How one lane of a pass gets each feed, and how many rows then fit in a block. It decides from
 * exact byte counts, and takes no memory. */
#ifndef LAUNCH_PLACEMENT_H
#define LAUNCH_PLACEMENT_H

#include "launch/course.h"

typedef enum {
  PLACE_NONE,   /* there is nothing to get */
  PLACE_SOURCE, /* in its own storage */
  PLACE_WHOLE,  /* through one window on all of it */
  PLACE_BLOCKS, /* through a window for each block */
} Place;

typedef struct {
  Place places[PASS_MAX_FEEDS];
  size_t most_rows;
  size_t block_bytes; /* the most that the windows of one block may take */
  size_t bytes;       /* all that it takes of the room */
} Placement;

/* Whether work there uses the host's memory where it is. */
bool lane_shares_memory(const MirroredContext *context);

/* MEMORY if not even one row at a time fits in room. */
MirroredStatus placement_choose(const Course *course, const Lane *lane, size_t room,
                                Placement *placement);

/* Rows of that width for which blocks have room whichever of the feeds stay on the device. */
size_t placement_steady_rows(size_t room, size_t row_bytes);

/* The first rows of `rows` that make one block. */
Range placement_fit(const Course *course, const Placement *placement, Range rows);

#endif
