#include "openmp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "euler/solver.h"
#include "harness/harness.h"

/* Here the compiler even knows the constants. */
static const double heat_ratio = HEAT_RATIO;
static const int64_t first_cell = 0;

/* Declared first so that the kernels are private to this file, and inlined. */
static inline void edge(const double a[2], const double b[2], const double left[4],
                        const double right[4], double left_rate[4], double right_rate[4]);
static inline void wall(const double a[2], const double b[2], const double q[4], double rate[4]);
static inline void survey(const double q[4], const double rate[4], const double *radius,
                          const int32_t *cell, double *residual, double *crossing_time,
                          int64_t *place);
static inline void update(const double *step, const double *area, double rate[4], double q[4]);

// NOLINTBEGIN(bugprone-suspicious-include): kernels are text to be included
#include "euler/kernels/gas.c"

#include "euler/kernels/edge.c"
#include "euler/kernels/survey.c"
#include "euler/kernels/update.c"
#include "euler/kernels/wall.c"
// NOLINTEND(bugprone-suspicious-include)

static void sweep_edges(const Baseline *baseline, Block block, double *restrict rate) {
  const double *restrict x = baseline->x, *restrict q = baseline->q;
  const int32_t *restrict nodes = baseline->edge_nodes, *restrict cells = baseline->edge_cells;
  for (size_t i = block.first; i < block.end; i++) {
    const size_t a = nodes[2 * i], b = nodes[2 * i + 1];
    const size_t left = cells[2 * i], right = cells[2 * i + 1];
    edge(x + 2 * a, x + 2 * b, q + 4 * left, q + 4 * right, rate + 4 * left, rate + 4 * right);
  }
}

enum { LANES = 16 };

/* Gathers a batch, works out its fluxes in a loop that the compiler can vectorise, and scatters. */
__attribute__((flatten)) static void sweep_edges_in_lanes(const Baseline *baseline, Block block,
                                                          double *restrict rate) {
  const double *restrict x = baseline->x, *restrict q = baseline->q;
  for (; block.first + LANES <= block.end; block.first += LANES) {
    const int32_t *nodes = baseline->edge_nodes + 2 * block.first;
    const int32_t *cells = baseline->edge_cells + 2 * block.first;
    double ends[LANES][4], states[2][LANES][4], fluxes[LANES][4];
    for (size_t i = 0; i < LANES; i++) {
      for (size_t k = 0; k < 2; k++) {
        memcpy(ends[i] + 2 * k, x + 2 * (size_t)nodes[2 * i + k], sizeof(double[2]));
        memcpy(states[k][i], q + 4 * (size_t)cells[2 * i + k], sizeof(double[4]));
      }
    }
    for (size_t i = 0; i < LANES; i++) {
      double out[4] = {0}, in[4] = {-0.0, -0.0, -0.0, -0.0};
      edge(ends[i], ends[i] + 2, states[0][i], states[1][i], out, in);
      for (size_t k = 0; k < 4; k++) fluxes[i][k] = in[k];
    }
    for (size_t i = 0; i < LANES; i++) {
      for (size_t k = 0; k < 4; k++) rate[4 * (size_t)cells[2 * i] + k] -= fluxes[i][k];
      for (size_t k = 0; k < 4; k++) rate[4 * (size_t)cells[2 * i + 1] + k] += fluxes[i][k];
    }
  }
  sweep_edges(baseline, block, rate);
}

static void sweep_walls(const Baseline *baseline) {
  const Edges *walls = &baseline->strip->boundary;
  for (size_t i = 0; i < walls->count; i++) {
    const size_t a = walls->nodes[2 * i], b = walls->nodes[2 * i + 1], cell = walls->cells[i];
    wall(baseline->x + 2 * a, baseline->x + 2 * b, baseline->q + 4 * cell,
         baseline->rate + 4 * cell);
  }
}

/* A vectorised loop surveys each cell alone, and a scalar one combines them. */
static inline void survey_batch(const Baseline *baseline, size_t first, double *residual,
                                double *crossing_time, int64_t *place) {
  const double *q = baseline->q + 4 * first, *rate = baseline->rate + 4 * first;
  double changes[LANES], times[LANES];
#pragma GCC unroll 1
  for (size_t i = 0; i < LANES; i++) {
    double change = 0, time = NAN;
    survey(q + 4 * i, rate + 4 * i, baseline->radius + first + i, &(int32_t){0}, &change, &time,
           &(int64_t){0});
    changes[i] = change, times[i] = time;
  }
  for (size_t i = 0; i < LANES; i++) {
    *residual += changes[i];
    if (!(times[i] >= *crossing_time)) *crossing_time = times[i], *place = (int64_t)(first + i);
  }
}

