#include "strip.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "objects.h"

/* In widths of a square. It leaves no triangle thinner than 0.28 of one. */
static const double SHAKE = 0.15;

static size_t first_row_of(size_t size, int rank, int ranks) {
  return size * (size_t)rank / (size_t)ranks;
}

/* A node on the boundary moves only along it. */
static double shaken(size_t size, size_t along, size_t across) {
  const double noise = sin((double)(along * (7 * across + 3) + across * across));
  return ((double)along + (along % size ? SHAKE * noise : 0)) / (double)size;
}

static void place_nodes(Strip *strip, size_t size, size_t first_row) {
  strip->coordinates = zeros(strip->nodes, sizeof(double[2]));
  for (size_t node = 0; node < strip->nodes; node++) {
    const size_t column = node % (size + 1), row = first_row + node / (size + 1);
    strip->coordinates[2 * node] = shaken(size, column, row);
    strip->coordinates[2 * node + 1] = shaken(size, row, column);
  }
}

static void add_cell(Strip *strip, size_t cell, size_t a, size_t b, size_t c) {
  int32_t *nodes = strip->cell_nodes + 3 * cell;
  nodes[0] = (int32_t)a, nodes[1] = (int32_t)b, nodes[2] = (int32_t)c;
}

static void add_edge(Strip *strip, size_t from, size_t to, size_t cell, bool is_interior,
                     size_t other) {
  Edges *edges = is_interior ? &strip->interior : &strip->boundary;
  const size_t edge = edges->count++;
  edges->nodes[2 * edge] = (int32_t)from, edges->nodes[2 * edge + 1] = (int32_t)to;
  if (is_interior)
    edges->cells[2 * edge] = (int32_t)cell, edges->cells[2 * edge + 1] = (int32_t)other;
  else
    edges->cells[edge] = (int32_t)cell;
}

/* The square has the corners a, b, c and d, anticlockwise from the bottom left. In each row, the
 * triangles below the diagonals come first. */
static void add_square(Strip *strip, size_t size, size_t first_row, size_t row, size_t column) {
  const size_t a = (row - first_row) * (size + 1) + column, b = a + 1, d = b + size, c = d + 1;
  const size_t lower = 2 * size * (row - first_row) + column, upper = lower + size;
  add_cell(strip, lower, a, b, c);
  if (lower >= strip->cells) return;
  add_cell(strip, upper, a, c, d);
  add_edge(strip, c, a, lower, true, upper);
  add_edge(strip, b, c, lower, column + 1 < size, upper + 1);
  add_edge(strip, c, d, upper, row + 1 < size, upper + size);
  if (row == 0) add_edge(strip, a, b, lower, false, 0);
  if (column == 0) add_edge(strip, d, a, upper, false, 0);
}

static Edges room_for(size_t edges) {
  return (Edges){0, zeros(edges, sizeof(int32_t[2])), zeros(edges, sizeof(int32_t[2]))};
}

Strip strip_create(size_t size, int rank, int ranks) {
  const size_t first = first_row_of(size, rank, ranks), end = first_row_of(size, rank + 1, ranks);
  const size_t rows = end - first, ghost_rows = rows && end < size;
  Strip strip = {.cells = 2 * size * rows,
                 .ghosts = size * ghost_rows,
                 .neighbour = rank + 1,
                 .first_cell = (int64_t)(2 * size * first),
                 .nodes = (size + 1) * (rows + ghost_rows + 1),
                 .interior = room_for(3 * size * rows),
                 .boundary = room_for(4 * size)};
  while (ghost_rows && first_row_of(size, strip.neighbour + 1, ranks) == end) strip.neighbour++;

  place_nodes(&strip, size, first);
  strip.cell_nodes = zeros(strip.cells + strip.ghosts, sizeof(int32_t[3]));
  for (size_t row = first; row < end + ghost_rows; row++)
    for (size_t column = 0; column < size; column++) add_square(&strip, size, first, row, column);
  return strip;
}

void strip_destroy(Strip *strip) {
  free(strip->cell_nodes);
  free(strip->coordinates);
  free(strip->interior.nodes);
  free(strip->interior.cells);
  free(strip->boundary.nodes);
  free(strip->boundary.cells);
}

Triangle strip_triangle(const Strip *strip, size_t cell) {
  const int32_t *nodes = strip->cell_nodes + 3 * cell;
  const double *a = strip->coordinates + 2 * (size_t)nodes[0];
  const double *b = strip->coordinates + 2 * (size_t)nodes[1];
  const double *c = strip->coordinates + 2 * (size_t)nodes[2];
  return (Triangle){.x = (a[0] + b[0] + c[0]) / 3,
                    .y = (a[1] + b[1] + c[1]) / 3,
                    .area = ((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2,
                    .perimeter = hypot(b[0] - a[0], b[1] - a[1]) + hypot(c[0] - b[0], c[1] - b[1]) +
                                 hypot(a[0] - c[0], a[1] - c[1])};
}
