/* Making, duplicating and destroying a VECMIRRORED. */
#include <string.h>

#include "mesh/dat.h"
#include "petsc/faults.h"
#include "petsc/package.h"
#include "petsc/sets.h"
#include "petsc/vec/formulas.h"

static const char key[] = "Mirrored_Vec";

static PetscErrorCode duplicate_many(Vec vec, PetscInt count, Vec **copies);

/* A Vec of another type may have been given a copy of the list that the container is in. */
PetscErrorCode mirror_find(Vec vec, Mirror **mirror) {
  PetscFunctionBegin;
  PetscContainer container = NULL;
  *mirror = NULL;
  if (vec->ops->duplicatevecs != duplicate_many) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCall(PetscObjectQuery((PetscObject)vec, key, (PetscObject *)&container));
  if (container) PetscCall(PetscContainerGetPointer(container, (void **)mirror));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode mirror_get(Vec vec, Mirror **mirror) {
  PetscFunctionBegin;
  PetscCall(mirror_find(vec, mirror));
  const char *type = ((PetscObject)vec)->type_name;
  PetscCheck(*mirror, PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG,
             "the Vec's type is %s, not " VECMIRRORED, type ? type : "not set");
  PetscFunctionReturn(PETSC_SUCCESS);
}

void mirror_pass_name_on(const Mirror *mirror) {
  const char *name = ((PetscObject)mirror->vec)->name;
  if (!name) return;
  const Entries *entries = &mirror->entries;
  const char *old = mirrored_array_name(entries->array);
  if (entries->is_shared ? *old : strcmp(old, name) == 0) return;
  (void)(entries->dat ? mirrored_dat_set_name(entries->dat, name)
                      : mirrored_array_set_name(entries->array, name));
}

PetscErrorCode mirror_swap_entries(Mirror *mirror, Entries *entries) {
  PetscFunctionBegin;
  if (mirror->pointer.side) CALL_LOCAL(mirrored_pointer_release(&mirror->pointer));
  mirror->gets = 0;
  mirrored_private_stop_watching(&mirror->watcher);
  Entries old = mirror->entries;
  mirror->entries = *entries;
  *entries = old;
  if (mirror->entries.array)
    mirrored_private_watch(&mirror->watcher, mirror->entries.array,
                           &((PetscObject)mirror->vec)->state);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Operations on the Vec as a whole ---- */

static PetscErrorCode destroy(Vec vec) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  Entries entries = {0};
  PetscCall(mirror_get(vec, &mirror));
  PetscCall(mirror_swap_entries(mirror, &entries));
  PetscCall(entries_free(&entries));
  PetscCall(entries_free(&mirror->unplaced));
  formulas_release(mirror->formulas);
  PetscCall(PetscObjectCompose((PetscObject)vec, key, NULL));
  PetscCall(mirror->host.destroy(vec));
  PetscCall(PetscFree(mirror));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode become_mirrored(Vec vec, Entries entries);

static PetscErrorCode create_on_layout(PetscLayout layout, Vec *vec) {
  PetscFunctionBegin;
  PetscCall(PetscMirroredInitializePackage());
  PetscCall(VecCreate(layout->comm, vec));
  PetscCall(PetscLayoutReference(layout, &(*vec)->map));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Leaves no Vec behind if it fails. */
static PetscErrorCode finish_creating(Vec *vec, Entries entries) {
  PetscFunctionBegin;
  PetscErrorCode code = become_mirrored(*vec, entries);
  if (code) PetscCall(VecDestroy(vec));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* It inherits what a DM has attached and replaced, as a standard Vec's duplicate does. */
static PetscErrorCode duplicate(Vec vec, Vec *copy) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  Entries entries;
  PetscCall(mirror_get(vec, &mirror));
  const MirroredDat *dat = mirror->unplaced.array ? mirror->unplaced.dat : mirror->entries.dat;
  PetscCall(entries_create(mirror->context, vec->map->n, dat, &entries));
  PetscCall(create_on_layout(vec->map, copy));
  PetscObject from = (PetscObject)vec, to = (PetscObject)*copy;
  PetscCall(PetscObjectListDuplicate(from->olist, &to->olist));
  PetscCall(PetscFunctionListDuplicate(from->qlist, &to->qlist));
  PetscCall(finish_creating(copy, entries));
  *(*copy)->ops = *vec->ops;
  (*copy)->stash.donotstash = vec->stash.donotstash;
  (*copy)->stash.ignorenegidx = vec->stash.ignorenegidx;
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* A later PETSc's own puts them all in one host array. */
static PetscErrorCode duplicate_many(Vec vec, PetscInt count, Vec **copies) {
  PetscFunctionBegin;
  PetscCheck(count > 0, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
             "the number of duplicates is %" PetscInt_FMT, count);
  PetscCall(PetscMalloc1((size_t)count, copies));
  for (PetscInt i = 0; i < count; i++) {
    PetscErrorCode code = VecDuplicate(vec, *copies + i);
    if (code) PetscCall(i ? VecDestroyVecs(i, copies) : PetscFree(*copies));
    PetscCall(code);
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create_local_vector(Vec vec, Vec *local) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  Entries entries;
  PetscInt bs = 1;
  PetscCall(mirror_get(vec, &mirror));
  PetscCall(VecGetBlockSize(vec, &bs));
  PetscCall(entries_create(mirror->context, vec->map->n, NULL, &entries));
  PetscCall(mirror_create(PETSC_COMM_SELF, bs, entries, local));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Any rank may have set values, so each counts as having written: a Dat's ghosts go stale on all.
 */
static PetscErrorCode end_assembly(Vec vec) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  MirroredArray *none = NULL;
  PetscCall(mirror_get(vec, &mirror));
  if (mirror->host.assemblyend) PetscCall(mirror->host.assemblyend(vec));
  PetscCall(array_slice(mirror->entries.array, 0, 0, &none));
  MirroredStatus status = mirrored_array_fill(scalar_of(0), none);
  mirrored_array_destroy(none);
  CALL_LOCAL(status);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Making ---- */

/* With an empty layout in place of the Vec's, the standard type allocates no entries. */
static PetscErrorCode become_standard(Vec vec) {
  PetscFunctionBegin;
  PetscLayout layout = vec->map;
  PetscMPIInt ranks = 1;
  PetscInt bs = 1, *ranges = NULL;
  PetscCallMPI(MPI_Comm_size(layout->comm, &ranks));
  PetscCall(PetscLayoutGetBlockSize(layout, &bs));
  PetscCall(PetscCalloc1((size_t)ranks + 1, &ranges));
  PetscCall(PetscObjectChangeTypeName((PetscObject)vec, NULL));
  PetscCall(PetscLayoutCreateFromRanges(layout->comm, ranges, PETSC_OWN_POINTER, bs, &vec->map));
  PetscErrorCode code = VecSetType(vec, ranks == 1 ? VECSEQ : VECMPI);
  PetscCall(PetscLayoutDestroy(&vec->map));
  vec->map = layout;
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* The layout is set up. It takes the entries over, even if it fails. */
static PetscErrorCode become_mirrored(Vec vec, Entries entries) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  PetscContainer container = NULL;
  Formulas *formulas = NULL;
  PetscErrorCode code = formulas_acquire(mirrored_array_context(entries.array), &formulas);
  if (code) PetscCall(entries_free(&entries));
  PetscCall(code);
  PetscCall(become_standard(vec));
  PetscCall(PetscNew(&mirror));
  mirror->vec = vec;
  mirror->host = *vec->ops;
  mirror->context = mirrored_array_context(entries.array);
  mirror->formulas = formulas;
  PetscCall(mirror_swap_entries(mirror, &entries));
  PetscCall(PetscContainerCreate(PETSC_COMM_SELF, &container));
  PetscCall(PetscContainerSetPointer(container, mirror));
  PetscCall(PetscObjectCompose((PetscObject)vec, key, (PetscObject)container));
  PetscCall(PetscContainerDestroy(&container));

  VecOps ops = vec->ops;
  ops->destroy = destroy;
  ops->duplicate = duplicate;
  ops->duplicatevecs = duplicate_many;
  ops->createlocalvector = create_local_vector;
  ops->assemblyend = end_assembly;
  ops->setfromoptions = NULL; /* it would replace assemblyend */
  set_host_array_operations(ops);
  set_subvector_operations(ops);
  set_update_operations(ops);
  set_dot_operations(ops);
  set_reduction_operations(ops);
  /* Otherwise PETSc never says that a read array is back, and FBCGSR and IBCGS keep using arrays
   * that they have restored. */
  vec->petscnative = PETSC_FALSE;
  PetscCall(PetscObjectStateIncrease((PetscObject)vec)); /* a new standard Vec has norms of zero */
  PetscCall(PetscObjectChangeTypeName((PetscObject)vec, VECMIRRORED));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create_by_name(Vec vec) {
  PetscFunctionBegin;
  MirroredContext *context = NULL;
  Entries entries;
  PetscCall(package_context_for_type(&context));
  PetscCall(PetscLayoutSetUp(vec->map));
  PetscCall(entries_create(context, vec->map->n, NULL, &entries));
  PetscCall(become_mirrored(vec, entries));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode vec_register(void) {
  return VecRegister(VECMIRRORED, create_by_name);
}

PetscErrorCode vec_create_like(PetscLayout layout, MirroredContext *context, const MirroredDat *dat,
                               Vec *vec) {
  PetscFunctionBegin;
  Entries entries;
  PetscCall(entries_create(context, layout->n, dat, &entries));
  PetscCall(create_on_layout(layout, vec));
  PetscCall(finish_creating(vec, entries));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create_sized(MPI_Comm comm, size_t count, PetscInt bs, Vec *vec) {
  PetscFunctionBegin;
  PetscCheck(count <= PETSC_MAX_INT, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
             "%zu entries need a PETSc with 64-bit indices", count);
  PetscCall(PetscMirroredInitializePackage());
  PetscCall(VecCreate(comm, vec));
  PetscCall(VecSetSizes(*vec, (PetscInt)count, PETSC_DETERMINE));
  if (bs > 0) PetscCall(VecSetBlockSize(*vec, bs));
  PetscCall(PetscLayoutSetUp((*vec)->map));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode mirror_create(MPI_Comm comm, PetscInt bs, Entries entries, Vec *vec) {
  PetscFunctionBegin;
  *vec = NULL;
  PetscErrorCode code = create_sized(comm, mirrored_array_count(entries.array), bs, vec);
  if (code) {
    PetscCall(entries_free(&entries));
    PetscCall(VecDestroy(vec));
  }
  PetscCall(code);
  PetscCall(finish_creating(vec, entries));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- The application's calls ---- */

MirroredType PetscMirroredScalarType(void) {
  return SCALAR_TYPE;
}

PetscErrorCode VecCreateMirroredWithDat(MirroredDat *dat, Vec *vec) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(vec);
  *vec = NULL;
  CHECK_NOT_NULL(dat);
  MPI_Comm comm = MPI_COMM_NULL;
  PetscCall(set_agree(dat->set, check_scalar_type("Dat", mirrored_dat_name(dat), dat->owned)));
  PetscCall(set_communicator(dat->set, &comm));
  mirrored_dat_retain(dat);
  PetscCall(mirror_create(comm, (PetscInt)dat->components, entries_of_dat(dat), vec));
  if (*mirrored_dat_name(dat))
    PetscCall(PetscObjectSetName((PetscObject)*vec, mirrored_dat_name(dat)));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode VecCreateMirroredWithArray(MPI_Comm comm, MirroredArray *array, Vec *vec) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(vec);
  *vec = NULL;
  CHECK_NOT_NULL(array);
  Faults faults = {.comm = comm, .subject = "making a Vec"};
  faults_check(&faults, check_scalar_type("array", mirrored_array_name(array), array));
  PetscCall(faults_raise(&faults));
  size_t row = 1;
  for (int axis = 1; axis < mirrored_array_ndim(array); axis++)
    row *= mirrored_array_shape(array)[axis];
  Entries entries;
  PetscCall(entries_share(array, &entries));
  PetscCall(mirror_create(comm, (PetscInt)row, entries, vec));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode VecMirroredGetArray(Vec vec, MirroredArray **array) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(array);
  *array = NULL;
  CHECK_NOT_NULL(vec);
  Mirror *mirror = NULL;
  PetscCall(mirror_get(vec, &mirror));
  *array = mirror->entries.array;
  PetscFunctionReturn(PETSC_SUCCESS);
}
