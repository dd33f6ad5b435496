/* INC, MIN and MAX on the host, for values of any type, as the generated kernels do them. */
#ifndef MESH_VALUES_H
#define MESH_VALUES_H

#include "base/types.h"

void values_combine(MirroredType type, MirroredAccess access, void *into, const void *from,
                    size_t count);

/* Fills with the value that changes nothing. */
void values_set_identity(MirroredType type, MirroredAccess access, void *values, size_t count);

#endif
