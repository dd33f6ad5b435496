/* Meshes for the P1 Laplacian: a square or a cube, cut into simplices. */
#ifndef LAPLACIAN_GRID_H
#define LAPLACIAN_GRID_H

#include <stddef.h>
#include <stdint.h>

#include "harness/label.h"

enum { USUAL_CELLS = 2000000 };

typedef struct {
  size_t dimension, corners;
  size_t nodes, cells;
  double *coordinates; /* [nodes][dimension] */
  int32_t *cell_nodes; /* [cells][corners], positively oriented */
  double *u;           /* [nodes]: the field that the Laplacian acts on */
} Grid;

/* Has at least that many cells. Nodes and cells are numbered row by row, and every node is moved a
 * little, so no two cells have the same shape. */
Grid grid_create(size_t dimension, size_t cells);

/* That grid without its arrays. */
Grid grid_counts(size_t dimension, size_t cells);

/* Puts the cells in random order. The nodes keep their numbers. */
void grid_shuffle_cells(Grid *grid);

/* Such as "2.0M triangles". */
Label grid_name(const Grid *grid);

void grid_destroy(Grid *grid);

#endif
