#include "petsc/vec/entries.h"

#include <mirrored/halo.h>

#include "mesh/dat.h"
#include "petsc/scalars.h"

PetscErrorCode array_slice(MirroredArray *array, size_t first, size_t count, MirroredArray **view) {
  PetscFunctionBegin;
  MirroredArray *flat = NULL;
  CALL_LOCAL(mirrored_array_reshape(array, 1, (size_t[]){mirrored_array_count(array)}, &flat));
  MirroredStatus status = mirrored_array_view(flat, first, count, view);
  mirrored_array_destroy(flat);
  CALL_LOCAL(status);
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode entries_share(MirroredArray *array, Entries *entries) {
  PetscFunctionBegin;
  *entries = (Entries){.is_shared = true};
  CALL_LOCAL(mirrored_array_reshape(array, mirrored_array_ndim(array), mirrored_array_shape(array),
                                    &entries->array));
  PetscFunctionReturn(PETSC_SUCCESS);
}

Entries entries_of_dat(MirroredDat *dat) {
  mirrored_array_retain(mirrored_dat_owned(dat));
  return (Entries){.array = mirrored_dat_owned(dat), .dat = dat, .is_shared = true};
}

PetscErrorCode entries_create(MirroredContext *context, PetscInt count, const MirroredDat *like,
                              Entries *entries) {
  PetscFunctionBegin;
  *entries = (Entries){0};
  if (like) {
    MirroredDat *dat = NULL;
    CALL_LOCAL(mirrored_dat_create(like->set, SCALAR_TYPE, like->components, &dat));
    mirrored_dat_allow_uneven_writes(dat, like->allows_uneven_writes);
    *entries = entries_of_dat(dat);
  } else {
    CALL_LOCAL(
        mirrored_array_create(context, SCALAR_TYPE, 1, (size_t[]){(size_t)count}, &entries->array));
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode entries_free(Entries *entries) {
  PetscFunctionBegin;
  CALL_LOCAL(mirrored_array_destroy(entries->array));
  mirrored_dat_destroy(entries->dat);
  void *memory = entries->memory;
  *entries = (Entries){0};
  PetscCall(PetscFree(memory));
  PetscFunctionReturn(PETSC_SUCCESS);
}
