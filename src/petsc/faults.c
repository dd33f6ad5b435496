#include "petsc/faults.h"

#include <stdarg.h>
#include <stdio.h>

void faults_note(Faults *faults, const char *format, ...) {
  if (faults->text[0]) return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(faults->text, sizeof faults->text, format, arguments);
  va_end(arguments);
}

bool faults_check(Faults *faults, MirroredStatus status) {
  if (status != MIRRORED_OK) faults_note(faults, "%s", mirrored_last_error());
  return status == MIRRORED_OK;
}

PetscErrorCode faults_raise(Faults *faults) {
  PetscFunctionBegin;
  PetscMPIInt rank, ranks, lowest;
  PetscCallMPI(MPI_Comm_rank(faults->comm, &rank));
  PetscCallMPI(MPI_Comm_size(faults->comm, &ranks));
  PetscMPIInt mine = faults->text[0] ? rank : ranks;
  PetscCallMPI(MPI_Allreduce(&mine, &lowest, 1, MPI_INT, MPI_MIN, faults->comm));
  if (lowest == ranks) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCallMPI(MPI_Bcast(faults->text, FAULT_BYTES, MPI_CHAR, lowest, faults->comm));
  SETERRQ(faults->comm, PETSC_ERR_ARG_WRONG, "%s, rank %d: %s", faults->subject, lowest,
          faults->text);
}
