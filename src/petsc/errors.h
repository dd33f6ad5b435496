/* Mirrored's failures as PETSc's. */
#ifndef PETSC_ERRORS_H
#define PETSC_ERRORS_H

#include <mirrored/status.h>

#include <petscsys.h>

#if PETSC_VERSION_LT(3, 19, 0)
#define PETSC_SUCCESS 0
#endif

/* Never PETSC_ERR_MEM, for which PETSc prints a text of its own instead of the message. */
static inline PetscErrorCode error_code(MirroredStatus status) {
  return status == MIRRORED_ERROR_ARGUMENT ? PETSC_ERR_ARG_WRONG
         : status == MIRRORED_ERROR_BUSY   ? PETSC_ERR_ARG_WRONGSTATE
                                           : PETSC_ERR_LIB;
}

/* Like PetscCall. Every rank of comm must get the same status. */
#define CALL_MIRRORED(comm, call)                                               \
  do {                                                                          \
    MirroredStatus call_status = (call);                                        \
    PetscCheck(call_status == MIRRORED_OK, comm, error_code(call_status), "%s", \
               mirrored_last_error());                                          \
  } while (0)

/* For a call that may fail on this rank alone. */
#define CALL_LOCAL(call) CALL_MIRRORED(PETSC_COMM_SELF, call)

/* For the parameters of a public function. PETSc checks its own only in a debug build. */
#define CHECK_NOT_NULL(pointer) \
  PetscCheck(pointer, PETSC_COMM_SELF, PETSC_ERR_ARG_NULL, "%s: %s is NULL", __func__, #pointer)

#endif
