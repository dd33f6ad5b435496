/* One rank's part of the mesh, as the sets, map and coordinates of a DMPlex. */
#ifndef POISSON_PART_H
#define POISSON_PART_H

#include "mesh.h"
#include "outcome.h"

#include <mirrored/petsc.h>

typedef struct {
  DM dm;
  MirroredPlex *plex;
  MirroredSet *cells, *nodes; /* these four belong to the plex */
  MirroredMap *cell_nodes;
  MirroredDat *coordinates;
  PetscInt first_row; /* the owned nodes are the global rows from this one on */
  IS boundary;        /* those of them that have no equation */
  Mesh mesh;          /* the owned nodes, with no points or cells */
  size_t whole_node_count;
  PetscSF origins; /* from the whole mesh's nodes, on the first rank, to the owned ones */
  Traffic traffic; /* of a loop over the cells */
} Part;

/* Collective. Only the first rank's whole mesh counts. Destroy the part even if this fails. */
bool part_create(MirroredContext *context, const Mesh *whole, Part *part);
void part_destroy(Part *part);

/* Collective. From a value for each owned node to one for each of the whole mesh's. */
bool part_gather(const Part *part, const double *owned, double *whole);

#endif
