/* DMPlex deals the cells of the first rank's mesh to all the ranks. */
#ifndef POISSON_PARTITION_H
#define POISSON_PARTITION_H

#include "mesh.h"

#include <petscdmplex.h>
#include <petscsf.h>

#define BOUNDARY_LABEL "boundary"

/* Collective. On the other ranks, whole is empty but for its dimension. The DM has cells and
 * vertices only, the unit coordinates, and a label on the boundary's vertices. Each of its points
 * is a leaf of migration, whose root is that point of the whole mesh; on one rank there is none. */
PetscErrorCode partition_create(const Mesh *whole, DM *dm, PetscSF *migration);

/* Collective. An SF from the whole mesh's nodes to the first `count` of the vertices whose offsets
 * in the coordinate section are given. */
PetscErrorCode partition_link_origins(const Mesh *whole, DM dm, PetscSF migration, IS offsets,
                                      PetscInt count, PetscSF *origins);

#endif
