/* A plex and its cells. */
#include "petsc/plex/plex.h"

PetscErrorCode plex_agree_on_size(const MirroredPlex *plex, Faults *faults, const char *what,
                                  PetscInt least, PetscInt most, PetscInt *size) {
  PetscFunctionBegin;
  PetscInt range[] = {-least, most};
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, range, 2, MPIU_INT, MPI_MAX, plex->comm));
  *size = range[1];
  if (plex->cell_count > 0 && -range[0] != range[1])
    faults_note(faults,
                "the cells have from %" PetscInt_FMT " to %" PetscInt_FMT
                " %s, but a map needs as many for each: use one type of cell, and fields that "
                "cover the whole mesh",
                -range[0], range[1], what);
  PetscCall(faults_raise(faults));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* 32 bits where they are enough, whatever PetscInt is, since loops read the values in every run. */
MirroredStatus map_from_table(MirroredSet *from, MirroredSet *to, PetscInt arity,
                              const PetscInt *table, MirroredMap **map) {
  const size_t shape[] = {mirrored_set_size(from), (size_t)arity};
  const bool is_wide = mirrored_set_size(to) + mirrored_set_ghost_count(to) > INT32_MAX;
  MirroredArray *values = NULL;
  MirroredPointer pointer;
  MirroredStatus status = mirrored_array_create(
      mirrored_set_context(from), is_wide ? MIRRORED_INT64 : MIRRORED_INT32, 2, shape, &values);
  if (status == MIRRORED_OK)
    status = mirrored_array_acquire(values, MIRRORED_HOST, MIRRORED_WRITE, &pointer);
  if (status == MIRRORED_OK) {
    for (size_t i = 0; i < pointer.count; i++) {
      if (is_wide)
        ((int64_t *)pointer.write)[i] = table[i];
      else
        ((int32_t *)pointer.write)[i] = (int32_t)table[i];
    }
    status = mirrored_pointer_release(&pointer);
  }
  if (status == MIRRORED_OK) status = mirrored_map_create(from, to, values, map);
  mirrored_array_destroy(values);
  return status;
}

/* ---- Ordering the cells ---- */

typedef struct {
  PetscInt depth, first_vertex, vertex_count, corner_count;
  PetscInt *corners;  /* of each cell */
  int64_t *numbering; /* of each vertex */
  PetscInt *keys, *starts, *unsorted;
} Ordering;

