/* Distributed sets from star forests. */
#include <mirrored/petsc_sf.h>

#include "petsc/faults.h"

enum { GHOST = -1 };

typedef struct {
  PetscSF sf;
  PetscMPIInt ranks;
  PetscInt indices;
  PetscInt roots, leaves;     /* roots is negative if there is no graph */
  const PetscInt *locals;     /* NULL if leaf i is index i */
  const PetscSFNode *remotes; /* of each leaf */
  PetscInt *rows;             /* of each index */
  PetscInt *root_rows;        /* of each index that is a leaf: its root's row, on the root's rank */
  int *owner_rank;            /* these two are for each ghost */
  int64_t *owner_row;
  Faults faults;
} Forest;

static PetscInt leaf_index(const Forest *forest, PetscInt leaf) {
  return forest->locals ? forest->locals[leaf] : leaf;
}

static PetscErrorCode read_graph(Forest *forest) {
  PetscFunctionBegin;
  PetscCall(PetscObjectGetComm((PetscObject)forest->sf, &forest->faults.comm));
  PetscCallMPI(MPI_Comm_size(forest->faults.comm, &forest->ranks));
  PetscCall(PetscSFGetGraph(forest->sf, &forest->roots, &forest->leaves, &forest->locals,
                            &forest->remotes));
  if (forest->roots < 0) forest->leaves = 0;
  if (forest->indices < 0)
    faults_note(&forest->faults, "n is %" PetscInt_FMT ", not a number of indices",
                forest->indices);
  if (forest->roots > forest->indices)
    faults_note(&forest->faults, "there are %" PetscInt_FMT " roots, but n is only %" PetscInt_FMT,
                forest->roots, forest->indices);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Gives each owned index its row, and marks the others. */
static void number_owned(Forest *forest) {
  for (PetscInt leaf = 0; leaf < forest->leaves; leaf++) {
    PetscInt index = leaf_index(forest, leaf), rank = forest->remotes[leaf].rank;
    if (index < 0 || index >= forest->indices)
      faults_note(&forest->faults,
                  "index %" PetscInt_FMT " is a leaf, but n is only %" PetscInt_FMT, index,
                  forest->indices);
    else if (rank < 0 || rank >= forest->ranks)
      faults_note(&forest->faults,
                  "leaf %" PetscInt_FMT " has its root on rank %" PetscInt_FMT ", but there are %d",
                  index, rank, forest->ranks);
    else
      forest->rows[index] = GHOST;
  }
  PetscInt owned = 0;
  for (PetscInt index = 0; index < forest->indices; index++)
    if (forest->rows[index] != GHOST) forest->rows[index] = owned++;
}

/* Collective. */
static PetscErrorCode fetch_root_rows(Forest *forest) {
  PetscFunctionBegin;
  if (forest->roots < 0) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCall(PetscSFBcastBegin(forest->sf, MPIU_INT, forest->rows, forest->root_rows, MPI_REPLACE));
  PetscCall(PetscSFBcastEnd(forest->sf, MPIU_INT, forest->rows, forest->root_rows, MPI_REPLACE));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static void number_ghosts(Forest *forest) {
  const PetscInt owned = forest->indices - forest->leaves;
  PetscInt row = owned;
  for (PetscInt index = 0; index < forest->indices; index++)
    if (forest->rows[index] == GHOST) forest->rows[index] = row++;

  for (PetscInt leaf = 0; leaf < forest->leaves; leaf++) {
    PetscInt index = leaf_index(forest, leaf), ghost = forest->rows[index] - owned;
    PetscSFNode root = forest->remotes[leaf];
    forest->owner_rank[ghost] = (int)root.rank;
    forest->owner_row[ghost] = forest->root_rows[index];
    if (forest->root_rows[index] == GHOST)
      faults_note(&forest->faults,
                  "the root of leaf %" PetscInt_FMT ", index %" PetscInt_FMT
                  " of rank %" PetscInt_FMT ", is a leaf too; only ghosts may be leaves",
                  index, root.index, root.rank);
  }
}

static PetscErrorCode create_set(Forest *forest, MirroredContext *context, MirroredSet **set,
                                 IS *rows) {
  PetscFunctionBegin;
  if (!context || !set) faults_note(&forest->faults, "%s is NULL", set ? "context" : "set");
  PetscCall(read_graph(forest));
  const size_t indices = (size_t)PetscMax(forest->indices, 0), ghosts = (size_t)forest->leaves;
  PetscCall(PetscCalloc4(indices, &forest->rows, indices, &forest->root_rows, ghosts,
                         &forest->owner_rank, ghosts, &forest->owner_row));
  number_owned(forest);
  PetscCall(faults_raise(&forest->faults));
  PetscCall(fetch_root_rows(forest));
  number_ghosts(forest);
  PetscCall(faults_raise(&forest->faults));

  if (rows)
    PetscCall(
        ISCreateGeneral(PETSC_COMM_SELF, forest->indices, forest->rows, PETSC_COPY_VALUES, rows));
  CALL_MIRRORED(forest->faults.comm, mirrored_set_create_distributed(
                                         context, forest->faults.comm, indices - ghosts, ghosts,
                                         forest->owner_rank, forest->owner_row, set));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode PetscSFCreateMirroredSet(PetscSF sf, PetscInt n, MirroredContext *context,
                                        MirroredSet **set, IS *rows) {
  PetscFunctionBegin;
  if (set) *set = NULL;
  if (rows) *rows = NULL;
  PetscCheck(sf, PETSC_COMM_SELF, PETSC_ERR_ARG_NULL, "set from a PetscSF: sf is NULL");
  Forest forest = {.sf = sf, .indices = n, .faults.subject = "set from a PetscSF"};
  PetscErrorCode code = create_set(&forest, context, set, rows);
  PetscCall(PetscFree4(forest.rows, forest.root_rows, forest.owner_rank, forest.owner_row));
  if (code && rows) PetscCall(ISDestroy(rows));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}
