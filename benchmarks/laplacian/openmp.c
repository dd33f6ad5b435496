#include "openmp.h"

#include <stdlib.h>
#include <string.h>

#include "harness/harness.h"
#include "serial.h"

static size_t block_end(const Grid *grid, size_t block_size, size_t block) {
  return (block + 1) * block_size < grid->cells ? (block + 1) * block_size : grid->cells;
}

/* Each block takes the first colour that none of its nodes has seen. */
static Colouring colour_blocks(const Grid *grid, size_t block_size) {
  size_t count = (grid->cells + block_size - 1) / block_size;
  uint64_t *seen = allocate(grid->nodes, sizeof *seen);
  size_t *colour_of = allocate(count, sizeof *colour_of);
  for (size_t block = 0; block < count; block++) {
    const int32_t *first = grid->cell_nodes + block * block_size * grid->corners;
    const int32_t *end = grid->cell_nodes + block_end(grid, block_size, block) * grid->corners;
    uint64_t taken = 0;
    for (const int32_t *node = first; node < end; node++) taken |= seen[*node];
    if (taken == UINT64_MAX) fail("the mesh needs more than %d colours", MAX_COLOURS);
    colour_of[block] = __builtin_ctzll(~taken);
    for (const int32_t *node = first; node < end; node++)
      seen[*node] |= UINT64_C(1) << colour_of[block];
  }

  Colouring made = {.block_size = block_size, .blocks = allocate(count, sizeof(size_t))};
  for (size_t sorted = 0; sorted < count; made.starts[++made.colours] = sorted)
    for (size_t block = 0; block < count; block++)
      if (colour_of[block] == made.colours) made.blocks[sorted++] = block;
  free(colour_of);
  free(seen);
  return made;
}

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
      for (size_t i = colouring->starts[colour]; i < colouring->starts[colour + 1]; i++) {
        size_t block = colouring->blocks[i], size = colouring->block_size;
        sweep(grid, block * size, block_end(grid, size, block), y);
      }
    }
  }
  return now() - start;
}

Baseline baseline_create(const Grid *grid) {
  /* The last gives each thread one block of each of two colours. */
  static const size_t blocks_per_thread[] = {512, 64, 16, 2};
  enum { CANDIDATES = COUNT_OF(blocks_per_thread) };
  double *y = allocate(grid->nodes, sizeof *y);
  Baseline candidates[CANDIDATES];
  Label names[CANDIDATES];
  Side sides[CANDIDATES];
  for (size_t i = 0; i < CANDIDATES; i++) {
    size_t block_size = grid->cells / (blocks_per_thread[i] * core_count()) + 1;
    candidates[i] = (Baseline){grid, colour_blocks(grid, block_size), y};
    names[i] = label("%zu cells, %zu colours", block_size, candidates[i].colouring.colours);
    sides[i] = (Side){.name = names[i].text, .run = baseline_run, .state = &candidates[i]};
  }
  race("OpenMP's block size", (Schedule){.rounds = 3, .untimed_runs = 1, .timed_runs = 3}, sides,
       CANDIDATES);

  const Baseline *best = fastest(sides, CANDIDATES)->state;
  for (size_t i = 0; i < CANDIDATES; i++)
    if (&candidates[i] != best) free(candidates[i].colouring.blocks);
  return *best;
}

void baseline_destroy(Baseline *baseline) {
  free(baseline->colouring.blocks);
  free(baseline->y);
}
