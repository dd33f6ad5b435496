#include "solver.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The files in kernels/; meson.build makes these strings. */
extern const char edge_source[], wall_source[], survey_source[], update_source[];

/* Each entry of a map of two becomes an argument of its own. */
static void add_pair(MirroredParloop *loop, MirroredDat *dat, MirroredMap *const pair[2],
                     MirroredAccess access) {
  for (int i = 0; i < 2; i++) must(mirrored_parloop_add_dat(loop, dat, pair[i], access));
}

static void new_pair(MirroredSet *from, MirroredSet *to, const int32_t *values,
                     MirroredMap *pair[2]) {
  MirroredMap *both = new_map(from, to, 2, values);
  for (size_t i = 0; i < 2; i++) must(mirrored_map_create_selection(both, 1, &i, &pair[i]));
  mirrored_map_destroy(both);
}

/* The indirect loops, which sum the fluxes into each cell's rate of change. */
static void create_flux_loops(Solver *solver, const Strip *strip, Sets sets) {
  MirroredSet *nodes;
  must(mirrored_set_create(mirrored_set_context(sets.cells), strip->nodes, &nodes));
  MirroredDat *x = new_field(nodes, 2, strip->coordinates);
  MirroredMap *edge_ends[2], *edge_sides[2], *wall_ends[2];
  new_pair(sets.edges, nodes, strip->interior.nodes, edge_ends);
  new_pair(sets.edges, sets.cells, strip->interior.cells, edge_sides);
  new_pair(sets.walls, nodes, strip->boundary.nodes, wall_ends);
  MirroredMap *wall_cell = new_map(sets.walls, sets.cells, 1, strip->boundary.cells);

  must(mirrored_parloop_create(sets.edges, "edge", edge_source, &solver->edge));
  add_pair(solver->edge, x, edge_ends, MIRRORED_READ);
  add_pair(solver->edge, solver->q, edge_sides, MIRRORED_READ);
  add_pair(solver->edge, solver->rate, edge_sides, MIRRORED_INC);

  must(mirrored_parloop_create(sets.walls, "wall", wall_source, &solver->wall));
  add_pair(solver->wall, x, wall_ends, MIRRORED_READ);
  must(mirrored_parloop_add_dat(solver->wall, solver->q, wall_cell, MIRRORED_READ));
  must(mirrored_parloop_add_dat(solver->wall, solver->rate, wall_cell, MIRRORED_INC));

  /* A loop keeps what it uses. */
  for (int i = 0; i < 2; i++) {
    mirrored_map_destroy(edge_ends[i]);
    mirrored_map_destroy(edge_sides[i]);
    mirrored_map_destroy(wall_ends[i]);
  }
  mirrored_map_destroy(wall_cell);
  mirrored_dat_destroy(x);
  mirrored_set_destroy(nodes);
}

