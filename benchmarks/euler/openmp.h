/* The Euler example's step, from the same kernels, in hand-written OpenMP with block colouring. */
#ifndef EULER_OPENMP_H
#define EULER_OPENMP_H

#include <stdbool.h>

#include "common/strip.h"
#include "harness/colouring.h"

#define HEAT_RATIO 1.4

/* The strip's lists are copied, onto the same kind of pages as Mirrored's. */
typedef struct {
  const Strip *strip;
  int32_t *edge_nodes, *edge_cells;
  double *x, *area, *radius, *q, *rate;
  bool in_lanes; /* batches of edges and cells go through vector lanes */
  Colouring colouring;
  double residual, crossing_time; /* of the last step */
  int64_t place;
} Baseline;

/* Races several block sizes, keeps the best, and then starts again from `first`. */
Baseline baseline_create(const Strip *strip, const double *first, bool in_lanes);
void baseline_destroy(Baseline *baseline);

/* A Side's run: one step. */
double baseline_run(void *state);

#endif
