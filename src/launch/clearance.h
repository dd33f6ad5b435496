/* Whether a pass may run where copies are forbidden (array/ban.h), decided before any block has. */
#ifndef LAUNCH_CLEARANCE_H
#define LAUNCH_CLEARANCE_H

#include "launch/placement.h"

/* FORBIDDEN if getting a feed that an inner pass will place to the lane, or back, is a copy that
 * the context of either forbids. That pass keeps all of it there if it `stays`. */
MirroredStatus clearance_of_inner_feed(const Feed *feed, const Lane *lane, bool stays);

MirroredStatus clearance_of_lane(const Course *course, const Lane *lane,
                                 const Placement *placement);

/* FORBIDDEN if the work's scratch needs an eviction that is. `settled` has ended, and its operands
 * are the feeds that stay, which have their memory. */
MirroredStatus clearance_of_scratch(const Lane *lane, const Placement *placement,
                                    const Job *settled);

#endif
