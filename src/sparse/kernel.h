/* What the matrix's two kernels share: how they are generated, and how they are given operands. */
#ifndef SPARSE_KERNEL_H
#define SPARSE_KERNEL_H

#include "algebra/scalar.h"
#include "launch/job.h"
#include "sparse/matrix.h"

typedef struct {
  const char *element, *name; /* with no element type it is a scalar, and those come first */
} Declaration;

/* A body may use its operands and words by these names, the arithmetic of Value
 * (algebra/kernels/arithmetic.h), Index, GROUP_SIZE and the constants of bands.h. */
typedef struct {
  const char *body;
  const Declaration *operands;
  const char *const *words;
  size_t operand_count, word_count;
} Blueprint;

/* For a matrix whose structure is prepared. */
MirroredStatus kernel_find(const Blueprint *blueprint, const MirroredMatrix *matrix,
                           MirroredSide side, Kernel **kernel);

typedef struct {
  MirroredArray *array; /* NULL for a number */
  Number number;
} Coefficient;

/* Checks a scalar for the matrix's type. */
MirroredStatus coefficient_make(const MirroredMatrix *matrix, const MirroredScalar *scalar,
                                const char *parameter, Coefficient *coefficient);

/* array may be NULL, for an operand that this launch does not use. */
static inline void kernel_add(Job *job, const MirroredArray *array, MirroredAccess access) {
  job_add(job, array ? array->span : (Span){0}, access, array ? array_name(array) : NULL);
}

/* All of a job whose operands have been added. There is a coefficient for each scalar. */
MirroredStatus kernel_run(const Blueprint *blueprint, const MirroredMatrix *matrix, Kernel *kernel,
                          Job *job, const uint64_t *words, const Coefficient *coefficients,
                          size_t groups);

#endif
