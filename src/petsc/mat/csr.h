/* A copy of a rank's rows of any Mat, with global columns. */
#ifndef PETSC_MAT_CSR_H
#define PETSC_MAT_CSR_H

#include "petsc/mat/common.h"

typedef struct {
  PetscInt *starts, *columns;
  PetscScalar *values;
} Csr;

/* csr starts as zeros, and must be freed even if this fails. */
PetscErrorCode csr_read(Mat mat, Csr *csr);
PetscErrorCode csr_free(Csr *csr);

#endif
