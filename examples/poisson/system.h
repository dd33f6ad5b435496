/* The finite-element system K u = load, as Mirrored sets, maps, Dats and loops. */
#ifndef POISSON_SYSTEM_H
#define POISSON_SYSTEM_H

#include "mesh.h"
#include "problem.h"

#include <mirrored/mirrored.h>

/* Every Dat is on the nodes. Nothing here depends on the number of ranks: the loops bring ghosts up
 * to date, and add what they gather there to the owners. */
typedef struct {
  MirroredSet *cells;
  MirroredSet *nodes;
  MirroredMap *cell_nodes;
  MirroredDat *coordinates;
  MirroredDat *interior;
  MirroredDat *source;
  MirroredDat *diagonal; /* of K */
  MirroredDat *load;
  MirroredDat *u; /* starts as the Dirichlet values, with zeros inside */
  MirroredParloop *laplacian;
} System;

/* Collective. The mesh has the owned rows of nodes, which must outlive the system. Destroy the
 * system even if this fails. */
MirroredStatus system_create(MirroredContext *context, const Mesh *mesh, MirroredSet *nodes,
                             Solution solution, System *system);
void system_destroy(System *system);

/* A named Dat of zeros, one float64 for each node. */
MirroredStatus system_create_vector(const System *system, const char *name, MirroredDat **vector);

/* Collective. q = K p, with no boundary condition. */
MirroredStatus system_multiply(System *system, MirroredDat *p, MirroredDat *q);

/* Stores u at each owned node. */
MirroredStatus system_read_solution(const System *system, double *values);

#endif
