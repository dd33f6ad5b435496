#include "space.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/harness.h"

enum { CELLS = 160000 };

/* Before the grid's vertices are moved, the nodes are a lattice that is DEGREE times as fine. */
Space space_create(void) {
  const Element *element = reference_element();
  Space space = {.grid = grid_create(3, scaled(CELLS))};
  const Grid *grid = &space.grid;
  const size_t coarse = (size_t)lround(cbrt((double)grid->nodes));
  const size_t fine = DEGREE * (coarse - 1) + 1;
  space.nodes = fine * fine * fine;
  space.cell_nodes = allocate(grid->cells * NODES, sizeof *space.cell_nodes);
  for (size_t cell = 0; cell < grid->cells; cell++) {
    for (size_t corner = 0; corner < 4; corner++) {
      const size_t vertex = grid->cell_nodes[4 * cell + corner];
      const size_t x = vertex % coarse, y = vertex / coarse % coarse, z = vertex / coarse / coarse;
      for (size_t i = 0; i < NODES; i++)
        space.cell_nodes[cell * NODES + i] +=
            element->weights[i][corner] * (int32_t)(x + fine * (y + fine * z));
    }
  }
  space.u = allocate(space.nodes, sizeof *space.u);
  for (size_t node = 0; node < space.nodes; node++) space.u[node] = random_fraction(~node);
  return space;
}

void space_corners(const Space *space, size_t cell, double corners[4][3]) {
  for (size_t corner = 0; corner < 4; corner++) {
    const size_t vertex = space->grid.cell_nodes[4 * cell + corner];
    memcpy(corners[corner], space->grid.coordinates + 3 * vertex, sizeof corners[corner]);
  }
}

double *space_action(const Space *space) {
  double *y = allocate(space->nodes, sizeof *y);
  for (size_t cell = 0; cell < space->grid.cells; cell++) {
    const int32_t *nodes = space->cell_nodes + cell * NODES;
    double corners[4][3], matrix[NODES][NODES];
    space_corners(space, cell, corners);
    cell_matrix(corners, matrix);
    for (int i = 0; i < NODES; i++)
      for (int j = 0; j < NODES; j++) y[nodes[i]] += matrix[i][j] * space->u[nodes[j]];
  }
  return y;
}

void space_destroy(Space *space) {
  grid_destroy(&space->grid);
  free(space->cell_nodes);
  free(space->u);
}
