/* The finite-element system K u = load, as Mirrored sets, maps, Dats and loops. */
#ifndef POISSON_SYSTEM_H
#define POISSON_SYSTEM_H

#include "mesh.h"
#include "problem.h"

#include <mirrored/mirrored.h>

/* Every Dat is on the nodes, in a numbering chosen for speed. */
typedef struct {
  MirroredSet *cells;
  MirroredSet *nodes;
  MirroredMap *cell_nodes;
  MirroredArray *numbering; /* the row here of each of the mesh's nodes */
  MirroredDat *coordinates;
  MirroredDat *interior;
  MirroredDat *source;
  MirroredDat *diagonal; /* of K */
  MirroredDat *load;
  MirroredDat *u; /* starts as the Dirichlet values, with zeros inside */
  MirroredParloop *laplacian;
} System;

/* Destroy the system even if this fails. */
MirroredStatus system_create(MirroredContext *context, const Mesh *mesh, Solution solution,
                             System *system);
void system_destroy(System *system);

/* A named Dat of zeros, one float64 for each node. */
MirroredStatus system_create_vector(const System *system, const char *name, MirroredDat **vector);

/* q = K p, with no boundary condition. */
MirroredStatus system_multiply(System *system, MirroredDat *p, MirroredDat *q);

/* Stores u in the order of the mesh's nodes. */
MirroredStatus system_read_solution(const System *system, double *values);

#endif
