/* PETSc and MPI, with its errors turned into one line each. */
#ifndef POISSON_PETSC_SESSION_H
#define POISSON_PETSC_SESSION_H

#include "console.h"

bool petsc_begin(void);
void petsc_end(void);

/* What PETSc said where its latest error began. */
const char *petsc_message(void);

#define TRY_PETSC(call)                                         \
  do {                                                          \
    if (call) return FAIL("PETSc failed: %s", petsc_message()); \
  } while (0)

#endif
