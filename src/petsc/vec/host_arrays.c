/* PETSc's arrays: getting one is acquiring a host pointer, and placing one is borrowing it. */
#include "array/guard.h"
#include "petsc/vec/mirror.h"

/* ---- Getting ---- */

/* The host's block stays where it is, so each acquisition gives the same address. PETSc relies on
 * that even after a restore, as in DMCompositeGetAccess. */
static PetscErrorCode acquire(Mirror *mirror, MirroredAccess access) {
  PetscFunctionBegin;
  mirror_pass_name_on(mirror);
  mirrored_private_keep_host_open(mirror->entries.array);
  CALL_LOCAL(
      mirrored_array_acquire(mirror->entries.array, MIRRORED_HOST, access, &mirror->pointer));
  mirror->access = access == MIRRORED_READ ? MIRRORED_READ : MIRRORED_READ_WRITE;
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode release(Mirror *mirror) {
  PetscFunctionBegin;
  if (mirror->pointer.side) CALL_LOCAL(mirrored_pointer_release(&mirror->pointer));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode get(Vec vec, MirroredAccess access, PetscScalar **entries) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  PetscCall(mirror_get(vec, &mirror));
  PetscCheck(!mirror->suspensions, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONGSTATE,
             "the Vec is in use as a Dat; call VecRestoreMirroredDat first");
  /* Programs leave a standard Vec's zeros unwritten, so keep the values where that copies nothing.
   */
  if (access == MIRRORED_WRITE &&
      (mirrored_array_availability(mirror->entries.array) & MIRRORED_ON_HOST))
    access = MIRRORED_READ_WRITE;
  if (!mirror->gets) {
    PetscCall(acquire(mirror, access));
  } else if (access != MIRRORED_READ && mirror->access == MIRRORED_READ) {
    PetscCall(release(mirror));
    PetscErrorCode code = acquire(mirror, MIRRORED_READ_WRITE);
    if (code) PetscCall(acquire(mirror, MIRRORED_READ));
    PetscCall(code);
  }
  mirror->gets++;
  *entries = (PetscScalar *)mirror->pointer.read;
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode get_array(Vec vec, PetscScalar **entries) {
  return get(vec, MIRRORED_READ_WRITE, entries);
}

static PetscErrorCode get_array_write(Vec vec, PetscScalar **entries) {
  return get(vec, MIRRORED_WRITE, entries);
}

static PetscErrorCode get_array_read(Vec vec, const PetscScalar **entries) {
  return get(vec, MIRRORED_READ, (PetscScalar **)entries);
}

/* A standard Vec lets a restore differ in kind from its get, or have none. */
static PetscErrorCode restore_array(Vec vec, PetscScalar **entries) {
  PetscFunctionBegin;
  (void)entries;
  Mirror *mirror = NULL;
  PetscCall(mirror_get(vec, &mirror));
  if (mirror->gets && --mirror->gets == 0) PetscCall(release(mirror));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode restore_array_read(Vec vec, const PetscScalar **entries) {
  return restore_array(vec, (PetscScalar **)entries);
}

PetscErrorCode mirror_suspend(Mirror *mirror) {
  PetscFunctionBegin;
  if (!mirror->gets) PetscFunctionReturn(PETSC_SUCCESS);
  mirror->suspensions++;
  PetscCall(release(mirror));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode mirror_resume(Mirror *mirror) {
  PetscFunctionBegin;
  if (mirror->suspensions && --mirror->suspensions == 0 && mirror->gets)
    PetscCall(acquire(mirror, mirror->access));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Placing ---- */

static PetscErrorCode wrap(const Mirror *mirror, const PetscScalar *memory, Entries *entries) {
  PetscFunctionBegin;
  const PetscInt count = mirror->vec->map->n;
  if (!memory) PetscCall(entries_create(mirror->context, count, NULL, entries));
  if (!memory) PetscFunctionReturn(PETSC_SUCCESS);
  *entries = (Entries){.is_shared = true};
  CALL_LOCAL(mirrored_array_wrap_host(mirror->context, SCALAR_TYPE, 1, (size_t[]){(size_t)count},
                                      (void *)memory, &entries->array));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode check_unplaced(const Mirror *mirror) {
  PetscFunctionBegin;
  PetscCheck(!mirror->unplaced.array, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONGSTATE,
             "the Vec already has a placed array; call VecResetArray first");
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode place_array(Vec vec, const PetscScalar *memory) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  PetscCall(mirror_get(vec, &mirror));
  PetscCall(check_unplaced(mirror));
  PetscCall(wrap(mirror, memory, &mirror->unplaced));
  PetscCall(mirror_swap_entries(mirror, &mirror->unplaced));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* The end of the borrow brings the caller's memory up to date. If that is refused, it stays placed.
 */
static PetscErrorCode reset_array(Vec vec) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  PetscCall(mirror_get(vec, &mirror));
  if (!mirror->unplaced.array) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCall(mirror_swap_entries(mirror, &mirror->unplaced));
  PetscErrorCode code = entries_free(&mirror->unplaced);
  if (code) PetscCall(mirror_swap_entries(mirror, &mirror->unplaced));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Entries that others share get the new values instead, so that the sharing goes on. */
static PetscErrorCode replace_array(Vec vec, const PetscScalar *memory) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  Entries entries;
  PetscCall(mirror_get(vec, &mirror));
  PetscCall(reset_array(vec));
  if (mirror->entries.is_shared) {
    const size_t bytes = (size_t)vec->map->n * sizeof *memory;
    CALL_LOCAL(mirrored_array_write(mirror->entries.array, bytes, memory));
    PetscCall(PetscFree(mirror->entries.memory));
    mirror->entries.memory = (PetscScalar *)memory;
    PetscFunctionReturn(PETSC_SUCCESS);
  }
  PetscCall(wrap(mirror, memory, &entries));
  entries.memory = (PetscScalar *)memory;
  entries.is_shared = false;
  PetscCall(mirror_swap_entries(mirror, &entries));
  PetscCall(entries_free(&entries));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Local vectors ---- */

/* NULL unless local can take vec's array itself. */
static PetscErrorCode find_local(Vec vec, Vec local, Mirror **mirror, Mirror **local_mirror) {
  PetscFunctionBegin;
  PetscCall(mirror_get(vec, mirror));
  PetscCall(mirror_find(local, local_mirror));
  if (*local_mirror && (*local_mirror)->context != (*mirror)->context) *local_mirror = NULL;
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode lend(Vec vec, Vec local, MirroredAccess access) {
  PetscFunctionBegin;
  Mirror *mirror = NULL, *local_mirror = NULL;
  PetscCall(find_local(vec, local, &mirror, &local_mirror));
  if (access != MIRRORED_READ) PetscCall(VecSetErrorIfLocked(vec, 1));
  if (local_mirror) {
    PetscCall(check_unplaced(local_mirror));
    PetscCall(entries_share(mirror->entries.array, &local_mirror->unplaced));
    PetscCall(mirror_swap_entries(local_mirror, &local_mirror->unplaced));
    PetscFunctionReturn(PETSC_SUCCESS);
  }
  PetscScalar *entries = NULL;
  PetscCall(get(vec, access, &entries));
  PetscErrorCode code = VecPlaceArray(local, entries);
  if (code) PetscCall(restore_array(vec, NULL));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode get_local_vector(Vec vec, Vec local) {
  return lend(vec, local, MIRRORED_READ_WRITE);
}

static PetscErrorCode get_local_vector_read(Vec vec, Vec local) {
  return lend(vec, local, MIRRORED_READ);
}

static PetscErrorCode restore_local_vector(Vec vec, Vec local) {
  PetscFunctionBegin;
  Mirror *mirror = NULL, *local_mirror = NULL;
  PetscCall(find_local(vec, local, &mirror, &local_mirror));
  PetscCall(VecResetArray(local));
  if (!local_mirror) PetscCall(restore_array(vec, NULL));
  PetscFunctionReturn(PETSC_SUCCESS);
}

void set_host_array_operations(VecOps ops) {
  ops->getarray = get_array;
  ops->getarraywrite = get_array_write;
  ops->getarrayread = get_array_read;
  ops->restorearray = ops->restorearraywrite = restore_array;
  ops->restorearrayread = restore_array_read;
  ops->placearray = place_array;
  ops->resetarray = reset_array;
  ops->replacearray = replace_array;
  ops->getlocalvector = get_local_vector;
  ops->getlocalvectorread = get_local_vector_read;
  ops->restorelocalvector = ops->restorelocalvectorread = restore_local_vector;
}
