#include "topology.h"

#include "petsc_session.h"

#include <stdlib.h>
#include <string.h>

/* Stores the nodes of a cell or a facet, of which there must be `count` different ones. */
static bool nodes_of(const Mesh *mesh, DM plex, PetscInt point, int count, int32_t *nodes) {
  PetscInt first, end, size, *closure = NULL;
  TRY_PETSC(DMPlexGetDepthStratum(plex, 0, &first, &end));
  TRY_PETSC(DMPlexGetTransitiveClosure(plex, point, PETSC_TRUE, &size, &closure));
  int found = 0;
  for (PetscInt i = 0; i < 2 * size && found < count; i += 2) { /* pairs: point, orientation */
    if (closure[i] < first || closure[i] >= end) continue;
    int32_t node = (int32_t)(closure[i] - first);
    bool repeated = false;
    for (int j = 0; j < found; j++) repeated |= nodes[j] == node;
    if (!repeated) nodes[found++] = node;
  }
  TRY_PETSC(DMPlexRestoreTransitiveClosure(plex, point, PETSC_TRUE, &size, &closure));
  if (found < count) return FAIL("%s: degenerate cell: one has the same node twice", mesh->name);
  return true;
}

bool topology_create(const Mesh *mesh, DM *plex) {
  size_t entries = mesh->cell_count * ((size_t)mesh->dimension + 1);
  PetscInt *cells = calloc(entries, sizeof *cells);
  if (!cells) return FAIL("out of memory");
  for (size_t i = 0; i < entries; i++) cells[i] = mesh->cells[i];
  PetscErrorCode code = DMPlexCreateFromCellListPetsc(
      PETSC_COMM_SELF, mesh->dimension, (PetscInt)mesh->cell_count, (PetscInt)mesh->node_count,
      mesh->dimension + 1, PETSC_TRUE, cells, 3, mesh->points, plex);
  free(cells);
  TRY_PETSC(code);
  return true;
}

static bool extract_points(DM plex, Mesh *mesh) {
  PetscInt first, end;
  TRY_PETSC(DMPlexGetDepthStratum(plex, 0, &first, &end));
  mesh->node_count = (size_t)(end - first);
  mesh->points = calloc(mesh->node_count, 3 * sizeof *mesh->points);
  if (!mesh->points) return FAIL("out of memory");

  PetscSection layout;
  Vec coordinates;
  const PetscScalar *values;
  TRY_PETSC(DMGetCoordinateSection(plex, &layout));
  TRY_PETSC(DMGetCoordinatesLocal(plex, &coordinates));
  TRY_PETSC(VecGetArrayRead(coordinates, &values));
  double *point = mesh->points;
  for (PetscInt vertex = first; vertex < end; vertex++) {
    PetscInt offset;
    TRY_PETSC(PetscSectionGetOffset(layout, vertex, &offset));
    for (int axis = 0; axis < 3; axis++) *point++ = PetscRealPart(values[offset + axis]);
  }
  TRY_PETSC(VecRestoreArrayRead(coordinates, &values));
  return true;
}

bool topology_extract(DM plex, Mesh *mesh) {
  PetscInt dimension, first, end;
  TRY_PETSC(DMGetDimension(plex, &dimension));
  TRY_PETSC(DMPlexGetHeightStratum(plex, 0, &first, &end));
  mesh->dimension = (int)dimension;
  mesh->cell_count = (size_t)(end - first);
  int corners = mesh->dimension + 1;
  mesh->cells = calloc(mesh->cell_count, (size_t)corners * sizeof *mesh->cells);
  if (!mesh->cells) return FAIL("out of memory");
  int32_t *nodes = mesh->cells;
  for (PetscInt cell = first; cell < end; cell++, nodes += corners)
    if (!nodes_of(mesh, plex, cell, corners, nodes)) return false;
  return extract_points(plex, mesh);
}

bool topology_is_closed(DM plex, bool *closed) {
  PetscInt first, end;
  TRY_PETSC(DMPlexGetHeightStratum(plex, 1, &first, &end));
  *closed = true;
  for (PetscInt facet = first; facet < end && *closed; facet++) {
    PetscInt cells;
    TRY_PETSC(DMPlexGetSupportSize(plex, facet, &cells));
    *closed = cells > 1;
  }
  return true;
}

/* Cells on opposite sides of a facet see it with opposite orientations. */
static bool facet_overlaps(DM plex, int corners, PetscInt facet, bool *overlaps) {
  PetscInt count, on_side[2] = {0, 0};
  const PetscInt *cells;
  TRY_PETSC(DMPlexGetSupportSize(plex, facet, &count));
  TRY_PETSC(DMPlexGetSupport(plex, facet, &cells));
  for (PetscInt i = 0; i < count; i++) {
    const PetscInt *facets, *orientations;
    TRY_PETSC(DMPlexGetCone(plex, cells[i], &facets));
    TRY_PETSC(DMPlexGetConeOrientation(plex, cells[i], &orientations));
    for (int j = 0; j < corners; j++)
      if (facets[j] == facet) on_side[orientations[j] < 0]++;
  }
  *overlaps = on_side[0] > 1 || on_side[1] > 1;
  return true;
}

bool topology_check_overlaps(const Mesh *mesh, DM plex) {
  PetscInt first, end;
  TRY_PETSC(DMPlexGetHeightStratum(plex, 1, &first, &end));
  for (PetscInt facet = first; facet < end; facet++) {
    bool overlaps;
    if (!facet_overlaps(plex, mesh->dimension + 1, facet, &overlaps)) return false;
    if (!overlaps) continue;
    int32_t node;
    if (!nodes_of(mesh, plex, facet, 1, &node)) return false;
    const double *at = &mesh->points[3 * (size_t)node];
    return FAIL("%s: tangled mesh: cells overlap near (%g, %g, %g)", mesh->name, at[0], at[1],
                at[2]);
  }
  return true;
}

static bool mark_facet(Mesh *mesh, DM plex, PetscInt facet) {
  PetscInt first_vertex, end_vertex, first_edge, end_edge, size, *closure = NULL;
  TRY_PETSC(DMPlexGetDepthStratum(plex, 0, &first_vertex, &end_vertex));
  TRY_PETSC(DMPlexGetDepthStratum(plex, 1, &first_edge, &end_edge));
  size_t vertices = (size_t)(end_vertex - first_vertex);
  TRY_PETSC(DMPlexGetTransitiveClosure(plex, facet, PETSC_TRUE, &size, &closure));
  for (PetscInt i = 0; i < 2 * size; i += 2) {
    PetscInt point = closure[i];
    if (point >= first_vertex && point < end_vertex) mesh->interior[point - first_vertex] = 0;
    if (point >= first_edge && point < end_edge && mesh->node_count > vertices)
      mesh->interior[vertices + (size_t)(point - first_edge)] = 0;
  }
  TRY_PETSC(DMPlexRestoreTransitiveClosure(plex, facet, PETSC_TRUE, &size, &closure));
  return true;
}

bool topology_mark_interior(Mesh *mesh, DM plex) {
  mesh->interior = malloc(mesh->node_count);
  if (!mesh->interior) return FAIL("out of memory");
  memset(mesh->interior, 1, mesh->node_count);

  PetscInt first, end;
  TRY_PETSC(DMPlexGetHeightStratum(plex, 1, &first, &end));
  for (PetscInt facet = first; facet < end; facet++) {
    PetscInt cells;
    TRY_PETSC(DMPlexGetSupportSize(plex, facet, &cells));
    if (cells == 1 && !mark_facet(mesh, plex, facet)) return false;
  }
  return true;
}
