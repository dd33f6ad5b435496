/* The finite-element system K u = load, as Mirrored sets, maps, Dats and loops. */
#ifndef POISSON_SYSTEM_H
#define POISSON_SYSTEM_H

#include "part.h"
#include "problem.h"

enum { ARGUMENT_COORDINATES, ARGUMENT_P, ARGUMENT_Q }; /* of the laplacian kernel */

/* Every Dat is on the nodes. Nothing here depends on the number of ranks: the loops bring ghosts up
 * to date, and add what they gather there to the owners. */
typedef struct {
  const Part *part;
  MirroredDat *interior;
  MirroredDat *source;
  MirroredDat *diagonal; /* of K */
  MirroredDat *load;
  MirroredDat *u; /* starts as the Dirichlet values, with zeros inside */
  MirroredParloop *laplacian;
} System;

/* Collective. The part must outlive the system. Destroy the system even if this fails. */
MirroredStatus system_create(const Part *part, Solution solution, System *system);
void system_destroy(System *system);

/* A named Dat of zeros, one float64 for each node. */
MirroredStatus system_create_vector(const System *system, const char *name, MirroredDat **vector);

/* A loop over the cells for one of the element kernels, with its first argument: the coordinates.
 * Destroy it even if this fails. */
MirroredStatus system_create_loop(const System *system, const char *kernel, MirroredParloop **loop);

/* Collective. q = K p, with no boundary condition. */
MirroredStatus system_multiply(System *system, MirroredDat *p, MirroredDat *q);

/* Stores u at each owned node. */
MirroredStatus system_read_solution(const System *system, double *values);

#endif
