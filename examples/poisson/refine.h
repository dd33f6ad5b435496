/* Uniform refinement, with a new node in the middle of every edge. */
#ifndef POISSON_REFINE_H
#define POISSON_REFINE_H

#include "topology.h"

/* Halves every edge, several times. Replaces the mesh's cells, which are then of either
 * orientation, its points and its interior. plex starts as the mesh's and ends as a coarser one's.
 */
bool refine_mesh(Mesh *mesh, int refinements, DM *plex);

#endif