/* The reducing loop and the direct one. */
static void create_cell_loops(Solver *solver, const Strip *strip, MirroredSet *cells) {
  double *areas = zeros(strip->cells, sizeof *areas), *radii = zeros(strip->cells, sizeof *radii);
  for (size_t cell = 0; cell < strip->cells; cell++) {
    const Triangle triangle = strip_triangle(strip, cell);
    areas[cell] = triangle.area;
    radii[cell] = 2 * triangle.area / triangle.perimeter;
  }
  MirroredDat *area = new_field(cells, 1, areas), *radius = new_field(cells, 1, radii);
  MirroredArray *first =
      new_scalar(mirrored_set_context(cells), MIRRORED_INT64, &strip->first_cell);

  must(mirrored_parloop_create(cells, "survey", survey_source, &solver->survey));
  must(mirrored_parloop_add_dat(solver->survey, solver->q, NULL, MIRRORED_READ));
  must(mirrored_parloop_add_dat(solver->survey, solver->rate, NULL, MIRRORED_READ));
  must(mirrored_parloop_add_dat(solver->survey, radius, NULL, MIRRORED_READ));
  must(mirrored_parloop_add_index(solver->survey, MIRRORED_INDEX_ELEMENT, MIRRORED_INT32));
  must(mirrored_parloop_add_global(solver->survey, solver->residual, MIRRORED_INC));
  must(mirrored_parloop_add_located(solver->survey, solver->crossing_time, solver->place,
                                    MIRRORED_MIN));
  must(mirrored_parloop_add_constant(solver->survey, "first_cell", first));

  must(mirrored_parloop_create(cells, "update", update_source, &solver->update));
  must(mirrored_parloop_add_global(solver->update, solver->step, MIRRORED_READ));
  must(mirrored_parloop_add_dat(solver->update, area, NULL, MIRRORED_READ));
  must(mirrored_parloop_add_dat(solver->update, solver->rate, NULL, MIRRORED_READ_WRITE));
  must(mirrored_parloop_add_dat(solver->update, solver->q, NULL, MIRRORED_READ_WRITE));

  mirrored_array_destroy(first);
  mirrored_dat_destroy(radius);
  mirrored_dat_destroy(area);
  free(radii);
  free(areas);
}

Solver solver_create(const Strip *strip, Sets sets, double heat_ratio, const double *q) {
  MirroredContext *context = mirrored_set_context(sets.cells);
  Solver solver = {.q = new_field(sets.cells, 4, q),
                   .rate = new_field(sets.cells, 4, NULL),
                   .step = new_scalar(context, MIRRORED_FLOAT64, &(double){0}),
                   .residual = new_scalar(context, MIRRORED_FLOAT64, &(double){0}),
                   .crossing_time = new_scalar(context, MIRRORED_FLOAT64, &(double){0}),
                   .place = new_scalar(context, MIRRORED_INT64, &(int64_t){0})};
  create_flux_loops(&solver, strip, sets);
  create_cell_loops(&solver, strip, sets.cells);
  add_real_constant(solver.edge, context, "heat_ratio", heat_ratio);
  add_real_constant(solver.wall, context, "heat_ratio", heat_ratio);
  add_real_constant(solver.survey, context, "heat_ratio", heat_ratio);

  mirrored_set_destroy(sets.cells);
  mirrored_set_destroy(sets.edges);
  mirrored_set_destroy(sets.walls);
  return solver;
}

void solver_destroy(Solver *solver) {
  mirrored_parloop_destroy(solver->edge);
  mirrored_parloop_destroy(solver->wall);
  mirrored_parloop_destroy(solver->survey);
  mirrored_parloop_destroy(solver->update);
  mirrored_array_destroy(solver->step);
  mirrored_array_destroy(solver->residual);
  mirrored_array_destroy(solver->crossing_time);
  mirrored_array_destroy(solver->place);
  mirrored_dat_destroy(solver->rate);
  mirrored_dat_destroy(solver->q);
}

double solver_step(Solver *solver, double most) {
  /* The two loops send what they add to other ranks' cells once, together. */
  must(mirrored_dat_assembly_begin(solver->rate, MIRRORED_INC));
  must(mirrored_parloop_run(solver->edge));
  must(mirrored_parloop_run(solver->wall));
  must(mirrored_dat_assembly_end(solver->rate));

  /* A reduction includes the Global's own value. */
  write_real(solver->residual, 0);
  write_real(solver->crossing_time, INFINITY);
  must(mirrored_parloop_run(solver->survey));
  const double stable = COURANT_NUMBER * read_real(solver->crossing_time);
  if (!(stable > 0))
    stop("the density or the pressure of cell %" PRId64 " is negative", solver_place(solver));

  const double step = fmin(stable, most);
  write_real(solver->step, step);
  must(mirrored_parloop_run(solver->update));
  return step;
}

int64_t solver_place(const Solver *solver) {
  int64_t place;
  must(mirrored_array_read(solver->place, sizeof place, &place));
  return place;
}
