/* The least work that needs a compiled kernel, for tests of compilers and caches. */
#ifndef SUPPORT_CONSTANT_H
#define SUPPORT_CONSTANT_H

#include <mirrored/mirrored.h>

/* Runs a kernel that has value in its source, on the active side. Returns the status of the run,
 * and fails the test if that is OK and the kernel did not write value. */
MirroredStatus compute_constant(MirroredContext *context, int value);

/* Points MIRRORED_CACHE_DIR at a folder that does not exist yet, and returns it. */
const char *use_empty_cache(void);

#endif
