/* The rows of the nodes on a boundary. Points are marked with 1 in an array of zeros. */
#include "petsc/plex/plex.h"

static PetscErrorCode mark_closure(DM dm, PetscInt point, PetscInt *marks) {
  PetscFunctionBegin;
  PetscInt size, *closure = NULL;
  PetscCall(DMPlexGetTransitiveClosure(dm, point, PETSC_TRUE, &size, &closure));
  for (PetscInt i = 0; i < 2 * size; i += 2) marks[closure[i]] = 1;
  PetscCall(DMPlexRestoreTransitiveClosure(dm, point, PETSC_TRUE, &size, &closure));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- From a label ---- */

static PetscErrorCode mark_stratum(const MirroredPlex *plex, DMLabel label, PetscInt value,
                                   PetscInt *marks, Faults *faults) {
  PetscFunctionBegin;
  IS stratum;
  PetscInt size;
  const PetscInt *points;
  PetscCall(DMLabelGetStratumIS(label, value, &stratum));
  if (!stratum) PetscFunctionReturn(PETSC_SUCCESS);
  PetscCall(ISGetLocalSize(stratum, &size));
  PetscCall(ISGetIndices(stratum, &points));
  for (PetscInt i = 0; i < size; i++) {
    if (points[i] >= 0 && points[i] < plex->point_count)
      PetscCall(mark_closure(plex->dm, points[i], marks));
    else
      faults_note(faults,
                  "the label has point %" PetscInt_FMT ", but the DM has %" PetscInt_FMT " points",
                  points[i], plex->point_count);
  }
  PetscCall(ISRestoreIndices(stratum, &points));
  PetscCall(ISDestroy(&stratum));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode mark_labelled(const MirroredPlex *plex, DMLabel label, PetscInt count,
                                    const PetscInt *values, PetscInt *marks, Faults *faults) {
  PetscFunctionBegin;
  IS all = NULL;
  if (count == 0) {
    PetscCall(DMLabelGetValueIS(label, &all));
    PetscCall(ISGetLocalSize(all, &count));
    PetscCall(ISGetIndices(all, &values));
  }
  for (PetscInt i = 0; values && i < count; i++)
    PetscCall(mark_stratum(plex, label, values[i], marks, faults));
  if (all) PetscCall(ISRestoreIndices(all, &values));
  PetscCall(ISDestroy(&all));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- From the topology ---- */

/* Collective. A facet is outer if it has one cell, counting each on the rank that owns it. dm is
 * the plex's, or that with facets added, in which cells and vertices keep their numbers. */
static PetscErrorCode mark_outer_facets(const MirroredPlex *plex, DM dm, PetscInt *marks) {
  PetscFunctionBegin;
  PetscInt points, *cells, *all_marks;
  PetscCall(DMPlexGetChart(dm, NULL, &points));
  PetscCall(PetscCalloc2(points, &cells, points, &all_marks));
  for (PetscInt cell = 0; cell < plex->cell_count; cell++) {
    PetscInt size;
    const PetscInt *facets;
    PetscCall(DMPlexGetConeSize(dm, plex->cell_points[cell], &size));
    PetscCall(DMPlexGetCone(dm, plex->cell_points[cell], &facets));
    for (PetscInt i = 0; i < size; i++) cells[facets[i]]++;
  }
  Leaves leaves;
  PetscCall(leaves_get(dm, &leaves));
  PetscCall(leaves_combine(&leaves, MPI_SUM, cells));
  PetscCall(leaves_update(&leaves, cells));
  for (PetscInt point = 0; point < points; point++)
    if (cells[point] == 1) PetscCall(mark_closure(dm, point, all_marks));
  PetscCall(PetscArraycpy(marks, all_marks, plex->point_count));
  PetscCall(PetscFree2(cells, all_marks));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Collective. DMPlexInterpolate refuses an overlap, so it is shown only the shared vertices. */
static PetscErrorCode add_facets(DM dm, DM *interpolated) {
  PetscFunctionBegin;
  DM clone;
  Leaves leaves;
  PetscCall(DMClone(dm, &clone));
  PetscCall(leaves_get(dm, &leaves));
  if (leaves.sf) {
    PetscSF shared;
    PetscInt first, end, *vertices;
    PetscCall(DMPlexGetDepthStratum(dm, 0, &first, &end));
    PetscCall(PetscMalloc1(end - first, &vertices));
    for (PetscInt vertex = first; vertex < end; vertex++) vertices[vertex - first] = vertex;
    PetscCall(PetscSFCreateEmbeddedRootSF(leaves.sf, end - first, vertices, &shared));
    PetscCall(PetscFree(vertices));
    PetscCall(DMSetPointSF(clone, shared));
    PetscCall(PetscSFDestroy(&shared));
  }
  PetscCall(DMPlexInterpolate(clone, interpolated));
  PetscCall(DMDestroy(&clone));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Collective. */
static PetscErrorCode mark_outside(const MirroredPlex *plex, PetscInt *marks, Faults *faults) {
  PetscFunctionBegin;
  PetscInt dimension, depth = 0;
  PetscCall(DMGetDimension(plex->dm, &dimension));
  if (plex->cell_count > 0) PetscCall(DMPlexGetDepth(plex->dm, &depth));
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &depth, 1, MPIU_INT, MPI_MAX, plex->comm));
  if (depth == dimension) {
    PetscCall(mark_outer_facets(plex, plex->dm, marks));
  } else if (depth == 1) {
    DM interpolated;
    PetscCall(add_facets(plex->dm, &interpolated));
    PetscCall(mark_outer_facets(plex, interpolated, marks));
    PetscCall(DMDestroy(&interpolated));
  } else if (depth > 1) {
    faults_note(faults, "the DM is only partly interpolated, so a label must say where it ends");
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Rows ---- */

/* Collective. */
static PetscErrorCode list_rows(const MirroredPlex *plex, const Field *field, PetscInt *marks,
                                IS *is) {
  PetscFunctionBegin;
  const Nodes *nodes = field->nodes;
  Leaves leaves;
  PetscCall(leaves_get(plex->dm, &leaves));
  PetscCall(leaves_combine(&leaves, MPI_MAX, marks));

  PetscInt end, count = 0, *rows;
  PetscCallMPI(MPI_Scan(&nodes->owned, &end, 1, MPIU_INT, MPI_SUM, plex->comm));
  PetscCall(PetscMalloc1((size_t)nodes->owned * field->components, &rows));
  for (PetscInt point = 0; point < plex->point_count; point++) {
    if (!marks[point] || plex->is_ghost[point]) continue;
    for (PetscInt index = nodes->first[point]; index < nodes->first[point + 1]; index++)
      for (PetscInt component = 0; component < field->components; component++)
        rows[count++] = (end - nodes->owned + nodes->rows[index]) * field->components + component;
  }
  PetscCall(PetscSortInt(count, rows));
  PetscCall(ISCreateGeneral(plex->comm, count, rows, PETSC_COPY_VALUES, is));
  PetscCall(PetscFree(rows));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MirroredPlexCreateBoundaryIS(MirroredPlex *plex, PetscSection section,
                                            PetscInt field, DMLabel label, PetscInt count,
                                            const PetscInt values[], IS *rows) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(rows);
  *rows = NULL;
  CHECK_NOT_NULL(plex);
  Field *found;
  PetscCall(plex_get_field(plex, section, field, &found));

  Faults faults = {.comm = plex->comm, .subject = "boundary of a DMPlex"};
  int labelled = label != NULL;
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &labelled, 1, MPI_INT, MPI_MAX, plex->comm));
  if (count < 0 || (count > 0 && !values))
    faults_note(&faults, "count is %" PetscInt_FMT "%s", count,
                values ? "" : " and values is NULL");
  if (count > 0 && !labelled) faults_note(&faults, "there are values, but the label is NULL");
  PetscCall(faults_raise(&faults));

  PetscInt *marks;
  PetscCall(PetscCalloc1(plex->point_count, &marks));
  PetscErrorCode code = PETSC_SUCCESS;
  if (label) code = mark_labelled(plex, label, count, values, marks, &faults);
  if (!labelled) code = mark_outside(plex, marks, &faults);
  if (!code) code = faults_raise(&faults);
  if (!code) code = list_rows(plex, found, marks, rows);
  PetscCall(PetscFree(marks));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}
