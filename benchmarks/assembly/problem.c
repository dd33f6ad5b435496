#include "problem.h"

#include <stdlib.h>

#include "harness/harness.h"

enum { LINEAR_CELLS = 2000000, QUADRATIC_CELLS = 320000, MAX_PARTNERS = 16 };

/* The unknown of a node, or of the edge to a later one. Both numbers are 0 in a free place. */
typedef struct {
  int32_t after_partner, unknown;
} Place;

static int32_t find_unknown(Problem *problem, Place *places, int32_t node, int32_t other) {
  const int32_t partner = node < other ? other : node;
  Place *place = places + (size_t)(node < other ? node : other) * MAX_PARTNERS;
  for (const Place *end = place + MAX_PARTNERS; place < end; place++) {
    if (!place->after_partner) *place = (Place){partner + 1, (int32_t)problem->unknowns++};
    if (place->after_partner == partner + 1) return place->unknown;
  }
  fail("node %d has too many edges", node);
}

static size_t least_cells(int degree) {
  return scaled(degree == 1 ? LINEAR_CELLS : QUADRATIC_CELLS);
}

Label problem_name(int degree) {
  const Grid counts = grid_counts(3, least_cells(degree));
  return label("P%d matrix, %s", degree, grid_name(&counts).text);
}

Problem problem_create(int degree) {
  static const int ends[MAX_ARITY][2] = {{0, 0}, {1, 1}, {2, 2}, {3, 3}, {0, 1},
                                         {0, 2}, {0, 3}, {1, 2}, {1, 3}, {2, 3}};
  Problem problem = {.grid = grid_create(3, least_cells(degree)),
                     .arity = degree == 1 ? 4 : MAX_ARITY};
  const Grid *grid = &problem.grid;
  problem.cell_unknowns = allocate(grid->cells * problem.arity, sizeof(int32_t));
  Place *places = allocate(grid->nodes * MAX_PARTNERS, sizeof *places);
  for (size_t cell = 0; cell < grid->cells; cell++) {
    const int32_t *nodes = grid->cell_nodes + cell * grid->corners;
    for (size_t k = 0; k < problem.arity; k++)
      problem.cell_unknowns[cell * problem.arity + k] =
          find_unknown(&problem, places, nodes[ends[k][0]], nodes[ends[k][1]]);
  }
  free(places);
  return problem;
}

void problem_destroy(Problem *problem) {
  grid_destroy(&problem->grid);
  free(problem->cell_unknowns);
}

double problem_probe(size_t unknown) {
  return random_fraction(unknown);
}
