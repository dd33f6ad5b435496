/* PETSc and MPI, with its errors turned into one line each. */
#ifndef POISSON_PETSC_SESSION_H
#define POISSON_PETSC_SESSION_H

#include "console.h"
#include "options.h"

#include <mirrored/status.h>

#include <petscsys.h>

bool petsc_begin(const Options *options);
void petsc_end(void);

/* Collective. Fails if no rank has asked for one of the command line's options for PETSc. */
PetscErrorCode petsc_check_options_were_used(const Options *options);

/* What PETSc said where its latest error began. */
const char *petsc_message(void);

#define TRY_PETSC(call)                                         \
  do {                                                          \
    if (call) return FAIL("PETSc failed: %s", petsc_message()); \
  } while (0)

/* For a call into Mirrored from a function that returns a PetscErrorCode. */
#define CALL_MIRRORED(call) \
  PetscCheck((call) == MIRRORED_OK, PETSC_COMM_SELF, PETSC_ERR_LIB, "%s", mirrored_last_error())

#endif
