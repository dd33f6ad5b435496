/* A VECNEST caches norms of its own, so it too must hear of writes to its parts. */
#include "petsc/vec/mirror.h"

static const char key[] = "Mirrored_Nest";

typedef struct {
  Entries entries; /* so that the array outlives a part that is replaced */
  Watcher watcher;
} Part;

typedef struct {
  PetscErrorCode (*duplicate)(Vec vec, Vec *copy);
  PetscErrorCode (*destroy)(Vec vec);
  PetscInt count;
  Part *parts;
} Nest;

static PetscErrorCode watch_parts(Vec vec);

static PetscErrorCode watch_or_destroy(Vec *vec) {
  PetscFunctionBegin;
  PetscErrorCode code = watch_parts(*vec);
  if (code) PetscCall(VecDestroy(vec));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode find_nest(Vec vec, Nest **nest) {
  PetscFunctionBegin;
  PetscContainer container = NULL;
  PetscCall(PetscObjectQuery((PetscObject)vec, key, (PetscObject *)&container));
  PetscCall(PetscContainerGetPointer(container, (void **)nest));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode duplicate(Vec vec, Vec *copy) {
  PetscFunctionBegin;
  Nest *nest = NULL;
  PetscCall(find_nest(vec, &nest));
  PetscCall(nest->duplicate(vec, copy));
  PetscCall(watch_or_destroy(copy));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode destroy(Vec vec) {
  PetscFunctionBegin;
  Nest *nest = NULL;
  PetscCall(find_nest(vec, &nest));
  for (PetscInt i = 0; i < nest->count; i++) {
    mirrored_private_stop_watching(&nest->parts[i].watcher);
    PetscCall(entries_free(&nest->parts[i].entries));
  }
  PetscCall(PetscObjectCompose((PetscObject)vec, key, NULL));
  PetscCall(nest->destroy(vec));
  PetscCall(PetscFree(nest->parts));
  PetscCall(PetscFree(nest));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode watch_parts(Vec vec) {
  PetscFunctionBegin;
  Nest *nest = NULL;
  Vec *vecs = NULL;
  PetscContainer container = NULL;
  PetscCall(PetscNew(&nest));
  PetscCall(VecNestGetSubVecs(vec, &nest->count, &vecs));
  PetscCall(PetscCalloc1((size_t)nest->count, &nest->parts));
  PetscCall(PetscContainerCreate(PETSC_COMM_SELF, &container));
  PetscCall(PetscContainerSetPointer(container, nest));
  PetscCall(PetscObjectCompose((PetscObject)vec, key, (PetscObject)container));
  PetscCall(PetscContainerDestroy(&container));
  nest->duplicate = vec->ops->duplicate;
  nest->destroy = vec->ops->destroy;
  vec->ops->duplicate = duplicate;
  vec->ops->destroy = destroy;
  for (PetscInt i = 0; i < nest->count; i++) {
    Mirror *mirror = NULL;
    Part *part = &nest->parts[i];
    PetscCall(mirror_find(vecs[i], &mirror));
    if (!mirror) continue;
    PetscCall(entries_share(mirror->entries.array, &part->entries));
    mirrored_private_watch(&part->watcher, part->entries.array, &((PetscObject)vec)->state);
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create_nest(PetscInt count, MirroredDat *const dats[], Vec *vecs, Vec *vec) {
  PetscFunctionBegin;
  for (PetscInt i = 0; i < count; i++) {
    int likeness = MPI_UNEQUAL;
    PetscCall(VecCreateMirroredWithDat(dats[i], &vecs[i]));
    PetscCallMPI(MPI_Comm_compare(vecs[0]->map->comm, vecs[i]->map->comm, &likeness));
    PetscCheck(likeness == MPI_IDENT || likeness == MPI_CONGRUENT, PETSC_COMM_SELF,
               PETSC_ERR_ARG_NOTSAMECOMM, "Dats 0 and %" PetscInt_FMT " are over different ranks",
               i);
  }
  PetscCall(VecCreateNest(vecs[0]->map->comm, count, NULL, vecs, vec));
  PetscCall(watch_or_destroy(vec));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode VecCreateMirroredNest(PetscInt count, MirroredDat *const dats[], Vec *vec) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(vec);
  *vec = NULL;
  CHECK_NOT_NULL(dats);
  PetscCheck(count > 0, PETSC_COMM_SELF, PETSC_ERR_ARG_OUTOFRANGE,
             "a nest needs 1 or more Dats, not %" PetscInt_FMT, count);
  Vec *vecs = NULL;
  PetscCall(PetscCalloc1((size_t)count, &vecs));
  PetscErrorCode code = create_nest(count, dats, vecs, vec);
  for (PetscInt i = 0; i < count; i++) PetscCall(VecDestroy(&vecs[i]));
  PetscCall(PetscFree(vecs));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}
