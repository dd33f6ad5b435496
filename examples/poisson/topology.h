/* What DMPlex works out for a mesh: its edges, its facets and its boundary. */
#ifndef POISSON_TOPOLOGY_H
#define POISSON_TOPOLOGY_H

#include "mesh.h"

#include <petscdmplex.h>

/* A DMPlex of the mesh, with edges and faces. Its vertices are the nodes, in order. */
bool topology_create(const Mesh *mesh, DM *plex);

/* The reverse: sets the mesh's dimension, cells and points from a DMPlex of simplices
 * in three-dimensional space. */
bool topology_extract(DM plex, Mesh *mesh);

bool topology_is_closed(DM plex, bool *closed);

/* Fails if two cells lie on the same side of a facet. All cells must have one orientation. */
bool topology_check_overlaps(const Mesh *mesh, DM plex);

/* Sets mesh->interior. The boundary is every facet that has a cell on one side only. The
 * mesh's nodes are the vertices of plex and then, if it has more, the midpoints of its edges. */
bool topology_mark_interior(Mesh *mesh, DM plex);

#endif
