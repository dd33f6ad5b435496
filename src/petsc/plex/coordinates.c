/* A DM's coordinates as a Dat. */
#include "petsc/plex/plex.h"
#include "petsc/scalars.h"

typedef struct {
  MirroredPlex *plex;
  Faults faults;
  PetscInt dimension;
  MirroredDat *dat;
  MirroredMap *map;
  MirroredSet *corners; /* these three are for localised coordinates */
  PetscReal *values;
  PetscInt *table;
} Builder;

static bool create_dat(Builder *builder, MirroredSet *set) {
  return faults_check(
             &builder->faults,
             mirrored_dat_create(set, REAL_TYPE, (size_t)builder->dimension, &builder->dat)) &&
         faults_check(&builder->faults, mirrored_dat_set_name(builder->dat, "coordinates"));
}

static PetscErrorCode build_on_nodes(Builder *builder, Vec local) {
  PetscFunctionBegin;
  PetscSection section;
  Field *field;
  PetscCall(DMGetCoordinateSection(builder->plex->dm, &section));
  PetscCall(plex_get_field(builder->plex, section, 0, &field));
  CALL_LOCAL(mirrored_map_retain(field->nodes->map));
  builder->map = field->nodes->map;
  if (create_dat(builder, field->nodes->set))
    PetscCall(field_load(field, local, builder->dat, &builder->faults));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Stores the cell's first `room` values, and counts them all. */
static PetscErrorCode read_cell(DM dm, PetscInt cell, PetscInt room, PetscReal *values,
                                PetscInt *count) {
  PetscFunctionBegin;
  PetscBool is_localised;
  PetscInt size;
  const PetscScalar *array;
  PetscScalar *found = NULL;
  PetscCall(DMPlexGetCellCoordinates(dm, cell, &is_localised, &size, &array, &found));
  for (PetscInt i = 0; i < PetscMin(size, room); i++) values[i] = PetscRealPart(found[i]);
  *count = size;
  PetscCall(DMPlexRestoreCellCoordinates(dm, cell, &is_localised, &size, &array, &found));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* A vertex on the seam of a periodic mesh is in another place for the cells on each side. */
static PetscErrorCode build_on_cells(Builder *builder) {
  PetscFunctionBegin;
  const MirroredPlex *plex = builder->plex;
  Faults *faults = &builder->faults;
  const size_t cells = (size_t)plex->cell_count;
  PetscInt room = 0, count, least = PETSC_MAX_INT, most = 0;
  PetscCall(DMGetCellCoordinatesLocalSetUp(plex->dm));
  if (cells > 0) PetscCall(read_cell(plex->dm, plex->cell_points[0], 0, NULL, &room));
  PetscCall(PetscMalloc1(cells * room, &builder->values));
  for (size_t cell = 0; cell < cells; cell++) {
    PetscCall(
        read_cell(plex->dm, plex->cell_points[cell], room, &builder->values[cell * room], &count));
    least = PetscMin(least, count);
    most = PetscMax(most, count);
  }
  PetscCall(plex_agree_on_size(plex, faults, "coordinates", least, most, &count));

  const PetscInt arity = PetscMax(count / builder->dimension, 1);
  const size_t rows = cells * arity;
  PetscCall(PetscMalloc1(rows, &builder->table));
  for (size_t row = 0; row < rows; row++) builder->table[row] = (PetscInt)row;
  CALL_MIRRORED(plex->comm,
                mirrored_set_create_distributed(mirrored_set_context(plex->cells), plex->comm, rows,
                                                0, NULL, NULL, &builder->corners));
  if (faults_check(faults, mirrored_set_set_name(builder->corners, "corners")) &&
      faults_check(faults, map_from_table(plex->cells, builder->corners, arity, builder->table,
                                          &builder->map)) &&
      create_dat(builder, builder->corners))
    faults_check(faults, mirrored_array_write(mirrored_dat_owned(builder->dat),
                                              cells * room * sizeof(PetscReal), builder->values));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode build(Builder *builder) {
  PetscFunctionBegin;
  DM dm = builder->plex->dm;
  Vec local;
  PetscBool is_localised;
  const PetscReal *largest_cell;
  PetscCall(DMGetCoordinatesLocal(dm, &local));
  PetscCall(DMGetCoordinateDim(dm, &builder->dimension));
  PetscCall(DMGetCoordinatesLocalized(dm, &is_localised));
  PetscCall(DMGetPeriodicity(dm, &largest_cell, NULL, NULL));
  if (!local) faults_note(&builder->faults, "it has none");
  if (largest_cell && !is_localised)
    faults_note(&builder->faults, "it is periodic, so call DMLocalizeCoordinates first");
  PetscCall(faults_raise(&builder->faults));
  PetscCall(is_localised ? build_on_cells(builder) : build_on_nodes(builder, local));
  PetscCall(faults_raise(&builder->faults));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create_coordinates(MirroredPlex *plex) {
  PetscFunctionBegin;
  Builder builder = {.plex = plex,
                     .faults = {.comm = plex->comm, .subject = "coordinates of a DMPlex"}};
  PetscErrorCode code = build(&builder);
  if (code) {
    mirrored_dat_destroy(builder.dat);
    mirrored_map_destroy(builder.map);
  } else {
    plex->coordinates = builder.dat;
    plex->coordinate_map = builder.map;
  }
  mirrored_set_destroy(builder.corners);
  PetscCall(PetscFree(builder.table));
  PetscCall(PetscFree(builder.values));
  PetscCall(code);
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode MirroredPlexGetCoordinates(MirroredPlex *plex, MirroredDat **coordinates,
                                          MirroredMap **closure) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(plex);
  if (!plex->coordinates) PetscCall(create_coordinates(plex));
  if (coordinates) *coordinates = plex->coordinates;
  if (closure) *closure = plex->coordinate_map;
  PetscFunctionReturn(PETSC_SUCCESS);
}
