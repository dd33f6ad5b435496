/* A block of a feed in column order is not one range, so no window can show it. It goes through a
 * storage of its own instead, whose columns are gathered and scattered on the host. */
#ifndef LAUNCH_STAGING_H
#define LAUNCH_STAGING_H

#include "launch/course.h"

MirroredStatus staging_open(const Feed *feed, size_t all_rows, Range rows, MirroredContext *context,
                            Storage **stage);

/* Returns to the feed whatever was written since the stage had that version, and releases it. */
MirroredStatus staging_close(const Feed *feed, size_t all_rows, Range rows, Storage *stage,
                             uint64_t version);

#endif
