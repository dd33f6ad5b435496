/* mirrored-euler: Sod's shock tube on triangles, on any device and any number of MPI ranks. To see
 * the library at work, read solver.c and kernels/. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/program.h"
#include "sod.h"
#include "solver.h"

enum { MASS, MOMENTUM, ENERGY, ERROR, INTEGRALS };

/* Collective. */
static void integrate(const Strip *strip, const double *q, const Sod *sod, double time,
                      double integrals[INTEGRALS]) {
  for (size_t cell = 0; cell < strip->cells; cell++, q += 4) {
    const Triangle triangle = strip_triangle(strip, cell);
    integrals[MASS] += triangle.area * q[0];
    integrals[MOMENTUM] += triangle.area * q[1];
    integrals[ENERGY] += triangle.area * q[3];
    if (time > 0)
      integrals[ERROR] += triangle.area * fabs(q[0] - sod_density(sod, triangle.x, time));
  }
  program_combine(MPI_SUM, INTEGRALS, integrals);
}

static void simulate(const Program *program, size_t size, double heat_ratio, double end) {
  Strip strip = strip_create(size, program->rank, program->ranks);
  const Sets sets = {program_set(program, "cells", strip.cells, strip.ghosts, strip.neighbour),
                     program_set(program, "edges", strip.interior.count, 0, 0),
                     program_set(program, "walls", strip.boundary.count, 0, 0)};
  double *first = sod_first_state(&strip, heat_ratio);
  Solver solver = solver_create(&strip, sets, heat_ratio, first);

  size_t steps = 0;
  Traffic before = {0};
  double remaining = end;
  for (; remaining > 0; steps++) {
    before = program_traffic(program);
    remaining -= solver_step(&solver, remaining);
  }
  const Traffic after = program_traffic(program);

  const Sod sod = sod_solve(heat_ratio);
  double *last = read_field(solver.q), was[INTEGRALS] = {0}, is[INTEGRALS] = {0};
  integrate(&strip, first, &sod, 0, was);
  integrate(&strip, last, &sod, end, is);
  if (program->rank == 0) {
    printf("mesh           %zu triangles\n", 2 * size * size);
    printf("steps          %zu, to time %g\n", steps, end);
    printf("stable step    %.12e, set by cell %" PRId64 "\n",
           COURANT_NUMBER * read_real(solver.crossing_time), solver_place(&solver));
    printf("residual       %.12e\n", read_real(solver.residual));
    printf("density error  %.12e\n", is[ERROR]);
    printf("momentum       %.12e\n", is[MOMENTUM]);
    printf("mass drift     %.1e\n", is[MASS] / was[MASS] - 1);
    printf("energy drift   %.1e\n", is[ENERGY] / was[ENERGY] - 1);
  }
  program_print_traffic(program, before, after);

  free(last);
  free(first);
  solver_destroy(&solver);
  strip_destroy(&strip);
}

int main(int argc, char **argv) {
  enum { SIZE, GAMMA, TIME, OPTIONS };
  /* Within these limits the exact shock has not yet met the wall. */
  Option options[OPTIONS] = {
      [SIZE] = {"--size", "squares along a side, each of two triangles", 100, 1, 10000, true},
      [GAMMA] = {"--gamma", "the gas's ratio of specific heats", 1.4, 1.1, 2, false},
      [TIME] = {"--time", "when to stop", 0.2, 1e-9, 0.25, false},
  };
  Program program = {.name = "mirrored-euler",
                     .summary = "Solves Sod's shock tube by finite volumes on triangles, and "
                                "compares with the exact solution.",
                     .options = options,
                     .option_count = OPTIONS};
  program_begin(&program, argc, argv);
  simulate(&program, (size_t)options[SIZE].value, options[GAMMA].value, options[TIME].value);
  return program_end(&program);
}
