/* What the types need of the package. */
#ifndef PETSC_PACKAGE_H
#define PETSC_PACKAGE_H

#include <mirrored/petsc_package.h>

/* For an object that gets its type by name, by the rule in <mirrored/petsc_package.h>. */
PetscErrorCode package_context_for_type(MirroredContext **context);

#endif