/* Every thread calls this. */
static void survey_cells(Baseline *baseline) {
  double residual = 0, crossing_time = INFINITY;
  int64_t place = 0;
  const size_t batched = baseline->in_lanes ? baseline->strip->cells / LANES * LANES : 0;
#pragma omp for schedule(static) nowait
  for (size_t first = 0; first < batched; first += LANES)
    survey_batch(baseline, first, &residual, &crossing_time, &place);
#pragma omp for schedule(static) nowait
  for (size_t cell = batched; cell < baseline->strip->cells; cell++)
    survey(baseline->q + 4 * cell, baseline->rate + 4 * cell, baseline->radius + cell,
           &(int32_t){(int32_t)cell}, &residual, &crossing_time, &place);
#pragma omp critical
  {
    baseline->residual += residual;
    if (crossing_time < baseline->crossing_time)
      baseline->crossing_time = crossing_time, baseline->place = place;
  }
#pragma omp barrier
}

/* Every thread calls this. */
static void update_cells(size_t cells, double step, const double *restrict area,
                         double *restrict rate, double *restrict q) {
#pragma omp for schedule(static) nowait
  for (size_t cell = 0; cell < cells; cell++)
    update(&step, area + cell, rate + 4 * cell, q + 4 * cell);
}

double baseline_run(void *state) {
  Baseline *baseline = state;
  const Colouring *colouring = &baseline->colouring;
  const double start = now();
  baseline->residual = 0, baseline->crossing_time = INFINITY;
#pragma omp parallel
  {
    for (size_t colour = 0; colour < colouring->colours; colour++) {
#pragma omp for schedule(dynamic)
      for (size_t i = colouring->starts[colour]; i < colouring->starts[colour + 1]; i++)
        (baseline->in_lanes ? sweep_edges_in_lanes : sweep_edges)(baseline, colouring->blocks[i],
                                                                  baseline->rate);
    }
#pragma omp single
    sweep_walls(baseline); /* too few to share */
    survey_cells(baseline);
    update_cells(baseline->strip->cells, COURANT_NUMBER * baseline->crossing_time, baseline->area,
                 baseline->rate, baseline->q);
  }
  return now() - start;
}

static void *copy_of(const void *values, size_t count, size_t size) {
  return memcpy(allocate(count, size), values, count * size);
}

Baseline baseline_create(const Strip *strip, const double *first, bool in_lanes) {
  const Edges *edges = &strip->interior;
  Baseline baseline = {.strip = strip,
                       .in_lanes = in_lanes,
                       .edge_nodes = copy_of(edges->nodes, edges->count, sizeof(int32_t[2])),
                       .edge_cells = copy_of(edges->cells, edges->count, sizeof(int32_t[2])),
                       .x = copy_of(strip->coordinates, strip->nodes, sizeof(double[2])),
                       .area = allocate(strip->cells, sizeof(double)),
                       .radius = allocate(strip->cells, sizeof(double)),
                       .q = copy_of(first, strip->cells, sizeof(double[4])),
                       .rate = allocate(strip->cells, sizeof(double[4]))};
  for (size_t cell = 0; cell < strip->cells; cell++) {
    const Triangle triangle = strip_triangle(strip, cell);
    baseline.area[cell] = triangle.area;
    baseline.radius[cell] = 2 * triangle.area / triangle.perimeter;
  }
  choose_colouring((Reach){baseline.edge_cells, edges->count, 2, strip->cells}, baseline_run,
                   &baseline, &baseline.colouring);
  memcpy(baseline.q, first, strip->cells * sizeof(double[4]));
  return baseline;
}

void baseline_destroy(Baseline *baseline) {
  free(baseline->colouring.blocks);
  free(baseline->edge_nodes);
  free(baseline->edge_cells);
  free(baseline->x);
  free(baseline->area);
  free(baseline->radius);
  free(baseline->q);
  free(baseline->rate);
}
