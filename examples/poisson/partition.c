#include "partition.h"

#include <stdlib.h>

/* With no faces between them, a cell's closure is its corners, in order. */
static PetscErrorCode create_plex(const Mesh *whole, DM *dm) {
  PetscFunctionBeginUser;
  const PetscInt cell_count = (PetscInt)whole->cell_count, dimension = whole->dimension;
  const size_t entries = whole->cell_count * (dimension + 1);
  PetscInt *cells;
  PetscCall(PetscMalloc1(entries, &cells));
  for (size_t i = 0; i < entries; i++) cells[i] = whole->cells[i];
  PetscCall(DMPlexCreateFromCellListPetsc(PETSC_COMM_WORLD, dimension, cell_count,
                                          (PetscInt)whole->node_count, dimension + 1, PETSC_FALSE,
                                          cells, dimension, whole->unit, dm));
  PetscCall(PetscFree(cells));

  DMLabel boundary;
  PetscCall(DMCreateLabel(*dm, BOUNDARY_LABEL));
  PetscCall(DMGetLabel(*dm, BOUNDARY_LABEL, &boundary));
  for (PetscInt node = 0; node < (PetscInt)whole->node_count; node++)
    if (!whole->interior[node]) PetscCall(DMLabelSetValue(boundary, cell_count + node, 1));
  PetscFunctionReturn(0);
}

typedef struct {
  double x;
  PetscInt cell;
} Place;

static int compare_places(const void *left, const void *right) {
  const Place *a = left, *b = right;
  return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->cell > b->cell) - (a->cell < b->cell);
}

/* Equal numbers of cells, in the order of their first corners along x. */
static PetscErrorCode cut_into_slabs(const Mesh *whole, PetscPartitioner partitioner) {
  PetscFunctionBeginUser;
  const PetscInt count = (PetscInt)whole->cell_count;
  const size_t dimension = (size_t)whole->dimension;
  PetscMPIInt ranks;
  PetscInt *sizes, *cells;
  Place *places;
  PetscCallMPI(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
  PetscCall(PetscMalloc3(ranks, &sizes, count, &cells, count, &places));
  for (PetscMPIInt rank = 0; rank < ranks; rank++)
    sizes[rank] = count / ranks + (rank < count % ranks);
  for (PetscInt cell = 0; cell < count; cell++)
    places[cell] = (Place){whole->unit[dimension * whole->cells[(dimension + 1) * cell]], cell};
  if (count) qsort(places, (size_t)count, sizeof *places, compare_places);
  for (PetscInt i = 0; i < count; i++) cells[i] = places[i].cell;
  PetscCall(PetscPartitionerSetType(partitioner, PETSCPARTITIONERSHELL));
  PetscCall(PetscPartitionerShellSetPartition(partitioner, ranks, sizes, cells));
  PetscCall(PetscFree3(sizes, cells, places));
  PetscFunctionReturn(0);
}

/* PT-Scotch crashes under Debian's PETSc with 64-bit indices. */
static PetscErrorCode choose_partitioner(const Mesh *whole, DM dm) {
  PetscFunctionBeginUser;
  PetscPartitioner partitioner;
  PetscBool is_scotch;
  PetscCall(DMPlexGetPartitioner(dm, &partitioner));
  PetscCall(PetscObjectTypeCompare((PetscObject)partitioner, PETSCPARTITIONERPTSCOTCH, &is_scotch));
  if (is_scotch && PetscDefined(USE_64BIT_INDICES)) PetscCall(cut_into_slabs(whole, partitioner));
  PetscFunctionReturn(0);
}

PetscErrorCode partition_create(const Mesh *whole, DM *dm, PetscSF *migration) {
  PetscFunctionBeginUser;
  DM distributed;
  PetscCall(create_plex(whole, dm));
  PetscCall(choose_partitioner(whole, *dm));
  PetscCall(DMPlexDistribute(*dm, 0, migration, &distributed));
  if (!distributed) PetscFunctionReturn(0);
  PetscCall(DMDestroy(dm));
  *dm = distributed;
  PetscFunctionReturn(0);
}

/* In the whole mesh, the vertices follow the cells. */
PetscErrorCode partition_link_origins(const Mesh *whole, DM dm, PetscSF migration, IS offsets,
                                      PetscInt count, PetscSF *origins) {
  PetscFunctionBeginUser;
  PetscInt first, points, whole_cells = (PetscInt)whole->cell_count, *origin_at;
  const PetscInt *leaves = NULL, *offset_of;
  const PetscSFNode *roots = NULL;
  PetscSection section;
  PetscCallMPI(MPI_Bcast(&whole_cells, 1, MPIU_INT, 0, PETSC_COMM_WORLD));
  PetscCall(DMPlexGetDepthStratum(dm, 0, &first, &points));
  PetscCall(DMGetCoordinateSection(dm, &section));
  PetscCall(PetscMalloc1((size_t)(points - first) * whole->dimension, &origin_at));
  if (migration) PetscCall(PetscSFGetGraph(migration, NULL, &points, &leaves, &roots));
  for (PetscInt i = 0, offset; i < points; i++) {
    const PetscInt point = leaves ? leaves[i] : i;
    if (point < first) continue;
    PetscCall(PetscSectionGetOffset(section, point, &offset));
    origin_at[offset] = (roots ? roots[i].index : point) - whole_cells;
  }

  PetscSFNode *nodes;
  PetscCall(PetscMalloc1(count, &nodes));
  PetscCall(ISGetIndices(offsets, &offset_of));
  for (PetscInt row = 0; row < count; row++)
    nodes[row] = (PetscSFNode){.rank = 0, .index = origin_at[offset_of[row]]};
  PetscCall(ISRestoreIndices(offsets, &offset_of));
  PetscCall(PetscFree(origin_at));
  PetscCall(PetscSFCreate(PETSC_COMM_WORLD, origins));
  PetscCall(PetscSFSetGraph(*origins, (PetscInt)whole->node_count, count, NULL, PETSC_OWN_POINTER,
                            nodes, PETSC_OWN_POINTER));
  PetscFunctionReturn(0);
}
