/* Distributed sets from star forests. */
#include <mirrored/petsc_sf.h>

#include "petsc/errors.h"

#include <stdarg.h>
#include <stdio.h>

enum { GHOST = -1, FAULT_BYTES = 256 };

typedef struct {
  PetscSF sf;
  MPI_Comm comm;
  PetscMPIInt rank, ranks;
  PetscInt indices;
  PetscInt roots, leaves;     /* roots is negative if there is no graph */
  const PetscInt *locals;     /* NULL if leaf i is index i */
  const PetscSFNode *remotes; /* of each leaf */
  PetscInt *rows;             /* of each index */
  PetscInt *root_rows;        /* of each index that is a leaf: its root's row, on the root's rank */
  int *owner_rank;            /* these two are for each ghost */
  int64_t *owner_row;
  char fault[FAULT_BYTES]; /* the first thing wrong with this rank's input */
} Forest;

__attribute__((format(printf, 2, 3))) static void note_fault(Forest *forest, const char *format,
                                                             ...) {
  if (forest->fault[0]) return;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(forest->fault, sizeof forest->fault, format, arguments);
  va_end(arguments);
}

/* Collective. Every rank fails with the fault of the lowest rank that has one. */
static PetscErrorCode raise_faults(Forest *forest) {
  PetscFunctionBegin;
  PetscMPIInt mine = forest->fault[0] ? forest->rank : forest->ranks, lowest;
  PetscCallMPI(MPI_Allreduce(&mine, &lowest, 1, MPI_INT, MPI_MIN, forest->comm));
  if (lowest == forest->ranks) PetscFunctionReturn(0);
  PetscCallMPI(MPI_Bcast(forest->fault, FAULT_BYTES, MPI_CHAR, lowest, forest->comm));
  SETERRQ(forest->comm, PETSC_ERR_ARG_WRONG, "set from a PetscSF, rank %d: %s", lowest,
          forest->fault);
}

static PetscInt leaf_index(const Forest *forest, PetscInt leaf) {
  return forest->locals ? forest->locals[leaf] : leaf;
}

static PetscErrorCode read_graph(Forest *forest) {
  PetscFunctionBegin;
  PetscCall(PetscObjectGetComm((PetscObject)forest->sf, &forest->comm));
  PetscCallMPI(MPI_Comm_rank(forest->comm, &forest->rank));
  PetscCallMPI(MPI_Comm_size(forest->comm, &forest->ranks));
  PetscCall(PetscSFGetGraph(forest->sf, &forest->roots, &forest->leaves, &forest->locals,
                            &forest->remotes));
  if (forest->roots < 0) forest->leaves = 0;
  if (forest->indices < 0)
    note_fault(forest, "n is %" PetscInt_FMT ", not a number of indices", forest->indices);
  if (forest->roots > forest->indices)
    note_fault(forest, "there are %" PetscInt_FMT " roots, but n is only %" PetscInt_FMT,
               forest->roots, forest->indices);
  PetscFunctionReturn(0);
}

/* Gives each owned index its row, and marks the others. */
static void number_owned(Forest *forest) {
  for (PetscInt leaf = 0; leaf < forest->leaves; leaf++) {
    PetscInt index = leaf_index(forest, leaf), rank = forest->remotes[leaf].rank;
    if (index < 0 || index >= forest->indices)
      note_fault(forest, "index %" PetscInt_FMT " is a leaf, but n is only %" PetscInt_FMT, index,
                 forest->indices);
    else if (rank < 0 || rank >= forest->ranks)
      note_fault(forest,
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
  if (forest->roots < 0) PetscFunctionReturn(0);
  PetscCall(PetscSFBcastBegin(forest->sf, MPIU_INT, forest->rows, forest->root_rows, MPI_REPLACE));
  PetscCall(PetscSFBcastEnd(forest->sf, MPIU_INT, forest->rows, forest->root_rows, MPI_REPLACE));
  PetscFunctionReturn(0);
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
      note_fault(forest,
                 "the root of leaf %" PetscInt_FMT ", index %" PetscInt_FMT
                 " of rank %" PetscInt_FMT ", is a leaf too; only ghosts may be leaves",
                 index, root.index, root.rank);
  }
}

static PetscErrorCode create_set(Forest *forest, MirroredContext *context, MirroredSet **set,
                                 IS *rows) {
  PetscFunctionBegin;
  if (!context || !set) note_fault(forest, "%s is NULL", set ? "context" : "set");
  PetscCall(read_graph(forest));
  const size_t indices = (size_t)PetscMax(forest->indices, 0), ghosts = (size_t)forest->leaves;
  PetscCall(PetscCalloc4(indices, &forest->rows, indices, &forest->root_rows, ghosts,
                         &forest->owner_rank, ghosts, &forest->owner_row));
  number_owned(forest);
  PetscCall(raise_faults(forest));
  PetscCall(fetch_root_rows(forest));
  number_ghosts(forest);
  PetscCall(raise_faults(forest));

  if (rows)
    PetscCall(
        ISCreateGeneral(PETSC_COMM_SELF, forest->indices, forest->rows, PETSC_COPY_VALUES, rows));
  CALL_MIRRORED(forest->comm,
                mirrored_set_create_distributed(context, forest->comm, indices - ghosts, ghosts,
                                                forest->owner_rank, forest->owner_row, set));
  PetscFunctionReturn(0);
}

PetscErrorCode PetscSFCreateMirroredSet(PetscSF sf, PetscInt n, MirroredContext *context,
                                        MirroredSet **set, IS *rows) {
  PetscFunctionBegin;
  if (set) *set = NULL;
  if (rows) *rows = NULL;
  PetscCheck(sf, PETSC_COMM_SELF, PETSC_ERR_ARG_NULL, "set from a PetscSF: sf is NULL");
  Forest forest = {.sf = sf, .indices = n};
  PetscErrorCode code = create_set(&forest, context, set, rows);
  PetscCall(PetscFree4(forest.rows, forest.root_rows, forest.owner_rank, forest.owner_row));
  if (code && rows) PetscCall(ISDestroy(rows));
  PetscCall(code);
  PetscFunctionReturn(0);
}
