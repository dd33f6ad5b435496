/* Gmsh files, read by PETSc's DMPlex. */
#ifndef POISSON_GMSH_H
#define POISSON_GMSH_H

#include "mesh.h"

/* Sets the mesh's dimension, cells and points from the file at path, or from the built-in one for
 * NULL. Only the elements of the highest dimension count, and only their corners. */
bool gmsh_read(const char *path, Mesh *mesh);

#endif
