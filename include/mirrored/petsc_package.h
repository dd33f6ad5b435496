/* Mirrored's types and log events in PETSc, and the context that the types use by default. */
#ifndef MIRRORED_PETSC_PACKAGE_H
#define MIRRORED_PETSC_PACKAGE_H

#include <petscsys.h>

#include <mirrored/mpi.h>

MIRRORED_BEGIN_DECLS

/* After PetscInitialize: registers the types and the events, until PetscFinalize. Whatever makes a
 * Vec or a Mat here calls it, so you need it only to ask for a type by name.
 * [keeps nothing | LIB | no copy | local] */
MIRRORED_API PetscErrorCode PetscMirroredInitializePackage(void);

/* The same, under the name that -dll_append looks for. [keeps nothing | LIB | no copy | local] */
MIRRORED_API PetscErrorCode PetscDLLibraryRegister_mirrored_petsc(void);

/* The package's context, which belongs to it. Unless one was set, it is opened now, from
 * -mirrored_device RESOURCE, else $MIRRORED_DEVICE, else "auto".
 *
 * A Vec or a Mat that gets its type by name is on this context. But if none was set and that option
 * is absent, it joins the Vecs that exist, on the context of the latest.
 * [as above | ARG_NULL ARG_WRONG USER_INPUT LIB | no copy | local] */
MIRRORED_API PetscErrorCode PetscMirroredGetContext(MirroredContext **context);

/* Makes context that one; NULL means none. Objects that exist keep theirs.
 * [keeps context | LIB | no copy | local] */
MIRRORED_API PetscErrorCode PetscMirroredSetContext(MirroredContext *context);

MIRRORED_END_DECLS

#endif
