/* A stream that the tests share. Its operands are the rows x and y, the shared a, and the shared
 * sum, and each block does y += a x and sum += x . y. */
#ifndef STREAM_WORK_H
#define STREAM_WORK_H

#include <stdatomic.h>

#include "large.h"

enum { X, Y, A, SUM };
enum { MOST_DEVICES = 4 };

typedef struct {
  MirroredStream *stream;
  MirroredArray *x, *y, *a, *sum;
  atomic_size_t rows[MOST_DEVICES], blocks, largest_block;
  atomic_uchar visits[ROWS];
} Work;

/* x is 1 times the usual values, y is 2 times, a is 3 and sum is 1000. Destroyed after the test. */
Work *work_create(void);

/* A MirroredBlockFunction, whose user is the Work. */
MirroredStatus work_block(const MirroredBlock *block, void *user);

/* After so many runs: every row was visited once in each, and y and the sum are right. */
void work_check(Work *work, int runs);

/* An empty stream in test_context(), destroyed after the test. */
MirroredStream *work_stream(void);

#endif
