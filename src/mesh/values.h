/* INC, MIN and MAX on the host, for values of any type, as the generated kernels do them. */
#ifndef MESH_VALUES_H
#define MESH_VALUES_H

#include "base/types.h"

void values_combine(MirroredType type, MirroredAccess access, void *into, const void *from,
                    size_t count);

/* The same for MIN or MAX of values that each have a place, of a 32- or 64-bit integer type. Among
 * equal values the least place wins. */
void values_combine_located(MirroredType type, MirroredAccess access, void *into, const void *from,
                            MirroredType place_type, void *into_places, const void *from_places,
                            size_t count);

/* Fills with the value that changes nothing. */
void values_set_identity(MirroredType type, MirroredAccess access, void *values, size_t count);

#endif
