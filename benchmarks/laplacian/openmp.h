/* y = K u by hand, in OpenMP with block colouring: the cells are cut into contiguous blocks, blocks
 * that share a node get different colours, and threads share out the blocks of one colour at a
 * time. The element kernel is the same text that Mirrored compiles, inlined. */
#ifndef LAPLACIAN_OPENMP_H
#define LAPLACIAN_OPENMP_H

#include "grid.h"

enum { MAX_COLOURS = 64 };

typedef struct {
  size_t block_size, colours;
  size_t *blocks;                 /* sorted by colour */
  size_t starts[MAX_COLOURS + 1]; /* of each colour in blocks */
} Colouring;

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