/* Stores the cell's first corner_count vertices, unless corners is NULL, and counts them all. */
static PetscErrorCode read_corners(DM dm, const Ordering *ordering, PetscInt cell,
                                   PetscInt *corners, PetscInt *count) {
  PetscFunctionBegin;
  PetscInt size, *closure = NULL;
  const PetscInt *points;
  const bool is_cone = ordering->depth == 1; /* which is far quicker to read than a closure */
  if (is_cone) {
    PetscCall(DMPlexGetConeSize(dm, cell, &size));
    PetscCall(DMPlexGetCone(dm, cell, &points));
  } else {
    PetscCall(DMPlexGetTransitiveClosure(dm, cell, PETSC_TRUE, &size, &closure));
    points = closure;
  }
  *count = 0;
  for (PetscInt i = 0; i < size; i++) { /* a closure has pairs: point, orientation */
    const PetscInt vertex = points[is_cone ? i : 2 * i] - ordering->first_vertex;
    if (vertex < 0 || vertex >= ordering->vertex_count) continue;
    if (corners && *count < ordering->corner_count) corners[*count] = vertex;
    ++*count;
  }
  if (!is_cone) PetscCall(DMPlexRestoreTransitiveClosure(dm, cell, PETSC_TRUE, &size, &closure));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Collective. */
static PetscErrorCode tabulate_corners(const MirroredPlex *plex, Ordering *ordering,
                                       Faults *faults) {
  PetscFunctionBegin;
  PetscInt end, count = 0, least = PETSC_MAX_INT, most = 0;
  PetscCall(DMPlexGetDepth(plex->dm, &ordering->depth));
  PetscCall(DMPlexGetDepthStratum(plex->dm, 0, &ordering->first_vertex, &end));
  ordering->vertex_count = end - ordering->first_vertex;
  if (plex->cell_count > 0)
    PetscCall(read_corners(plex->dm, ordering, plex->cell_points[0], NULL, &count));
  ordering->corner_count = count;
  PetscCall(PetscMalloc1((size_t)plex->cell_count * count, &ordering->corners));
  for (PetscInt cell = 0; cell < plex->cell_count; cell++) {
    PetscInt *corners = &ordering->corners[(size_t)cell * ordering->corner_count];
    PetscCall(read_corners(plex->dm, ordering, plex->cell_points[cell], corners, &count));
    least = PetscMin(least, count);
    most = PetscMax(most, count);
  }
  PetscCall(plex_agree_on_size(plex, faults, "vertices", least, most, &count));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static void number_vertices(MirroredContext *context, PetscInt cell_count, Ordering *ordering,
                            Faults *faults) {
  const size_t vertex_count = (size_t)ordering->vertex_count;
  MirroredSet *cells = NULL, *vertices = NULL;
  MirroredMap *map = NULL;
  MirroredArray *numbering = NULL;
  if (faults_check(faults, mirrored_set_create(context, (size_t)cell_count, &cells)) &&
      faults_check(faults, mirrored_set_create(context, vertex_count, &vertices)) &&
      faults_check(faults, map_from_table(cells, vertices, ordering->corner_count,
                                          ordering->corners, &map)) &&
      faults_check(faults, mirrored_map_find_numbering(map, &numbering)))
    faults_check(faults, mirrored_array_read(numbering, vertex_count * sizeof(int64_t),
                                             ordering->numbering));
  mirrored_array_destroy(numbering);
  mirrored_map_destroy(map);
  mirrored_set_destroy(vertices);
  mirrored_set_destroy(cells);
}

/* A counting sort, by each cell's lowest vertex in a walk of the mesh. */
static PetscErrorCode sort_cells(MirroredPlex *plex, MirroredContext *context, Ordering *ordering,
                                 Faults *faults) {
  PetscFunctionBegin;
  const PetscInt cells = plex->cell_count, vertices = ordering->vertex_count;
  if (cells == 0) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCall(PetscCalloc4(vertices, &ordering->numbering, cells, &ordering->keys, vertices + 1,
                         &ordering->starts, cells, &ordering->unsorted));
  number_vertices(context, cells, ordering, faults);

  const PetscInt *corner = ordering->corners;
  for (PetscInt cell = 0; cell < cells; cell++) {
    PetscInt key = vertices - 1;
    for (PetscInt i = 0; i < ordering->corner_count; i++, corner++)
      key = PetscMin(key, (PetscInt)ordering->numbering[*corner]);
    ordering->keys[cell] = key;
    ordering->starts[key + 1]++;
    ordering->unsorted[cell] = plex->cell_points[cell];
  }
  for (PetscInt key = 0; key < vertices; key++) ordering->starts[key + 1] += ordering->starts[key];
  for (PetscInt cell = 0; cell < cells; cell++)
    plex->cell_points[ordering->starts[ordering->keys[cell]]++] = ordering->unsorted[cell];
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Making and destroying ---- */

/* Both kinds tie nodes to others in a way that the point SF does not show. */
static PetscErrorCode check_has_no_ties(DM dm, Faults *faults) {
  PetscFunctionBegin;
  PetscSection anchors;
  PetscInt anchor_count = 0;
  PetscCall(DMPlexGetAnchors(dm, &anchors, NULL));
  if (anchors) PetscCall(PetscSectionGetStorageSize(anchors, &anchor_count));
  if (anchor_count > 0)
    faults_note(faults, "it has anchors, as for hanging nodes, which a map cannot express");

  void (*isoperiodic)(void) = NULL;
  PetscCall(PetscObjectQueryFunction((PetscObject)dm, "DMGetIsoperiodicPointSF_C", &isoperiodic));
  if (isoperiodic)
    faults_note(faults, "it is isoperiodic; make it periodic in its topology instead");
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode find_owned_cells(MirroredPlex *plex) {
  PetscFunctionBegin;
  Leaves leaves;
  PetscInt first, end;
  PetscCall(DMPlexGetChart(plex->dm, NULL, &plex->point_count));
  PetscCall(PetscCalloc1(plex->point_count, &plex->is_ghost));
  PetscCall(leaves_get(plex->dm, &leaves));
  for (PetscInt leaf = 0; leaf < leaves.count; leaf++)
    plex->is_ghost[leaves_point(&leaves, leaf)] = PETSC_TRUE;

  PetscCall(DMPlexGetHeightStratum(plex->dm, 0, &first, &end));
  PetscCall(PetscMalloc1(end - first, &plex->cell_points));
  for (PetscInt point = first; point < end; point++)
    if (!plex->is_ghost[point]) plex->cell_points[plex->cell_count++] = point;
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create(MirroredPlex *plex, MirroredContext *context, Ordering *ordering) {
  PetscFunctionBegin;
  Faults faults = {.comm = plex->comm, .subject = "cells of a DMPlex"};
  if (!context) faults_note(&faults, "context is NULL");
  PetscCall(check_has_no_ties(plex->dm, &faults));
  PetscCall(find_owned_cells(plex));
  PetscCall(tabulate_corners(plex, ordering, &faults));
  PetscCall(sort_cells(plex, context, ordering, &faults));
  PetscCall(faults_raise(&faults));
  PetscCall(ISCreateGeneral(PETSC_COMM_SELF, plex->cell_count, plex->cell_points, PETSC_COPY_VALUES,
                            &plex->cell_is));
  CALL_MIRRORED(plex->comm,
                mirrored_set_create_distributed(context, plex->comm, (size_t)plex->cell_count, 0,
                                                NULL, NULL, &plex->cells));
  CALL_LOCAL(mirrored_set_set_name(plex->cells, "cells"));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MirroredPlexCreate(DM dm, MirroredContext *context, MirroredPlex **plex) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(plex);
  *plex = NULL;
  CHECK_NOT_NULL(dm);
  MPI_Comm comm = PetscObjectComm((PetscObject)dm);
  PetscBool is_plex;
  DMType type;
  PetscCall(PetscObjectTypeCompare((PetscObject)dm, DMPLEX, &is_plex));
  PetscCall(DMGetType(dm, &type));
  PetscCheck(is_plex, comm, PETSC_ERR_ARG_WRONG,
             "MirroredPlexCreate: the DM's type is %s, not plex", type ? type : "not set");

  PetscCall(PetscNew(plex));
  PetscCall(PetscObjectReference((PetscObject)dm));
  **plex = (MirroredPlex){.dm = dm, .comm = comm};
  Ordering ordering = {0};
  PetscErrorCode code = create(*plex, context, &ordering);
  PetscCall(PetscFree(ordering.corners));
  PetscCall(PetscFree4(ordering.numbering, ordering.keys, ordering.starts, ordering.unsorted));
  if (code) PetscCall(MirroredPlexDestroy(plex));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MirroredPlexDestroy(MirroredPlex **plex) {
  PetscFunctionBegin;
  if (!plex || !*plex) PetscFunctionReturn(PETSC_SUCCESS);
  MirroredPlex *old = *plex;
  *plex = NULL;
  CALL_LOCAL(mirrored_dat_destroy(old->coordinates));
  CALL_LOCAL(mirrored_map_destroy(old->coordinate_map));
  for (Field *field = old->fields, *next; field; field = next) {
    next = field->next;
    PetscCall(field_destroy(field));
  }
  for (Nodes *nodes = old->nodes, *next; nodes; nodes = next) {
    next = nodes->next;
    PetscCall(nodes_destroy(nodes));
  }
  CALL_LOCAL(mirrored_set_destroy(old->cells));
  PetscCall(ISDestroy(&old->cell_is));
  PetscCall(PetscFree(old->cell_points));
  PetscCall(PetscFree(old->is_ghost));
  PetscCall(DMDestroy(&old->dm));
  PetscCall(PetscFree(old));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MirroredPlexGetCells(MirroredPlex *plex, MirroredSet **cells, IS *points) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(plex);
  if (cells) *cells = plex->cells;
  if (points) *points = plex->cell_is;
  PetscFunctionReturn(PETSC_SUCCESS);
}
