#include "openmp.h"

#include <stdlib.h>

#include "harness/harness.h"
#include "serial.h"

double baseline_run(void *baseline) {
  const Grid *grid = ((Baseline *)baseline)->grid;
  const Colouring *colouring = &((Baseline *)baseline)->colouring;
  double *y = ((Baseline *)baseline)->y;
  double start = now();
#pragma omp parallel
  {
#pragma omp for schedule(static)
    for (size_t node = 0; node < grid->nodes; node++) y[node] = 0;

    for (size_t colour = 0; colour < colouring->colours; colour++) {
#pragma omp for schedule(dynamic)
      for (size_t i = colouring->starts[colour]; i < colouring->starts[colour + 1]; i++)
        sweep(grid, colouring->blocks[i].first, colouring->blocks[i].end, y);
    }
  }
  return now() - start;
}

Baseline baseline_create(const Grid *grid) {
  Baseline baseline = {.grid = grid, .y = allocate(grid->nodes, sizeof(double))};
  choose_colouring((Reach){grid->cell_nodes, grid->cells, grid->corners, grid->nodes}, baseline_run,
                   &baseline, &baseline.colouring);
  return baseline;
}

void baseline_destroy(Baseline *baseline) {
  free(baseline->colouring.blocks);
  free(baseline->y);
}
