/* y = K u by hand, in OpenMP with block colouring. The element kernel is the same text that
 * Mirrored compiles, inlined. */
#ifndef LAPLACIAN_OPENMP_H
#define LAPLACIAN_OPENMP_H

#include "grid.h"
#include "harness/colouring.h"

typedef struct {
  const Grid *grid;
  Colouring colouring;
  double *y;
} Baseline;

/* Times several block sizes, and keeps the fastest. */
Baseline baseline_create(const Grid *grid);

/* Zeroes y and adds every cell's share. Returns the seconds. */
double baseline_run(void *baseline);

void baseline_destroy(Baseline *baseline);

#endif
