/* The Euler example's step, from the same kernels, in hand-written OpenMP with block colouring. */
#ifndef EULER_OPENMP_H
#define EULER_OPENMP_H

#include "common/strip.h"

#define HEAT_RATIO 1.4

enum { MAX_COLOURS = 64 };

/* Blocks of consecutive edges. Those of one colour share no cell. */
typedef struct {
  size_t block_size, colours;
  size_t *blocks;                 /* sorted by colour */
  size_t starts[MAX_COLOURS + 1]; /* of each colour among them */
} Colouring;

/* The strip's lists are copied, onto the same kind of pages as Mirrored's. */
typedef struct {
  const Strip *strip;
  int32_t *edge_nodes, *edge_cells;
  double *x, *area, *radius, *q, *rate;
  Colouring colouring;
  double residual, crossing_time; /* of the last step */
  int64_t place;
} Baseline;

/* Races several block sizes, keeps the best, and then starts again from `first`. */
Baseline baseline_create(const Strip *strip, const double *first);
void baseline_destroy(Baseline *baseline);

/* A Side's run: one step. */
double baseline_run(void *state);

#endif
