/* A reduction over several devices: each accumulates into an array of its own, and those are
 * combined at the end, in the order of the devices. */
#ifndef STREAM_PARTIALS_H
#define STREAM_PARTIALS_H

#include "array/array.h"

/* An array in that context with the type and shape of `like`, filled with the identity of INC, MIN
 * or MAX. It copies nothing. */
MirroredStatus partial_create(MirroredContext *context, const MirroredArray *like,
                              MirroredAccess access, MirroredArray **partial);

/* Combines the partials, of which any may be NULL, with the values of result, on the host. It
 * changes nothing if it fails. */
MirroredStatus partials_combine(MirroredArray *const *partials, size_t count, MirroredAccess access,
                                MirroredArray *result);

#endif
