/* Pairwise products whose operands all fit on one device:
 *
 *   TRY(tiles_prepare(&tiles, context, &problem, allowance));      once for each product
 *   TRY(tiles_run(tiles, &block));                                 for each block of it
 *
 * They run as ordinary jobs on the context's active side, and wait for nothing. One thread at a
 * time may use a Tiles. */
#ifndef STREAM_PAIRWISE_TILES_H
#define STREAM_PAIRWISE_TILES_H

#include <mirrored/pairwise.h>

#include "array/array.h"

typedef enum {
  FORMULA_GAUSSIAN,  /* also Matern's for an infinite nu */
  FORMULA_LAPLACIAN, /* also Matern's for 0.5 */
  FORMULA_MATERN_3_2,
  FORMULA_MATERN_5_2,
  FORMULA_POLYNOMIAL, /* linear is degree 1 */
  FORMULA_USER,
} FormulaKind;

typedef struct {
  FormulaKind kind;
  /* Finite, positive sigmas, one or one for each axis; or any number of a user's parameters. */
  const double *numbers;
  size_t count;
  double scale, offset;
  unsigned degree;
  const char *function, *source;
  const char *label; /* stands for the source's file in the compiler's log */
} Formula;

/* What all the blocks of a product share. */
typedef struct {
  Formula formula;
  MirroredType type; /* float32 or float64 */
  MirroredSummation summation;
  size_t dimensions, columns;
  size_t rows[2];                      /* by MirroredPoints: no block has more */
  bool is_sparse[2], is_by_columns[2]; /* likewise */
  bool transposes;                     /* whether any block may */
} PairProblem;

/* Value (i, j) is i * row_step + j * column_step values into the span, which ends at the last. */
typedef struct {
  Span span;
  size_t row_step, column_step;
  const char *name; /* for messages; may be NULL */
} Strided;

typedef struct {
  size_t rows;
  Strided values; /* of sparse points, only the span and the name count */
  /* For sparse points. There are rows + 1 starts, and indices and values begin at the entry that
   * the first of them names. A row's indices are in range and distinct, in any order. */
  Span starts, indices;
  bool has_wide_starts, has_wide_indices;
} PointRows;

/* out = K v + addend, where K[i][j] = k(x1[i], x2[j]); or the same with the transpose of K. */
typedef struct {
  PointRows points[2]; /* by MirroredPoints */
  bool is_transposed;  /* v has the rows of X1, and out has those of X2 */
  Strided v;
  Strided addend; /* all zeros for none; it may be out itself, steps and all */
  Strided out;    /* overlaps nothing else; what lies between its values is kept */
  /* All zeros, or a value for each of out's, in row order: gets what rounding left out of that
   * value, and is added to it when the addend is out. A compensated or wide sum over many blocks
   * then loses nothing between them. */
  Span carry;
} PairBlock;

/* The kernels and parameters of a problem on one context, which must outlive it. */
typedef struct Tiles Tiles;

/* Compiles, and chooses a path whose scratch is within the allowance, if the parameters are. It
 * copies nothing, takes no device memory and keeps no pointer into the problem. *tiles is NULL, or
 * from an earlier call with that context: parameters that have not changed then stay on the device.
 * After a failure it is fit only to be prepared again or freed. */
MirroredStatus tiles_prepare(Tiles **tiles, MirroredContext *context, const PairProblem *problem,
                             size_t allowance);

/* The most device memory that runs take at once, whatever their rows, with the parameters. An
 * allowance of 0 is slower but works; only a user's formula may then need room for one pair. None
 * gains from more than TILES_AMPLE_SCRATCH. */
size_t tiles_scratch_bytes(const Tiles *tiles);

enum { TILES_AMPLE_SCRATCH = 256 << 20 };

/* Any count may be zero. */
MirroredStatus tiles_run(Tiles *tiles, const PairBlock *block);

/* Gives back the scratch, which runs keep for one another. Call it when the product ends. */
void tiles_rest(Tiles *tiles);

/* NULL is fine. */
void tiles_free(Tiles *tiles);

#endif
