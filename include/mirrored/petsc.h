/* libmirrored-petsc (pkg-config: mirrored-petsc): PETSc's solvers on Mirrored's data.
 *
 * These calls follow PETSc's conventions. A failure inside Mirrored is a PETSc error that carries
 * Mirrored's message: PETSC_ERR_ARG_WRONG for ARGUMENT, PETSC_ERR_ARG_WRONGSTATE for BUSY, and
 * PETSC_ERR_LIB for the rest. */
#ifndef MIRRORED_PETSC_H
#define MIRRORED_PETSC_H

#include <mirrored/petsc_mat.h>
#include <mirrored/petsc_package.h>
#include <mirrored/petsc_plex.h>
#include <mirrored/petsc_sf.h>
#include <mirrored/petsc_vec.h>

#endif
