/* Any Vec as a Dat, for a while. */
#include "petsc/sets.h"
#include "petsc/vec/mirror.h"

typedef struct DatLoan {
  struct DatLoan *next;
  Loan loan;
  MirroredDat *dat;
  bool is_copy;
} DatLoan;

/* One Vec may be out several times, for reading. */
static DatLoan *dat_loans;

PetscErrorCode vec_find_dat(Vec vec, MirroredDat **dat) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  PetscCall(mirror_find(vec, &mirror));
  *dat = mirror ? mirror->entries.dat : NULL;
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* A rank with no ghosts copies too, since ranks must agree on whether the ghosts are fresh. */
static MirroredStatus make_dat(DatLoan *record, MirroredDat *own, MirroredSet *set,
                               size_t components) {
  MirroredArray *array = record->loan.array;
  if (mirrored_dat_set(own) == set && mirrored_dat_components(own) == components) {
    record->dat = own;
    return mirrored_dat_retain(own);
  }
  record->is_copy = set_is_distributed(set);
  if (record->is_copy) {
    MirroredStatus status = mirrored_dat_create(set, SCALAR_TYPE, components, &record->dat);
    if (status != MIRRORED_OK || record->loan.access == MIRRORED_WRITE) return status;
    return mirrored_array_copy(array, mirrored_dat_owned(record->dat));
  }
  MirroredArray *rows = NULL;
  MirroredStatus status =
      mirrored_array_reshape(array, 2, (size_t[]){mirrored_set_size(set), components}, &rows);
  if (status == MIRRORED_OK) status = mirrored_dat_wrap(set, rows, &record->dat);
  mirrored_array_destroy(rows);
  return status;
}

static PetscErrorCode check_request(Vec vec, const MirroredSet *set, PetscInt components,
                                    MirroredAccess access) {
  PetscFunctionBegin;
  PetscInt count = 0;
  PetscCheck((unsigned)access <= MIRRORED_MAX, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
             "%d is not a MirroredAccess", (int)access);
  PetscCall(VecGetLocalSize(vec, &count));
  PetscCheck(components > 0 && count % components == 0 &&
                 (size_t)(count / components) == mirrored_set_size(set),
             PETSC_COMM_SELF, PETSC_ERR_ARG_SIZ,
             "the Vec has %" PetscInt_FMT " entries on this rank, but set \"%s\" has %zu rows, of "
             "%" PetscInt_FMT " components",
             count, mirrored_set_name(set), mirrored_set_size(set), components);
  if (access != MIRRORED_READ) PetscCall(VecSetErrorIfLocked(vec, 1));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Then raises the outcome, if that is a failure. */
static PetscErrorCode end_record(DatLoan *record, MirroredStatus outcome) {
  PetscFunctionBegin;
  mirrored_dat_destroy(record->dat);
  PetscErrorCode code = loan_end(&record->loan);
  PetscCall(PetscFree(record));
  PetscCall(code);
  CALL_LOCAL(outcome);
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode VecGetMirroredDat(Vec vec, MirroredSet *set, PetscInt components,
                                 MirroredAccess access, MirroredDat **dat) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(dat);
  *dat = NULL;
  CHECK_NOT_NULL(vec);
  CHECK_NOT_NULL(set);
  PetscCall(check_request(vec, set, components, access));
  PetscCall(PetscMirroredInitializePackage());
  MirroredDat *own = NULL;
  DatLoan *record = NULL;
  Loan loan;
  PetscCall(vec_find_dat(vec, &own));
  PetscCall(loan_begin(&loan, vec, mirrored_set_context(set),
                       access > MIRRORED_READ_WRITE ? MIRRORED_READ_WRITE : access));
  PetscCall(PetscNew(&record));
  record->loan = loan;
  MirroredStatus status = make_dat(record, own, set, (size_t)components);
  if (status != MIRRORED_OK) PetscFunctionReturn(end_record(record, status));
  record->next = dat_loans;
  dat_loans = record;
  *dat = record->dat;
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode VecRestoreMirroredDat(Vec vec, MirroredDat **dat) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(vec);
  CHECK_NOT_NULL(dat);
  DatLoan **link = &dat_loans;
  while (*link && ((*link)->loan.vec != vec || (*link)->dat != *dat)) link = &(*link)->next;
  DatLoan *record = *link;
  PetscCheck(record, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONGSTATE,
             "the Dat is not out of this Vec, from VecGetMirroredDat");

  /* A pointer that is still held is refused here, while the call can be made again. */
  MirroredArray *owned = mirrored_dat_owned(record->dat);
  if (record->is_copy && record->loan.access != MIRRORED_READ) {
    CALL_LOCAL(mirrored_array_copy(owned, record->loan.array));
  } else if (record->loan.is_wrapped && !record->is_copy) {
    MirroredPointer pointer;
    CALL_LOCAL(mirrored_array_acquire(owned, MIRRORED_HOST, MIRRORED_READ_WRITE, &pointer));
    CALL_LOCAL(mirrored_pointer_release(&pointer));
  }
  *link = record->next;
  *dat = NULL;
  PetscCall(end_record(record, MIRRORED_OK));
  PetscFunctionReturn(PETSC_SUCCESS);
}
