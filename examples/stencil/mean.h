/* The mean of each 3 by 3 pixels of an image, by a kernel of our own for each kind of device. */
#ifndef STENCIL_MEAN_H
#define STENCIL_MEAN_H

#include <mirrored/mirrored.h>

/* in and out are {height, width}, and both float32 or both int8, whose means are rounded down.
 * Destroy *kernel even after a failure. */
MirroredStatus mean_create(MirroredArray *in, MirroredArray *out, MirroredKernel **kernel);

/* image is either of the two. */
MirroredStatus mean_run(MirroredKernel *kernel, const MirroredArray *image);

#endif
