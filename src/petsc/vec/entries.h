/* Where a VECMIRRORED keeps its values. */
#ifndef PETSC_VEC_ENTRIES_H
#define PETSC_VEC_ENTRIES_H

#include <mirrored/mesh.h>

#include <petscsys.h>

/* It owns each of these that is not NULL. */
typedef struct {
  MirroredArray *array; /* never the application's handle, whose end must end a borrow */
  MirroredDat *dat;     /* if array is its owned rows */
  PetscScalar *memory;  /* from VecReplaceArray */
  bool is_shared;       /* with the application, or with a Vec that this is part of */
} Entries;

/* Zeros: a Dat like `like` or, if that is NULL, an array. */
PetscErrorCode entries_create(MirroredContext *context, PetscInt count, const MirroredDat *like,
                              Entries *entries);

/* Takes a reference to the Dat over. */
Entries entries_of_dat(MirroredDat *dat);

PetscErrorCode entries_share(MirroredArray *array, Entries *entries);
PetscErrorCode entries_free(Entries *entries);

/* A one-dimensional view of some of the array's elements. */
PetscErrorCode array_slice(MirroredArray *array, size_t first, size_t count, MirroredArray **view);

#endif
