/* The same action in libCEED, whose CPU backends have one thread. Each core gets a Ceed and a slab
 * of the cells, as a rank would. Adding the slabs' shared nodes together is not timed. */
#ifndef HIGH_ORDER_CEED_ACTION_H
#define HIGH_ORDER_CEED_ACTION_H

#include "harness/race.h"
#include "space.h"

enum { CEED_SIDES = 6 };

/* One side for each backend. One that this libCEED lacks, or that cannot run here, is missing. Call
 * it before starting any thread. */
void ceed_actions_open(const Space *space, Side sides[CEED_SIDES]);

/* Checks their results first. */
void ceed_actions_close(const Space *space, const double *expected, const Side sides[CEED_SIDES]);

#endif
