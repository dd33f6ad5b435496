/* The bytes of a function's local variables, read from its source, for a driver that will not say.
 */
#ifndef LAUNCH_ESTIMATE_H
#define LAUNCH_ESTIMATE_H

#include "base/error.h"

typedef struct {
  size_t bytes;
  char unsized[64]; /* the first array with an extent that is not plain arithmetic, or "" */
} Estimate;

/* source is C or OpenCL C, and flags are as in Source. Every declaration counts, and a function
 * once for each place that calls it, as if the compiler let nothing share its place. Static
 * tables do not count, and an extent that is not known counts as 1. */
MirroredStatus estimate_locals(const char *source, const char *flags, const char *function,
                               Estimate *estimate);

#endif
