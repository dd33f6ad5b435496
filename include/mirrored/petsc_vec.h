/* Vecs whose entries are a MirroredArray's, and any Vec as a Dat. The type of the array or the Dat
 * must be that of PetscScalar. */
#ifndef MIRRORED_PETSC_VEC_H
#define MIRRORED_PETSC_VEC_H

#include <petscvec.h>

#include <mirrored/mpi.h>

MIRRORED_BEGIN_DECLS

/* The Vec type, for VecSetType and -vec_type. */
#define VECMIRRORED "mirrored"

/* The MirroredType of PetscScalar. [query] */
MIRRORED_API MirroredType PetscMirroredScalarType(void);

/* A Vec over the Dat's owned rows that shares its memory and availability for as long as either
 * lives. Its block size is the Dat's components. It has the ranks of a distributed set, and is
 * otherwise sequential. Each duplicate has a Dat of its own. Free it with VecDestroy.
 * [makes vec, keeps dat | ARG_NULL ARG_OUTOFRANGE ARG_WRONG MEM LIB | no copy |
 * collective if distributed] */
MIRRORED_API PetscErrorCode VecCreateMirroredWithDat(MirroredDat *dat, Vec *vec);

/* The same over all of an array, which is this rank's part. The block size is that of a row.
 * [makes vec, shares array | ARG_NULL ARG_OUTOFRANGE ARG_WRONG MEM LIB | no copy | collective] */
MIRRORED_API PetscErrorCode VecCreateMirroredWithArray(MPI_Comm comm, MirroredArray *array,
                                                       Vec *vec);

/* A VECNEST of Vecs over the Dats. Unlike one from VecCreateNest, it forgets its cached norms when
 * a Dat is written, and so do its duplicates.
 * [makes vec, keeps dats | ARG_NULL ARG_OUTOFRANGE ARG_NOTSAMECOMM ARG_WRONG MEM LIB |
 * no copy | collective if distributed] */
MIRRORED_API PetscErrorCode VecCreateMirroredNest(PetscInt count, MirroredDat *const dats[],
                                                  Vec *vec);

/* The array behind any VECMIRRORED, such as a duplicate that a solver made.
 * [lends array | ARG_NULL ARG_WRONG | no copy | local] */
MIRRORED_API PetscErrorCode VecMirroredGetArray(Vec vec, MirroredArray **array);

/* Any Vec as a Dat of set, with that many components, until it is restored; leave the Vec alone
 * meanwhile. access is what you will do to the owned rows: with WRITE, they start with unspecified
 * values, and INC, MIN and MAX count as READ_WRITE.
 *
 * A Vec that has a Dat of that set gives it. One on a serial set lends its memory; that of another
 * context is first brought to the host. Any other is copied on the active side: in unless for
 * WRITE, and out unless for READ.
 * [lends dat | ARG_NULL ARG_OUTOFRANGE ARG_SIZ, library errors | as above |
 * logically collective] */
MIRRORED_API PetscErrorCode VecGetMirroredDat(Vec vec, MirroredSet *set, PetscInt components,
                                              MirroredAccess access, MirroredDat **dat);

/* Brings the Vec up to date, and clears *dat. What was written goes to the host for a Vec of
 * another type or context, and a Dat that is a copy is read on the active side. Loops that are
 * still bound to the Dat must be bound again before they run.
 * [as above | ARG_NULL, library errors | as above | logically collective] */
MIRRORED_API PetscErrorCode VecRestoreMirroredDat(Vec vec, MirroredDat **dat);

MIRRORED_END_DECLS

#endif
