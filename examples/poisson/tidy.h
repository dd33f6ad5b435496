/* Removes what a valid Gmsh file may hold beyond its mesh. */
#ifndef POISSON_TIDY_H
#define POISSON_TIDY_H

#include "mesh.h"

/* Drops repeats of a cell (format 2.2 lists a cell once for each of its physical groups) and nodes
 * that no cell uses. The rest keep their order. */
bool tidy_mesh(Mesh *mesh);

#endif
