#include "colouring.h"

#include <stdlib.h>

#include "binding.h"
#include "harness.h"

static Block block_at(Reach reach, size_t block_size, size_t index) {
  const size_t first = index * block_size, end = first + block_size;
  return (Block){first, end < reach.elements ? end : reach.elements};
}

/* Each block takes the first colour that none of its rows has seen. */
static Colouring colour_blocks(Reach reach, size_t block_size) {
  const size_t count = (reach.elements + block_size - 1) / block_size;
  uint64_t *seen = allocate(reach.row_count, sizeof *seen);
  size_t *colour_of = allocate(count, sizeof *colour_of);
  for (size_t i = 0; i < count; i++) {
    const Block block = block_at(reach, block_size, i);
    const int32_t *first = reach.rows + block.first * reach.arity;
    const int32_t *end = reach.rows + block.end * reach.arity;
    uint64_t taken = 0;
    for (const int32_t *row = first; row < end; row++) taken |= seen[*row];
    if (taken == UINT64_MAX) fail("the mesh needs more than %d colours", MAX_COLOURS);
    colour_of[i] = __builtin_ctzll(~taken);
    for (const int32_t *row = first; row < end; row++) seen[*row] |= UINT64_C(1) << colour_of[i];
  }

  Colouring made = {.blocks = allocate(count, sizeof(Block))};
  for (size_t sorted = 0; sorted < count; made.starts[++made.colours] = sorted)
    for (size_t i = 0; i < count; i++)
      if (colour_of[i] == made.colours) made.blocks[sorted++] = block_at(reach, block_size, i);
  free(colour_of);
  free(seen);
  return made;
}

typedef struct {
  Colouring colouring, *in_use;
  double (*run)(void *state);
  void *state;
  Label name;
} Candidate;

static double run_candidate(void *state) {
  const Candidate *candidate = state;
  *candidate->in_use = candidate->colouring;
  return candidate->run(candidate->state);
}

void choose_colouring(Reach reach, double (*run)(void *state), void *state, Colouring *colouring) {
  /* The last gives each thread one block of each of two colours. */
  static const size_t blocks_per_thread[] = {512, 64, 16, 2};
  enum { CANDIDATES = COUNT_OF(blocks_per_thread) };
  Candidate candidates[CANDIDATES];
  Side sides[CANDIDATES];
  for (size_t i = 0; i < CANDIDATES; i++) {
    const size_t size = reach.elements / (blocks_per_thread[i] * core_count()) + 1;
    const Colouring made = colour_blocks(reach, size);
    candidates[i] = (Candidate){made, colouring, run, state,
                                label("blocks of %zu, %zu colours", size, made.colours)};
    sides[i] = (Side){.name = candidates[i].name.text,
                      .run = run_candidate,
                      .bind = bind_openmp,
                      .state = &candidates[i]};
  }
  race("OpenMP's block size", (Schedule){.rounds = 3, .untimed_runs = 1, .timed_runs = 3}, sides,
       CANDIDATES);

  const Candidate *best = fastest(sides, CANDIDATES)->state;
  *colouring = best->colouring;
  for (size_t i = 0; i < CANDIDATES; i++)
    if (&candidates[i] != best) free(candidates[i].colouring.blocks);
}
