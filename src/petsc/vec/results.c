#include "petsc/vec/results.h"

#include "array/ban.h"

PetscErrorCode results_create(Vec x, MirroredType type, size_t count, MirroredArray **results) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  PetscCall(mirror_get(x, &mirror));
  CALL_LOCAL(mirrored_array_create(mirror->context, type, 1, &count, results));
  mirrored_private_mark_internal(*results);
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode results_take(MirroredArray *results, PetscErrorCode code, size_t count,
                            void *values) {
  PetscFunctionBegin;
  MirroredArray *wanted = NULL;
  const size_t bytes = count * mirrored_type_size(mirrored_array_type(results));
  MirroredStatus status = code ? MIRRORED_OK : mirrored_array_view(results, 0, count, &wanted);
  if (wanted) status = mirrored_array_read(wanted, bytes, values);
  mirrored_array_destroy(wanted);
  mirrored_array_destroy(results);
  PetscCall(code);
  CALL_LOCAL(status);
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode results_compute(MirroredArray *results, size_t first, const Formula *formula,
                               const PetscScalar *scalars, const Use *uses, size_t count) {
  PetscFunctionBegin;
  Loans loans;
  PetscCall(loans_begin(&loans, uses[0].vec, uses, count));
  PetscCall(loans_end(&loans, formula_run(formula, &loans, scalars, results, first)));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode results_evaluate(const Formula *formula, const PetscScalar *scalars,
                                MirroredType type, void *values, const Use *uses, size_t count) {
  PetscFunctionBegin;
  MirroredArray *results = NULL;
  size_t result_count = 0;
  while (formula->results[result_count].name) result_count++;
  PetscCall(results_create(uses[0].vec, type, result_count, &results));
  PetscCall(results_take(results, results_compute(results, 0, formula, scalars, uses, count),
                         result_count, values));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode results_combine(Vec x, void *values, PetscInt count, MPI_Datatype type, MPI_Op op) {
  PetscFunctionBegin;
  if (x->map->size > 1)
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, values, (PetscMPIInt)count, type, op,
                               PetscObjectComm((PetscObject)x)));
  PetscFunctionReturn(PETSC_SUCCESS);
}
