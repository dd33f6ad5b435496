/* Mirrored's failures as PETSc's. */
#ifndef PETSC_ERRORS_H
#define PETSC_ERRORS_H

#include <mirrored/status.h>

#include <petscsys.h>

/* Never PETSC_ERR_MEM, for which PETSc prints a text of its own instead of the message. */
static inline PetscErrorCode error_code(MirroredStatus status) {
  return status == MIRRORED_ERROR_ARGUMENT ? PETSC_ERR_ARG_WRONG : PETSC_ERR_LIB;
}

/* Like PetscCall. Every rank of comm must get the same status. */
#define CALL_MIRRORED(comm, call)                                               \
  do {                                                                          \
    MirroredStatus call_status = (call);                                        \
    PetscCheck(call_status == MIRRORED_OK, comm, error_code(call_status), "%s", \
               mirrored_last_error());                                          \
  } while (0)

#endif
