/* VTK's XML format for unstructured grids, which ParaView opens. */
#ifndef POISSON_VTU_H
#define POISSON_VTU_H

#include "mesh.h"
#include "problem.h"

/* Finds out before a long solve whether path can be written, and leaves no trace. mesh_path, which
 * may be NULL, is the file that must not be overwritten. */
bool vtu_check_path(const char *path, const char *mesh_path);

/* The mesh in its file's coordinates, with the fields "solution", "exact" and "error" at its nodes.
 */
bool vtu_write(const char *path, const Mesh *mesh, Solution solution, const double *u);

#endif
