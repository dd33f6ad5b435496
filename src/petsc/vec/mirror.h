/* A VECMIRRORED from the inside. It is a VECSEQ or a VECMPI with no array of its own, so PETSc's
 * code for it works through the host, and the operations of a solver are replaced. */
#ifndef PETSC_VEC_MIRROR_H
#define PETSC_VEC_MIRROR_H

#include <mirrored/petsc_package.h>

#include <petsc/private/vecimpl.h>

#include "array/watch.h"
#include "petsc/scalars.h"
#include "petsc/vec/entries.h"
#include "petsc/vec/vec.h"

typedef struct Formulas Formulas;

typedef struct {
  Vec vec;
  struct _VecOps host; /* those of the type that it was made from */
  MirroredContext *context;
  Formulas *formulas;
  Entries entries;
  Entries unplaced; /* what VecResetArray brings back */
  Watcher watcher;  /* raises the Vec's state, so that PETSc forgets its cached norms */

  /* PETSc holds read and write arrays of one Vec together, so they share one host pointer. */
  size_t gets;
  MirroredAccess access;
  MirroredPointer pointer;
  size_t suspensions;
} Mirror;

/* ---- type.c ---- */

/* NULL for a Vec of another type. */
PetscErrorCode mirror_find(Vec vec, Mirror **mirror);

/* For an operation of the type. */
PetscErrorCode mirror_get(Vec vec, Mirror **mirror);

/* Has the log and messages call the entries by the Vec's name. Shared ones keep a name that they
 * have. PETSc tells a type nothing of a new name, so this comes before each use. */
void mirror_pass_name_on(const Mirror *mirror);

/* Collective. Takes the entries over, also if it fails. bs may be PETSC_DECIDE. */
PetscErrorCode mirror_create(MPI_Comm comm, PetscInt bs, Entries entries, Vec *vec);

/* Makes *entries the Vec's, and gives back what it had. Arrays that are still out are forgotten. */
PetscErrorCode mirror_swap_entries(Mirror *mirror, Entries *entries);

/* ---- host_arrays.c ---- */

/* Between these the host pointer is not held, so that the entries can be used on either side.
 * Afterwards the arrays that are out have the new values. */
PetscErrorCode mirror_suspend(Mirror *mirror);
PetscErrorCode mirror_resume(Mirror *mirror);

/* ---- Each file puts its operations into the table ---- */

void set_host_array_operations(VecOps ops);
void set_subvector_operations(VecOps ops);
void set_update_operations(VecOps ops);
void set_dot_operations(VecOps ops);
void set_reduction_operations(VecOps ops);

#endif
