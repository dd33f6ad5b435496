/* A sub-vector that is contiguous on every rank is a view. PETSc scatters any other. */
#include "petsc/vec/mirror.h"

static PetscErrorCode get_subvector(Vec vec, IS is, Vec *part);
static PetscErrorCode restore_subvector(Vec vec, IS is, Vec *part);

/* Collective. The block size is the IS's, else the Vec's if every rank has whole blocks. */
static PetscErrorCode find_run(Vec vec, IS is, PetscBool *is_run, PetscInt *first, PetscInt *count,
                               PetscInt *bs) {
  PetscFunctionBegin;
  PetscInt vec_bs = 1;
  PetscCall(ISGetLocalSize(is, count));
  PetscCall(ISGetBlockSize(is, bs));
  PetscCall(VecGetBlockSize(vec, &vec_bs));
  PetscCall(ISContiguousLocal(is, vec->map->rstart, vec->map->rend, first, is_run));
  int holds[] = {*is_run || !*count, *count % vec_bs == 0};
  PetscCallMPI(
      MPI_Allreduce(MPI_IN_PLACE, holds, 2, MPI_INT, MPI_MIN, PetscObjectComm((PetscObject)vec)));
  *is_run = holds[0] ? PETSC_TRUE : PETSC_FALSE;
  if (*bs <= 1 && holds[1]) *bs = vec_bs;
  if (!*count) *first = 0;
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode get_subvector(Vec vec, IS is, Vec *part) {
  PetscFunctionBegin;
  PetscBool is_run = PETSC_FALSE;
  PetscInt first = 0, count = 0, bs = 1, lock = 0;
  PetscCall(find_run(vec, is, &is_run, &first, &count, &bs));
  if (!is_run) {
    vec->ops->getsubvector = NULL;
    PetscErrorCode code = VecGetSubVector(vec, is, part);
    vec->ops->getsubvector = get_subvector;
    PetscCall(code);
    PetscFunctionReturn(PETSC_SUCCESS);
  }
  Mirror *mirror = NULL;
  Entries entries = {.is_shared = true};
  PetscCall(mirror_get(vec, &mirror));
  PetscCall(array_slice(mirror->entries.array, (size_t)first, (size_t)count, &entries.array));
  PetscCall(mirror_create(PetscObjectComm((PetscObject)vec), bs, entries, part));
  PetscCall(VecLockGet(vec, &lock));
  if (lock) PetscCall(VecLockReadPush(*part));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* The caller destroys a view, whose writes the whole has already seen. */
static PetscErrorCode restore_subvector(Vec vec, IS is, Vec *part) {
  PetscFunctionBegin;
  PetscObject scatter = NULL;
  PetscCall(PetscObjectQuery((PetscObject)*part, "VecGetSubVector_Scatter", &scatter));
  if (!scatter) PetscFunctionReturn(PETSC_SUCCESS);
  vec->ops->restoresubvector = NULL;
  PetscErrorCode code = VecRestoreSubVector(vec, is, part);
  vec->ops->restoresubvector = restore_subvector;
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

void set_subvector_operations(VecOps ops) {
  ops->getsubvector = get_subvector;
  ops->restoresubvector = restore_subvector;
}
