#include "petsc/vec/loans.h"

#include "array/ban.h"

static PetscErrorCode restore_entries(Loan *loan) {
  return loan->access == MIRRORED_READ
             ? VecRestoreArrayRead(loan->vec, (const PetscScalar **)&loan->entries)
         : loan->access == MIRRORED_WRITE ? VecRestoreArrayWrite(loan->vec, &loan->entries)
                                          : VecRestoreArray(loan->vec, &loan->entries);
}

static PetscErrorCode wrap_entries(Loan *loan, MirroredContext *context) {
  PetscFunctionBegin;
  PetscCall(loan->access == MIRRORED_READ
                ? VecGetArrayRead(loan->vec, (const PetscScalar **)&loan->entries)
            : loan->access == MIRRORED_WRITE ? VecGetArrayWrite(loan->vec, &loan->entries)
                                             : VecGetArray(loan->vec, &loan->entries));
  const size_t count = (size_t)loan->vec->map->n;
  MirroredStatus status =
      mirrored_array_wrap_host(context, SCALAR_TYPE, 1, &count, loan->entries, &loan->array);
  if (status == MIRRORED_OK && loan->access != MIRRORED_READ)
    status = mirrored_private_check_return(
        loan->array, "it is a Vec of another type or context, so make it like the others");
  if (status != MIRRORED_OK) {
    mirrored_array_destroy(loan->array);
    loan->array = NULL;
    PetscCall(restore_entries(loan));
  }
  CALL_LOCAL(status);
  loan->is_wrapped = true;
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode loan_begin(Loan *loan, Vec vec, MirroredContext *context, MirroredAccess access) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  *loan = (Loan){.vec = vec, .access = access};
  PetscCall(mirror_find(vec, &mirror));
  if (mirror && mirror->context == context) {
    mirror_pass_name_on(mirror);
    if (mirror->gets && access != MIRRORED_READ)
      CALL_LOCAL(mirrored_private_check_return(mirror->entries.array,
                                               "restore the Vec's host array first"));
    PetscCall(mirror_suspend(mirror));
    loan->array = mirror->entries.array;
  } else {
    PetscCall(wrap_entries(loan, context));
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode loan_end(Loan *loan) {
  PetscFunctionBegin;
  if (loan->is_wrapped) {
    CALL_LOCAL(mirrored_array_destroy(loan->array));
    PetscCall(restore_entries(loan));
  } else if (loan->array) {
    Mirror *mirror = NULL;
    PetscCall(mirror_get(loan->vec, &mirror));
    PetscCall(mirror_resume(mirror));
  }
  *loan = (Loan){0};
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode loans_begin(Loans *loans, Vec owner, const Use *uses, size_t count) {
  PetscFunctionBegin;
  PetscCall(mirror_get(owner, &loans->owner));
  for (loans->count = 0; loans->count < count; loans->count++) {
    const size_t i = loans->count;
    PetscErrorCode code =
        loan_begin(&loans->loans[i], uses[i].vec, loans->owner->context, uses[i].access);
    if (code) PetscCall(loans_end(loans, MIRRORED_OK));
    PetscCall(code);
    loans->arrays[i] = loans->loans[i].array;
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode loans_end(Loans *loans, MirroredStatus outcome) {
  PetscFunctionBegin;
  for (size_t i = loans->count; i-- > 0;) PetscCall(loan_end(&loans->loans[i]));
  CALL_LOCAL(outcome);
  PetscFunctionReturn(PETSC_SUCCESS);
}
