/* Block colouring for the OpenMP peers. A loop's elements are cut into contiguous blocks, blocks
 * that reach the same row get different colours, and threads share out one colour at a time. */
#ifndef HARNESS_COLOURING_H
#define HARNESS_COLOURING_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_COLOURS = 64 };

/* The rows that each element adds to. */
typedef struct {
  const int32_t *rows; /* [elements][arity] */
  size_t elements, arity, row_count;
} Reach;

typedef struct {
  size_t first, end;
} Block;

typedef struct {
  size_t colours;
  Block *blocks;                  /* sorted by colour, for free() */
  size_t starts[MAX_COLOURS + 1]; /* of each colour among them */
} Colouring;

/* Races run(state) with several sizes of block in *colouring, and leaves the fastest there. */
void choose_colouring(Reach reach, double (*run)(void *state), void *state, Colouring *colouring);

#endif
