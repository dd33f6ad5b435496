/* One rank's part of the mesh, in the rows of a distributed set. */
#ifndef POISSON_PART_H
#define POISSON_PART_H

#include "mesh.h"

#include <mirrored/petsc.h>

/* What this rank sends to update the ghosts of one float64 for each node and to sum them back. */
typedef struct {
  uint64_t messages;
  uint64_t bytes;
} Traffic;

typedef struct {
  Mesh mesh; /* the nodes that this rank owns, with no points; its cells also name the ghosts */
  MirroredSet *nodes;
  size_t whole_node_count;
  PetscSF origins; /* from the whole mesh's nodes, on the first rank, to the owned ones */
  Traffic traffic;
} Part;

/* Collective. Only the first rank's whole mesh counts. Destroy the part even if this fails. */
bool part_create(MirroredContext *context, const Mesh *whole, Part *part);
void part_destroy(Part *part);

/* Collective. From a value for each owned node to one for each of the whole mesh's. */
bool part_gather(const Part *part, const double *owned, double *whole);

#endif
