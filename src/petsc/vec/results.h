/* The numbers that a Vec's formulas give. A rank's stay on the active side until all can be read at
 * once, and one collective then combines them. */
#ifndef PETSC_VEC_RESULTS_H
#define PETSC_VEC_RESULTS_H

#include "petsc/vec/formulas.h"

#define SUM(name) \
  { name, MIRRORED_REDUCE_SUM }
#define MAXIMUM(name) \
  { name, MIRRORED_REDUCE_MAX }

/* An array of x's context, which may be read where copies are forbidden. */
PetscErrorCode results_create(Vec x, MirroredType type, size_t count, MirroredArray **results);

/* Runs the formula into the elements from `first` on. The first Vec is a VECMIRRORED. */
PetscErrorCode results_compute(MirroredArray *results, size_t first, const Formula *formula,
                               const PetscScalar *scalars, const Use *uses, size_t count);

/* Reads the first few, unless code is a failure, which it raises. Destroys the results. */
PetscErrorCode results_take(MirroredArray *results, PetscErrorCode code, size_t count,
                            void *values);

/* The three above, for one run of a formula. */
PetscErrorCode results_evaluate(const Formula *formula, const PetscScalar *scalars,
                                MirroredType type, void *values, const Use *uses, size_t count);

/* Collective over x's ranks, and in place. */
PetscErrorCode results_combine(Vec x, void *values, PetscInt count, MPI_Datatype type, MPI_Op op);

#endif
