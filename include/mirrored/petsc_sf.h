/* Distributed sets from PETSc's star forests. */
#ifndef MIRRORED_PETSC_SF_H
#define MIRRORED_PETSC_SF_H

#include <petscis.h>
#include <petscsf.h>

#include <mirrored/mpi.h>

MIRRORED_BEGIN_DECLS

/* Bad input on one rank is an error on all. A distributed set with a row for each of this rank's n
 * local indices. The leaves of sf, anywhere among them, are ghosts of their roots, and all other
 * indices are owned. So roots and leaves share one index space, and no leaf's root is a leaf too:
 * as in a DMPlex's point SF, or what PetscSFCreateSectionSF makes of it with one local section on
 * both sides, but not in the SF of DMGetSectionSF. An sf with no graph, as a serial DM has, means
 * no ghosts.
 *
 * The owned rows keep the order of their indices, and so do the ghosts after them. Entry i of rows,
 * a sequential IS, is the row of index i; pass NULL to do without. Free the two with
 * mirrored_set_destroy and ISDestroy. Neither needs sf to live on.
 * [makes set rows, keeps context | ARG_NULL ARG_WRONG LIB | no copy | collective] */
MIRRORED_API PetscErrorCode PetscSFCreateMirroredSet(PetscSF sf, PetscInt n,
                                                     MirroredContext *context, MirroredSet **set,
                                                     IS *rows);

MIRRORED_END_DECLS

#endif
