/* The points that ranks share. */
#include "petsc/plex/plex.h"

PetscErrorCode leaves_get(DM dm, Leaves *leaves) {
  PetscFunctionBegin;
  PetscInt roots;
  PetscCall(DMGetPointSF(dm, &leaves->sf));
  PetscCall(PetscSFGetGraph(leaves->sf, &roots, &leaves->count, &leaves->points, &leaves->roots));
  if (roots < 0) *leaves = (Leaves){0};
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode leaves_update(const Leaves *leaves, PetscInt *values) {
  PetscFunctionBegin;
  if (!leaves->sf) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCall(PetscSFBcastBegin(leaves->sf, MPIU_INT, values, values, MPI_REPLACE));
  PetscCall(PetscSFBcastEnd(leaves->sf, MPIU_INT, values, values, MPI_REPLACE));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode leaves_combine(const Leaves *leaves, MPI_Op op, PetscInt *values) {
  PetscFunctionBegin;
  if (!leaves->sf) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCall(PetscSFReduceBegin(leaves->sf, MPIU_INT, values, values, op));
  PetscCall(PetscSFReduceEnd(leaves->sf, MPIU_INT, values, values, op));
  PetscFunctionReturn(PETSC_SUCCESS);
}
