#include "partition.h"

#include "ranks.h"

#include <petscdmplex.h>

static PetscErrorCode allocate(const Mesh *whole, PetscInt cells, PetscInt vertices,
                               Partition *partition) {
  PetscFunctionBeginUser;
  partition->cell_count = cells;
  partition->vertex_count = vertices;
  PetscCall(PetscMalloc1((size_t)cells * (whole->dimension + 1), &partition->cells));
  PetscCall(PetscMalloc1(vertices, &partition->origins));
  PetscFunctionReturn(0);
}

/* One rank needs no DMPlex, which would take longer to build than the mesh did. */
static PetscErrorCode keep_whole(const Mesh *whole, Partition *partition) {
  PetscFunctionBeginUser;
  PetscCall(allocate(whole, (PetscInt)whole->cell_count, (PetscInt)whole->node_count, partition));
  for (size_t i = 0; i < whole->cell_count * (whole->dimension + 1); i++)
    partition->cells[i] = whole->cells[i];
  for (PetscInt vertex = 0; vertex < partition->vertex_count; vertex++)
    partition->origins[vertex] = vertex;
  PetscCall(PetscSFCreate(PETSC_COMM_WORLD, &partition->points));
  PetscFunctionReturn(0);
}

/* Cells and vertices only: with no faces between them, a cell's cone is its corners, in order. */
static PetscErrorCode create_plex(const Mesh *whole, DM *plex) {
  PetscFunctionBeginUser;
  const size_t entries = whole->cell_count * (whole->dimension + 1);
  PetscInt *cells;
  PetscCall(PetscMalloc1(entries, &cells));
  for (size_t i = 0; i < entries; i++) cells[i] = whole->cells[i];
  PetscCall(DMPlexCreate(PETSC_COMM_WORLD, plex));
  PetscCall(DMSetDimension(*plex, whole->dimension));
  PetscCall(DMPlexBuildFromCellList(*plex, (PetscInt)whole->cell_count, (PetscInt)whole->node_count,
                                    whole->dimension + 1, cells));
  PetscCall(PetscFree(cells));
  PetscFunctionReturn(0);
}

/* Each leaf of migration is a point of plex, and its root is that point of the whole mesh. In both,
 * the vertices follow the cells. */
static PetscErrorCode extract(const Mesh *whole, DM plex, PetscSF migration, Partition *partition) {
  PetscFunctionBeginUser;
  PetscInt first, end, points, whole_cells = (PetscInt)whole->cell_count;
  const PetscInt *leaves;
  const PetscSFNode *roots;
  PetscCallMPI(MPI_Bcast(&whole_cells, 1, MPIU_INT, 0, PETSC_COMM_WORLD));
  PetscCall(DMPlexGetDepthStratum(plex, 0, &first, &end));
  PetscCall(allocate(whole, first, end - first, partition));

  int32_t *corner = partition->cells;
  for (PetscInt cell = 0; cell < first; cell++) {
    const PetscInt *cone;
    PetscCall(DMPlexGetCone(plex, cell, &cone));
    for (int i = 0; i <= whole->dimension; i++) *corner++ = (int32_t)(cone[i] - first);
  }
  PetscCall(PetscSFGetGraph(migration, NULL, &points, &leaves, &roots));
  for (PetscInt i = 0; i < points; i++) {
    PetscInt point = leaves ? leaves[i] : i;
    if (point >= first) partition->origins[point - first] = roots[i].index - whole_cells;
  }
  PetscCall(DMGetPointSF(plex, &partition->points));
  PetscCall(PetscObjectReference((PetscObject)partition->points));
  PetscFunctionReturn(0);
}

static PetscErrorCode distribute(const Mesh *whole, Partition *partition) {
  PetscFunctionBeginUser;
  DM plex, distributed;
  PetscSF migration;
  PetscCall(create_plex(whole, &plex));
  PetscCall(DMPlexDistribute(plex, 0, &migration, &distributed));
  PetscCall(DMDestroy(&plex));
  PetscCall(extract(whole, distributed, migration, partition));
  PetscCall(PetscSFDestroy(&migration));
  PetscCall(DMDestroy(&distributed));
  PetscFunctionReturn(0);
}

PetscErrorCode partition_create(const Mesh *whole, Partition *partition) {
  *partition = (Partition){0};
  return rank_count() == 1 ? keep_whole(whole, partition) : distribute(whole, partition);
}

void partition_destroy(Partition *partition) {
  PetscSFDestroy(&partition->points);
  PetscFree(partition->origins);
  PetscFree(partition->cells);
}

PetscErrorCode partition_create_vertex_sf(const Partition *partition, const int64_t *numbering,
                                          PetscSF *vertices) {
  PetscFunctionBeginUser;
  const PetscInt first = partition->cell_count, end = first + partition->vertex_count;
  PetscSection section;
  PetscCall(PetscSectionCreate(PETSC_COMM_SELF, &section));
  PetscCall(PetscSectionSetChart(section, first, end));
  for (PetscInt point = first; point < end; point++) {
    PetscCall(PetscSectionSetDof(section, point, 1));
    PetscCall(PetscSectionSetOffset(section, point, (PetscInt)numbering[point - first]));
  }
  PetscInt *offsets;
  PetscCall(PetscSFCreateRemoteOffsets(partition->points, section, section, &offsets));
  PetscCall(PetscSFCreateSectionSF(partition->points, section, offsets, section, vertices));
  PetscCall(PetscFree(offsets));
  PetscCall(PetscSectionDestroy(&section));
  PetscFunctionReturn(0);
}
