/* The operations of a Vec that the core's algebra lacks, as expressions. The Vecs of one context
 * share them. */
#ifndef PETSC_VEC_FORMULAS_H
#define PETSC_VEC_FORMULAS_H

#include "petsc/vec/loans.h"

typedef struct {
  const char *name;
  MirroredReduction op;
} Result;

/* Each list of names ends at its first NULL. The statements may use ABS, REAL and CONJ. */
typedef struct {
  const char *name, *statements;
  const char *vecs[MOST_USES + 1], *scalars[MOST_FUSED + 1];
  Result results[MOST_FUSED + 1];
} Formula;

PetscErrorCode formulas_acquire(MirroredContext *context, Formulas **formulas);
void formulas_release(Formulas *formulas);

/* The context of the Vec that was made last, among the contexts that still have Vecs; or NULL. */
MirroredContext *formulas_latest_context(void);

/* formula is static. Its results go to the elements of `results` from `first` on. */
MirroredStatus formula_run(const Formula *formula, const Loans *loans, const PetscScalar *scalars,
                           MirroredArray *results, size_t first);

#endif
