/* A sparse matrix from the inside: two sets, three arrays, and what is derived from them. */
#ifndef SPARSE_MATRIX_H
#define SPARSE_MATRIX_H

#include <mirrored/assembly.h>

#include "base/trace.h"
#include "mesh/route.h"
#include "sparse/structure.h"

struct MirroredMatrix {
  References references;
  MirroredSet *rows, *columns;
  MirroredArray *starts, *indices, *values;
  char *name;
  size_t narrow_limit; /* with this many rows, columns or entries, kernels take 64-bit indices */

  pthread_mutex_t mutex; /* an operation has it from matrix_begin to matrix_end */
  Structure structure;
  MirroredArray *ghosts; /* a value for each ghost column; NULL if the sets are serial */
  Depot depot;

  /* What a loop assembles into. A matrix that was made from arrays gets them when one takes it. */
  MirroredSparsity *sparsity;
  size_t block_sizes[2]; /* the components of its rows and its columns; 0 for a mixed space */
  MirroredDat *entries;  /* its owned rows are the values; it has the matrix's name */
};

/* For messages. */
static inline const char *matrix_label(const MirroredMatrix *matrix) {
  return name_label(matrix->name);
}

static inline MirroredContext *matrix_context(const MirroredMatrix *matrix) {
  return matrix->rows->context;
}

void matrix_begin(MirroredMatrix *matrix);

/* Returns status, and names the public function and the matrix in the message of a failure. */
MirroredStatus matrix_end(MirroredMatrix *matrix, const char *function, MirroredStatus status);

/* The rest of a public function, after matrix_begin. */
#define MATRIX_CALL(matrix, call) \
  matrix_end(matrix, __func__, TRACED(OPERATION, __func__, (matrix)->name, call))

/* ARGUMENT unless the array is 32- or 64-bit integers of the context. */
MirroredStatus matrix_check_integers(const MirroredContext *context, const MirroredArray *array,
                                     const char *parameter);

/* ARGUMENT unless the array is a vector for the set, which is the rows or the columns. */
MirroredStatus matrix_check_vector(const MirroredMatrix *matrix, const MirroredSet *set,
                                   const MirroredArray *array, const char *parameter);

/* ARGUMENT if the two overlap. Either may be NULL. */
MirroredStatus matrix_check_apart(const MirroredArray *output, const char *output_parameter,
                                  const MirroredArray *input, const char *input_parameter);

/* Between a checked vector of the columns and the matrix's ghosts, by READ or INC. */
Route matrix_route(MirroredMatrix *matrix, const MirroredArray *vector, MirroredAccess access);

/* Collective: status on serial sets, and otherwise a vote (mesh/vote.h) on it, on the type, and on
 * `shape`, which stands for the operation. */
MirroredStatus matrix_agree(const MirroredMatrix *matrix, MirroredStatus status, uint8_t shape);

/* assembly.c: gives the matrix its sparsity and its entries, if it has none. */
MirroredStatus matrix_allow_assembly(MirroredMatrix *matrix);

#endif
