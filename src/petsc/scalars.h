/* PETSc's numbers as Mirrored's. */
#ifndef PETSC_SCALARS_H
#define PETSC_SCALARS_H

#include <mirrored/algebra.h>

#include "mesh/transport.h"
#include "petsc/errors.h"

#if defined(PETSC_USE_REAL_DOUBLE)
#define REAL_TYPE MIRRORED_FLOAT64
#define COMPLEX_TYPE MIRRORED_COMPLEX128
#elif defined(PETSC_USE_REAL_SINGLE)
#define REAL_TYPE MIRRORED_FLOAT32
#define COMPLEX_TYPE MIRRORED_COMPLEX64
#else
#error "Mirrored needs a PETSc of single or double precision"
#endif

#define SCALAR_TYPE (PetscDefined(USE_COMPLEX) ? COMPLEX_TYPE : REAL_TYPE)
#define INDEX_TYPE (sizeof(PetscInt) == sizeof(int64_t) ? MIRRORED_INT64 : MIRRORED_INT32)

static inline MirroredScalar scalar_of(PetscScalar value) {
  return mirrored_scalar_complex(PetscRealPart(value), PetscImaginaryPart(value));
}

static inline PetscScalar petsc_scalar_of(MirroredScalar value) {
#if defined(PETSC_USE_COMPLEX)
  return PetscCMPLX((PetscReal)value.real, (PetscReal)value.imaginary);
#else
  return (PetscReal)value.real;
#endif
}

/* Refuses values of another type than PetscScalar's. kind is such as "Dat". */
static inline MirroredStatus check_scalar_type(const char *kind, const char *name,
                                               const MirroredArray *values) {
  MirroredType type = mirrored_array_type(values);
  if (type == SCALAR_TYPE) return MIRRORED_OK;
  return mirrored_private_fail(MIRRORED_ERROR_ARGUMENT, "%s \"%s\" is %s, but PetscScalar is %s",
                               kind, *name ? name : "(unnamed)", mirrored_type_name(type),
                               mirrored_type_name(SCALAR_TYPE));
}

#endif
