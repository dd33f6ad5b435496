#include "petsc_glue.h"

#include <mirrored/petsc.h>

static void *at(uintptr_t address) {
  return (void *)address; // NOLINT(performance-no-int-to-ptr): petsc4py gives numbers
}

PetscBuild petsc_build(void) {
  return (PetscBuild){PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR, (int)PetscMirroredScalarType(),
                      (int)sizeof(PetscInt)};
}

int vec_of_dat(void *dat, uintptr_t *vec) {
  Vec made = NULL;
  PetscErrorCode code = VecCreateMirroredWithDat(dat, &made);
  *vec = (uintptr_t)made;
  return (int)code;
}

int vec_of_dats(int count, void *dats, uintptr_t *vec) {
  Vec made = NULL;
  PetscErrorCode code = VecCreateMirroredNest(count, dats, &made);
  *vec = (uintptr_t)made;
  return (int)code;
}

int vec_of_array(int comm, void *array, uintptr_t *vec) {
  Vec made = NULL;
  PetscErrorCode code = VecCreateMirroredWithArray(MPI_Comm_f2c(comm), array, &made);
  *vec = (uintptr_t)made;
  return (int)code;
}

int vec_get_dat(uintptr_t vec, void *set, int components, int access, void *dat) {
  return (int)VecGetMirroredDat(at(vec), set, components, (MirroredAccess)access, dat);
}

int vec_restore_dat(uintptr_t vec, void *dat) {
  return (int)VecRestoreMirroredDat(at(vec), dat);
}

int mat_of_matrix(void *matrix, uintptr_t *mat) {
  Mat made = NULL;
  PetscErrorCode code = MatCreateMirroredWithMatrix(matrix, &made);
  *mat = (uintptr_t)made;
  return (int)code;
}

int mat_of_loop(void *loop, size_t input, size_t output, uintptr_t *mat) {
  Mat made = NULL;
  PetscErrorCode code = MatCreateMirroredWithParloop(loop, input, output, &made);
  *mat = (uintptr_t)made;
  return (int)code;
}

int mat_set_diagonal_loop(uintptr_t mat, void *loop, size_t output) {
  return (int)MatMirroredSetDiagonalParloop(at(mat), loop, output);
}

int object_release(uintptr_t object) {
  PetscObject held = at(object);
  return (int)PetscObjectDestroy(&held);
}
