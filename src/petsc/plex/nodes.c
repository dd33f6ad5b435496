/* Numbering nodes, and making their set and map. */
#include "petsc/plex/plex.h"

enum { OWNED = -2 }; /* has no row yet */

/* In the order that the cells reach them, so that a loop walks through memory. */
static void number_reached(Nodes *nodes, size_t entries, const PetscInt *table, PetscInt mark) {
  for (size_t i = 0; i < entries; i++)
    if (nodes->rows[table[i]] == mark) nodes->rows[table[i]] = nodes->local++;
}

PetscErrorCode nodes_number(const MirroredPlex *plex, Nodes *nodes, PetscInt *table) {
  PetscFunctionBegin;
  const size_t entries = (size_t)plex->cell_count * nodes->arity;
  PetscCall(PetscMalloc1(nodes->count, &nodes->rows));
  for (PetscInt point = 0; point < plex->point_count; point++)
    for (PetscInt index = nodes->first[point]; index < nodes->first[point + 1]; index++)
      nodes->rows[index] = plex->is_ghost[point] ? NO_ROW : OWNED;

  number_reached(nodes, entries, table, OWNED);
  for (PetscInt index = 0; index < nodes->count; index++)
    if (nodes->rows[index] == OWNED) nodes->rows[index] = nodes->local++;
  nodes->owned = nodes->local;
  number_reached(nodes, entries, table, NO_ROW);
  for (size_t i = 0; i < entries; i++) table[i] = nodes->rows[table[i]];
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Sharing ---- */

static bool holds_table(MirroredMap *map, const PetscInt *table, Faults *faults) {
  MirroredArray *array = mirrored_map_values(map);
  const bool is_wide = mirrored_array_type(array) == MIRRORED_INT64;
  MirroredPointer values;
  if (!faults_check(faults, mirrored_array_acquire(array, MIRRORED_HOST, MIRRORED_READ, &values)))
    return false;
  size_t i = 0;
  while (i < values.count && table[i] == (is_wide ? ((const int64_t *)values.read)[i]
                                                  : ((const int32_t *)values.read)[i]))
    i++;
  const bool holds = i == values.count;
  mirrored_pointer_release(&values);
  return holds;
}

PetscErrorCode nodes_find_alike(const MirroredPlex *plex, const Nodes *nodes, const PetscInt *table,
                                Faults *faults, Nodes **alike) {
  PetscFunctionBegin;
  for (*alike = plex->nodes; *alike; *alike = (*alike)->next) {
    const Nodes *other = *alike;
    PetscBool same;
    PetscCall(PetscArraycmp(other->first, nodes->first, plex->point_count + 1, &same));
    if (same) PetscCall(PetscArraycmp(other->rows, nodes->rows, nodes->count, &same));
    int everywhere = same && other->arity == nodes->arity && holds_table(other->map, table, faults);
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &everywhere, 1, MPI_INT, MPI_MIN, plex->comm));
    if (everywhere) break;
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Connecting the ranks ---- */

typedef struct {
  PetscInt *root_first, *root_end; /* of each point: its root's indices */
  PetscInt *root_rows;             /* of each index */
  int *owner_rank;                 /* these two are for each ghost */
  int64_t *owner_row;
} Owners;

/* Collective. */
static PetscErrorCode create_sf(const MirroredPlex *plex, Nodes *nodes, Owners *owners,
                                Faults *faults) {
  PetscFunctionBegin;
  const PetscInt *first = nodes->first;
  Leaves points;
  PetscCall(leaves_get(plex->dm, &points));
  PetscCall(PetscArraycpy(owners->root_first, first, plex->point_count));
  PetscCall(PetscArraycpy(owners->root_end, first + 1, plex->point_count));
  PetscCall(leaves_update(&points, owners->root_first));
  PetscCall(leaves_update(&points, owners->root_end));
  for (PetscInt point = 0; point < plex->point_count; point++) {
    const PetscInt here = first[point + 1] - first[point];
    const PetscInt there = owners->root_end[point] - owners->root_first[point];
    if (here != there)
      faults_note(faults,
                  "point %" PetscInt_FMT " has %" PetscInt_FMT " nodes here, but %" PetscInt_FMT
                  " on the rank that owns it",
                  point, here, there);
  }
  PetscCall(faults_raise(faults));

  PetscInt count = 0, *leaves;
  PetscSFNode *roots;
  PetscCall(PetscMalloc1(nodes->count - nodes->owned, &leaves));
  PetscCall(PetscMalloc1(nodes->count - nodes->owned, &roots));
  for (PetscInt leaf = 0; leaf < points.count; leaf++) {
    const PetscInt point = leaves_point(&points, leaf);
    for (PetscInt i = 0; i < first[point + 1] - first[point]; i++, count++) {
      leaves[count] = first[point] + i;
      roots[count].rank = points.roots[leaf].rank;
      roots[count].index = owners->root_first[point] + i;
    }
  }
  PetscCall(PetscSFCreate(plex->comm, &nodes->sf));
  PetscCall(PetscSFSetGraph(nodes->sf, nodes->count, count, leaves, PETSC_OWN_POINTER, roots,
                            PETSC_OWN_POINTER));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Collective. */
static PetscErrorCode create_set(const MirroredPlex *plex, Nodes *nodes, Owners *owners) {
  PetscFunctionBegin;
  Leaves leaves = {.sf = nodes->sf};
  PetscCall(PetscSFGetGraph(nodes->sf, NULL, &leaves.count, &leaves.points, &leaves.roots));
  PetscCall(PetscArraycpy(owners->root_rows, nodes->rows, nodes->count));
  PetscCall(leaves_update(&leaves, owners->root_rows));
  for (PetscInt leaf = 0; leaf < leaves.count; leaf++) {
    const PetscInt index = leaves_point(&leaves, leaf), row = nodes->rows[index];
    if (row == NO_ROW) continue;
    owners->owner_rank[row - nodes->owned] = (int)leaves.roots[leaf].rank;
    owners->owner_row[row - nodes->owned] = owners->root_rows[index];
  }
  CALL_MIRRORED(plex->comm, mirrored_set_create_distributed(
                                mirrored_set_context(plex->cells), plex->comm, (size_t)nodes->owned,
                                (size_t)(nodes->local - nodes->owned), owners->owner_rank,
                                owners->owner_row, &nodes->set));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode nodes_connect(const MirroredPlex *plex, Nodes *nodes, const PetscInt *table,
                             Faults *faults) {
  PetscFunctionBegin;
  const PetscInt points = plex->point_count, ghosts = nodes->local - nodes->owned;
  Owners owners;
  PetscCall(PetscMalloc5(points, &owners.root_first, points, &owners.root_end, nodes->count,
                         &owners.root_rows, ghosts, &owners.owner_rank, ghosts, &owners.owner_row));
  PetscErrorCode code = create_sf(plex, nodes, &owners, faults);
  if (!code) code = create_set(plex, nodes, &owners);
  PetscCall(PetscFree5(owners.root_first, owners.root_end, owners.root_rows, owners.owner_rank,
                       owners.owner_row));
  PetscCall(code);

  if (faults_check(faults, mirrored_set_set_name(nodes->set, "nodes")) &&
      faults_check(faults,
                   map_from_table(plex->cells, nodes->set, nodes->arity, table, &nodes->map)))
    faults_check(faults, mirrored_map_set_name(nodes->map, "closure"));
  PetscCall(faults_raise(faults));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode nodes_destroy(Nodes *nodes) {
  PetscFunctionBegin;
  if (!nodes) PetscFunctionReturn(PETSC_SUCCESS);
  CALL_LOCAL(mirrored_map_destroy(nodes->map));
  CALL_LOCAL(mirrored_set_destroy(nodes->set));
  PetscCall(PetscSFDestroy(&nodes->sf));
  PetscCall(PetscFree(nodes->rows));
  PetscCall(PetscFree(nodes->first));
  PetscCall(PetscFree(nodes));
  PetscFunctionReturn(PETSC_SUCCESS);
}
