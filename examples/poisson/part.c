#include "part.h"

#include "partition.h"
#include "petsc_session.h"

#include <stdlib.h>
#include <string.h>

/* The elements are linear, so the solution has the nodes of the coordinates. */
static PetscErrorCode create_objects(MirroredContext *context, Part *part, IS *offsets) {
  PetscFunctionBeginUser;
  PetscSection section;
  DMLabel label;
  PetscCall(DMGetCoordinateSection(part->dm, &section));
  PetscCall(DMGetLabel(part->dm, BOUNDARY_LABEL, &label));
  PetscCall(MirroredPlexCreate(part->dm, context, &part->plex));
  PetscCall(MirroredPlexGetCells(part->plex, &part->cells, NULL));
  PetscCall(MirroredPlexGetNodes(part->plex, section, 0, &part->nodes, &part->cell_nodes, offsets));
  PetscCall(MirroredPlexGetCoordinates(part->plex, &part->coordinates, NULL));

  /* These rows are for all the coordinates of a node, and the solution has one value there. */
  IS rows;
  PetscCall(MirroredPlexCreateBoundaryIS(part->plex, section, 0, label, 0, NULL, &rows));
  PetscInt count, *nodes;
  const PetscInt *row, dimension = part->mesh.dimension;
  PetscCall(ISGetLocalSize(rows, &count));
  PetscCall(ISGetIndices(rows, &row));
  PetscCall(PetscMalloc1(count / dimension, &nodes));
  for (PetscInt i = 0; i < count; i += dimension) nodes[i / dimension] = row[i] / dimension;
  PetscCall(ISRestoreIndices(rows, &row));
  PetscCall(ISDestroy(&rows));
  PetscCall(ISCreateGeneral(PETSC_COMM_WORLD, count / dimension, nodes, PETSC_OWN_POINTER,
                            &part->boundary));
  PetscFunctionReturn(0);
}

static PetscErrorCode divide(MirroredContext *context, const Mesh *whole, Part *part) {
  PetscFunctionBeginUser;
  PetscSF migration, shared;
  IS offsets;
  PetscCall(partition_create(whole, &part->dm, &migration));
  PetscCall(create_objects(context, part, &offsets));
  const PetscInt owned = (PetscInt)mirrored_set_size(part->nodes);
  PetscCallMPI(MPI_Scan(&owned, &part->first_row, 1, MPIU_INT, MPI_SUM, PETSC_COMM_WORLD));
  part->first_row -= owned;
  PetscCall(partition_link_origins(whole, part->dm, migration, offsets, owned, &part->origins));
  PetscCall(PetscSFDestroy(&migration));
  PetscCall(DMGetPointSF(part->dm, &shared));
  PetscCall(traffic_count(shared, true, &part->traffic));
  PetscFunctionReturn(0);
}

static bool describe_nodes(Part *part) {
  Mesh *mesh = &part->mesh;
  const size_t row_bytes = mesh->dimension * sizeof *mesh->unit;
  mesh->node_count = mirrored_set_size(part->nodes);
  /* One spare of each, so that a rank with nothing still gets memory. */
  mesh->unit = calloc(mesh->node_count + 1, row_bytes);
  mesh->interior = malloc(mesh->node_count + 1);
  if (!mesh->unit || !mesh->interior) return FAIL("out of memory");
  if (mirrored_array_read(mirrored_dat_owned(part->coordinates), mesh->node_count * row_bytes,
                          mesh->unit))
    return FAIL("%s", mirrored_last_error());

  PetscInt count;
  const PetscInt *rows;
  TRY_PETSC(ISGetLocalSize(part->boundary, &count));
  TRY_PETSC(ISGetIndices(part->boundary, &rows));
  memset(mesh->interior, 1, mesh->node_count);
  for (PetscInt i = 0; i < count; i++) mesh->interior[rows[i] - part->first_row] = 0;
  TRY_PETSC(ISRestoreIndices(part->boundary, &rows));
  return true;
}

bool part_create(MirroredContext *context, const Mesh *whole, Part *part) {
  show_progress("partitioning the mesh and numbering its nodes");
  uint64_t sizes[] = {(uint64_t)whole->dimension, whole->node_count};
  *part = (Part){0};
  if (MPI_Bcast(sizes, 2, MPI_UINT64_T, 0, PETSC_COMM_WORLD)) return FAIL("MPI failed");
  Mesh mesh = *whole;
  mesh.dimension = (int)sizes[0];
  part->mesh.dimension = mesh.dimension;
  part->whole_node_count = sizes[1];
  TRY_PETSC(divide(context, &mesh, part));
  return describe_nodes(part);
}

void part_destroy(Part *part) {
  PetscSFDestroy(&part->origins);
  ISDestroy(&part->boundary);
  MirroredPlexDestroy(&part->plex);
  DMDestroy(&part->dm);
  mesh_free(&part->mesh);
}

bool part_gather(const Part *part, const double *owned, double *whole) {
  TRY_PETSC(PetscSFReduceBegin(part->origins, MPI_DOUBLE, owned, whole, MPI_REPLACE));
  TRY_PETSC(PetscSFReduceEnd(part->origins, MPI_DOUBLE, owned, whole, MPI_REPLACE));
  return true;
}
