#include "petsc/sets.h"

#include "mesh/set.h"
#include "mpi/group.h"
#include "petsc/errors.h"

bool set_is_distributed(const MirroredSet *set) {
  return set->transport != NULL;
}

/* PETSc's own is better where it has the same ranks, since default viewers belong to it. */
PetscErrorCode set_communicator(const MirroredSet *set, MPI_Comm *comm) {
  PetscFunctionBegin;
  *comm = PETSC_COMM_SELF;
  if (!set->transport) PetscFunctionReturn(PETSC_SUCCESS);
  MPI_Comm own = ((const Group *)set->transport)->comm;
  int likeness = MPI_UNEQUAL;
  PetscCallMPI(MPI_Comm_compare(own, PETSC_COMM_WORLD, &likeness));
  *comm = likeness == MPI_CONGRUENT ? PETSC_COMM_WORLD : own;
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode set_agree(const MirroredSet *set, MirroredStatus status) {
  PetscFunctionBegin;
  CALL_LOCAL(set->transport ? mirrored_private_agree(set->transport, status) : status);
  PetscFunctionReturn(PETSC_SUCCESS);
}
