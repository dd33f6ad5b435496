/* That element on a cube of tetrahedra. Every side makes the same one. */
#ifndef HIGH_ORDER_SPACE_H
#define HIGH_ORDER_SPACE_H

#include "element.h"
#include "laplacian/grid.h"

typedef struct {
  Grid grid;
  size_t nodes;        /* numbered row by row */
  int32_t *cell_nodes; /* [cells][NODES] */
  double *u;           /* [nodes]: the field that the Laplacian acts on */
} Space;

Space space_create(void);

void space_corners(const Space *space, size_t cell, double corners[4][3]);

/* The action by each cell's matrix in turn, for free(). */
double *space_action(const Space *space);

void space_destroy(Space *space);

#endif
