/* Maps from a loop's cells to a sparsity's entries: for each cell, the place of each value of its
 * element matrix, or -1 to drop it. The values follow the stencil's maps. Loops share such a map,
 * and so their plans, for as long as one of them has it. */
#ifndef SPARSE_POSITIONS_H
#define SPARSE_POSITIONS_H

#include "sparse/masks.h"
#include "sparse/sparsity.h"

/* A reference to the map for a fixed sparsity. It copies the stencil, and may take the masks' lists
 * over, leaving zeros. */
MirroredStatus positions_get(MirroredSparsity *sparsity, const Stencil *stencil, Masks *masks,
                             MirroredMap **map);

/* Collective, as masks_find is. A reference to a map like that one, but with those masks. */
MirroredStatus positions_mask(const MirroredMap *map, MirroredArray *const lists[AXES],
                              MirroredMap **masked);

#endif
