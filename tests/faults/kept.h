/* The objects of the telling that is under way, for the runner. */
#ifndef FAULTS_KEPT_H
#define FAULTS_KEPT_H

#include "story.h"

enum { MAX_KEPT = 64 };

/* The values of the object with that number, counted in the order of keeping. NULL if it has none,
 * is gone or is yet to come. */
MirroredArray *kept_values(size_t number);

void kept_destroy_all(void);

#endif
