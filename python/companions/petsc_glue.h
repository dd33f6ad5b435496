/* libmirrored-petsc in types that need no PETSc header: the module mirrored._petsc_glue. A PETSc
 * object is its address, a communicator is its Fortran handle, and a result is a PetscErrorCode. */
#ifndef COMPANIONS_PETSC_GLUE_H
#define COMPANIONS_PETSC_GLUE_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  int major, minor;
  int scalar; /* a MirroredType */
  int index_bytes;
} PetscBuild;

/* The PETSc that this was compiled for. It makes no call to the one that is loaded. */
PetscBuild petsc_build(void);

int vec_of_dat(void *dat, uintptr_t *vec);
int vec_of_dats(int count, void *dats, uintptr_t *vec);
int vec_of_array(int comm, void *array, uintptr_t *vec);
int vec_get_dat(uintptr_t vec, void *set, int components, int access, void *dat);
int vec_restore_dat(uintptr_t vec, void *dat);

int mat_of_matrix(void *matrix, uintptr_t *mat);
int mat_of_loop(void *loop, size_t input, size_t output, uintptr_t *mat);
int mat_set_diagonal_loop(uintptr_t mat, void *loop, size_t output);

int object_release(uintptr_t object);

#endif
