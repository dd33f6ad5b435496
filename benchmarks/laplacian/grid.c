#include "grid.h"

#include <math.h>
#include <stdlib.h>

#include "harness/harness.h"

/* The simplices of a square and of a cube. Bit k of a corner is its step along axis k. */
static const int triangles[][4] = {{0, 1, 3}, {0, 3, 2}};
static const int tetrahedra[][4] = {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7},
                                    {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}};

static void place_nodes(Grid *grid, size_t side) {
  for (size_t node = 0; node < grid->nodes; node++) {
    size_t rest = node;
    for (size_t axis = 0; axis < grid->dimension; axis++, rest /= side + 1) {
      size_t at = node * grid->dimension + axis;
      grid->coordinates[at] =
          ((double)(rest % (side + 1)) + random_fraction(at) / 5) / (double)side;
    }
    grid->u[node] = random_fraction(~node);
  }
}

static void connect_cells(Grid *grid, size_t side, const int simplices[][4], size_t per_box) {
  const size_t row = side + 1, layer = row * row;
  int32_t *next = grid->cell_nodes;
  for (size_t box = 0; box < grid->cells / per_box; box++) {
    size_t origin = box % side + box / side % side * row + box / side / side * layer;
    for (size_t simplex = 0; simplex < per_box; simplex++) {
      for (size_t corner = 0; corner < grid->corners; corner++) {
        size_t steps = simplices[simplex][corner];
        *next++ = (int32_t)(origin + (steps & 1) + (steps >> 1 & 1) * row + (steps >> 2) * layer);
      }
    }
  }
}

static size_t simplices_per_box(size_t dimension) {
  return dimension == 2 ? COUNT_OF(triangles) : COUNT_OF(tetrahedra);
}

static size_t boxes_per_side(size_t dimension, size_t cells) {
  const double boxes = (double)cells / (double)simplices_per_box(dimension);
  return (size_t)ceil(pow(boxes, 1 / (double)dimension));
}

Grid grid_counts(size_t dimension, size_t cells) {
  const size_t side = boxes_per_side(dimension, cells);
  Grid grid = {.dimension = dimension,
               .corners = dimension + 1,
               .nodes = 1,
               .cells = simplices_per_box(dimension)};
  for (size_t axis = 0; axis < dimension; axis++) {
    grid.nodes *= side + 1;
    grid.cells *= side;
  }
  return grid;
}

Grid grid_create(size_t dimension, size_t cells) {
  const size_t side = boxes_per_side(dimension, cells);
  Grid grid = grid_counts(dimension, cells);
  grid.coordinates = allocate(grid.nodes * dimension, sizeof *grid.coordinates);
  grid.cell_nodes = allocate(grid.cells * grid.corners, sizeof *grid.cell_nodes);
  grid.u = allocate(grid.nodes, sizeof *grid.u);
  place_nodes(&grid, side);
  connect_cells(&grid, side, dimension == 2 ? triangles : tetrahedra, simplices_per_box(dimension));
  return grid;
}

void grid_shuffle_cells(Grid *grid) {
  for (size_t cell = 1; cell < grid->cells; cell++) {
    int32_t *one = grid->cell_nodes + cell * grid->corners;
    int32_t *other = grid->cell_nodes + random_below(cell, cell + 1) * grid->corners;
    for (size_t corner = 0; corner < grid->corners; corner++) {
      int32_t node = one[corner];
      one[corner] = other[corner];
      other[corner] = node;
    }
  }
}

Label grid_name(const Grid *grid) {
  const char *shape = grid->dimension == 2 ? "triangles" : "tetrahedra";
  if (grid->cells < 1000000) return label("%zuk %s", grid->cells / 1000, shape);
  return label("%.1fM %s", (double)grid->cells / 1e6, shape);
}

void grid_destroy(Grid *grid) {
  free(grid->coordinates);
  free(grid->cell_nodes);
  free(grid->u);
}
