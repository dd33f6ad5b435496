/* The peers' way to read a vector: get its array, then restore it. */
#ifndef ACCESS_PEERS_H
#define ACCESS_PEERS_H

#include <mirrored/array.h>

#include "harness/race.h"

/* A run reads the first element of a vector of ones PAIRS times, and returns the time of one. */
enum { LENGTH = 1024, PAIRS = 20000 };

/* Each gives a missing side if the build lacks the peer. */
Side petsc_open(void);
void petsc_close(const Side *side);

/* Call it before any thread starts. */
Side ceed_open(void);
void ceed_close(const Side *side);

/* Only what it takes to know when the work so far on that array's queue is over. array may be NULL.
 */
Side marker_side(const MirroredArray *array);

#endif
