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

static size_t block_end(const Baseline *baseline, size_t block_size, size_t block) {
  const size_t edges = baseline->strip->interior.count;
  return (block + 1) * block_size < edges ? (block + 1) * block_size : edges;
}

/* Each block takes the first colour that none of its cells has seen. */
static Colouring colour_blocks(const Baseline *baseline, size_t block_size) {
  const size_t count = (baseline->strip->interior.count + block_size - 1) / block_size;
  uint64_t *seen = allocate(baseline->strip->cells, sizeof *seen);
  size_t *colour_of = allocate(count, sizeof *colour_of);
  for (size_t block = 0; block < count; block++) {
    const int32_t *first = baseline->edge_cells + 2 * block * block_size;
    const int32_t *end = baseline->edge_cells + 2 * block_end(baseline, block_size, block);
    uint64_t taken = 0;
    for (const int32_t *cell = first; cell < end; cell++) taken |= seen[*cell];
    if (taken == UINT64_MAX) fail("the mesh needs more than %d colours", MAX_COLOURS);
    colour_of[block] = __builtin_ctzll(~taken);
    for (const int32_t *cell = first; cell < end; cell++)
      seen[*cell] |= UINT64_C(1) << colour_of[block];
  }

  Colouring made = {.block_size = block_size, .blocks = allocate(count, sizeof(size_t))};
  for (size_t sorted = 0; sorted < count; made.starts[++made.colours] = sorted)
    for (size_t block = 0; block < count; block++)
      if (colour_of[block] == made.colours) made.blocks[sorted++] = block;
  free(colour_of);
  free(seen);
  return made;
}

static void sweep_edges(const Baseline *baseline, size_t block, double *restrict rate) {
  const double *restrict x = baseline->x, *restrict q = baseline->q;
  const int32_t *restrict nodes = baseline->edge_nodes, *restrict cells = baseline->edge_cells;
  const size_t size = baseline->colouring.block_size, end = block_end(baseline, size, block);
  for (size_t i = block * size; i < end; i++) {
    const size_t a = nodes[2 * i], b = nodes[2 * i + 1];
    const size_t left = cells[2 * i], right = cells[2 * i + 1];
    edge(x + 2 * a, x + 2 * b, q + 4 * left, q + 4 * right, rate + 4 * left, rate + 4 * right);
  }
}

static void sweep_walls(const Baseline *baseline) {
  const Edges *walls = &baseline->strip->boundary;
  for (size_t i = 0; i < walls->count; i++) {
    const size_t a = walls->nodes[2 * i], b = walls->nodes[2 * i + 1], cell = walls->cells[i];
    wall(baseline->x + 2 * a, baseline->x + 2 * b, baseline->q + 4 * cell,
         baseline->rate + 4 * cell);
  }
}

/* Every thread calls this. */
static void survey_cells(Baseline *baseline) {
  double residual = 0, crossing_time = INFINITY;
  int64_t place = 0;
#pragma omp for schedule(static) nowait
  for (size_t cell = 0; cell < baseline->strip->cells; cell++)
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
        sweep_edges(baseline, colouring->blocks[i], baseline->rate);
    }
#pragma omp single
    sweep_walls(baseline); /* too few to share */
    survey_cells(baseline);
    update_cells(baseline->strip->cells, COURANT_NUMBER * baseline->crossing_time, baseline->area,
                 baseline->rate, baseline->q);
  }
  return now() - start;
}

static Colouring best_colouring(const Baseline *baseline) {
  /* The last gives each thread one block of each of two colours. */
  static const size_t blocks_per_thread[] = {512, 64, 16, 2};
  enum { CANDIDATES = COUNT_OF(blocks_per_thread) };
  Baseline candidates[CANDIDATES];
  Label names[CANDIDATES];
  Side sides[CANDIDATES];
  for (size_t i = 0; i < CANDIDATES; i++) {
    const size_t size = baseline->strip->interior.count / (blocks_per_thread[i] * core_count()) + 1;
    candidates[i] = *baseline;
    candidates[i].colouring = colour_blocks(baseline, size);
    names[i] = label("%zu edges, %zu colours", size, candidates[i].colouring.colours);
    sides[i] = (Side){.name = names[i].text, .run = baseline_run, .state = &candidates[i]};
  }
  race("OpenMP's block size", (Schedule){.rounds = 3, .untimed_runs = 1, .timed_runs = 3}, sides,
       CANDIDATES);

  const Baseline *best = fastest(sides, CANDIDATES)->state;
  for (size_t i = 0; i < CANDIDATES; i++)
    if (&candidates[i] != best) free(candidates[i].colouring.blocks);
  return best->colouring;
}

static void *copy_of(const void *values, size_t count, size_t size) {
  return memcpy(allocate(count, size), values, count * size);
}

Baseline baseline_create(const Strip *strip, const double *first) {
  const Edges *edges = &strip->interior;
  Baseline baseline = {.strip = strip,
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
  baseline.colouring = best_colouring(&baseline);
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
