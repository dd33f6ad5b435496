/* What PETSc's objects need to know of a set. */
#ifndef PETSC_SETS_H
#define PETSC_SETS_H

#include <mirrored/mesh.h>

#include <petscsys.h>

bool set_is_distributed(const MirroredSet *set);

/* A communicator of the set's ranks, not to be freed. It is PETSC_COMM_SELF for a serial set. */
PetscErrorCode set_communicator(const MirroredSet *set, MPI_Comm *comm);

/* Collective. An error on every rank if status is one on any. */
PetscErrorCode set_agree(const MirroredSet *set, MirroredStatus status);

#endif
