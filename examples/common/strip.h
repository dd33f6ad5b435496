/* One rank's strip of a mesh of the unit square: `size` by `size` squares, each cut into two
 * triangles, with the nodes shaken. Its users see only lists, as they would from a mesh file. */
#ifndef COMMON_STRIP_H
#define COMMON_STRIP_H

#include <stddef.h>
#include <stdint.h>

/* An edge runs anticlockwise round its first cell. One on the boundary has no second. */
typedef struct {
  size_t count;
  int32_t *nodes, *cells;
} Edges;

typedef struct {
  size_t cells, ghosts; /* the ghosts follow the owned cells, and mirror the first cells of ... */
  int neighbour;        /* ... this rank */
  int64_t first_cell;   /* the number of cell 0 in the whole mesh */
  int32_t *cell_nodes;  /* three for each cell and ghost, anticlockwise */

  size_t nodes; /* they never change, so each rank has a copy of those that it needs */
  double *coordinates;

  Edges interior, boundary;
} Strip;

/* With more ranks than `size`, some get nothing. */
Strip strip_create(size_t size, int rank, int ranks);
void strip_destroy(Strip *strip);

typedef struct {
  double x, y; /* of the centroid */
  double area, perimeter;
} Triangle;

Triangle strip_triangle(const Strip *strip, size_t cell);

#endif
