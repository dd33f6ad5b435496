/* What the rest of libmirrored-petsc uses of its Mats. */
#ifndef PETSC_MAT_MAT_H
#define PETSC_MAT_MAT_H

#include <mirrored/petsc_mat.h>

PetscErrorCode mat_register(void);

#endif
