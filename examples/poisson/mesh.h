/* A mesh of triangles or tetrahedra in plain memory. */
#ifndef POISSON_MESH_H
#define POISSON_MESH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Once loaded, every node belongs to a cell, and every cell is listed once and has a positive
 * volume. */
typedef struct {
  const char *name; /* for messages */
  int dimension;    /* a cell has dimension + 1 corners */
  size_t cell_count;
  size_t node_count;
  int32_t *cells;    /* [cell_count][dimension + 1] nodes */
  double *points;    /* [node_count][3], as in the file */
  double *unit;      /* [node_count][dimension]: the points, moved and scaled to a unit box */
  uint8_t *interior; /* [node_count]: 0 on the boundary, else 1 */
} Mesh;

/* Reads the Gmsh file at path, or the built-in mesh for NULL, then checks and refines it. It needs
 * PETSc, but no other rank. Free the mesh even if this fails. */
bool mesh_load(const char *path, int refinements, Mesh *mesh);
void mesh_free(Mesh *mesh);

#endif
