/* Coordinates: straight, curved and periodic. */
#include "petsc/plex/plex_meshes.h"

/* Each cell has the coordinates that PETSc gives for it. Returns them. */
static const PetscReal *check_coordinates(DM dm, size_t per_cell, PetscInt *cells) {
  MirroredPlex *plex = plex_of(dm);
  MirroredDat *dat, *again;
  MirroredMap *map;
  IS is;
  size_t width;
  PETSC_OK(MirroredPlexGetCoordinates(plex, &dat, &map));
  PETSC_OK(MirroredPlexGetCoordinates(plex, &again, NULL));
  ASSERT_THAT(again == dat, "there are two Dats");
  ASSERT_EQUAL(mirrored_type_size(mirrored_array_type(mirrored_dat_owned(dat))), sizeof(PetscReal));
  PETSC_OK(MirroredPlexGetCells(plex, NULL, &is));
  const PetscInt *points = entries_of(is, cells);
  const PetscReal *found = gathered(dat, map, &width);
  ASSERT_EQUAL(width, per_cell);
  for (PetscInt cell = 0; cell < *cells; cell++) {
    PetscBool is_localised;
    PetscInt size;
    const PetscScalar *array;
    PetscScalar *x;
    PETSC_OK(DMPlexGetCellCoordinates(dm, points[cell], &is_localised, &size, &array, &x));
    for (size_t i = 0; i < width; i++) ASSERT_EQUAL(found[cell * width + i], PetscRealPart(x[i]));
    PETSC_OK(DMPlexRestoreCellCoordinates(dm, points[cell], &is_localised, &size, &array, &x));
  }
  return found;
}

TEST(coordinates_are_those_of_each_cells_corners, HOST_ONLY) {
  PetscInt cells;
  check_coordinates(CUBE(3, 2, .overlap = 1), 12, &cells);
  check_coordinates(CUBE(3, 1, .tensor = true), 24, &cells);
  check_coordinates(CUBE(2, 3, .uninterpolated = true), 6, &cells);
}

static DM create_quadrilaterals(const char *options) {
  DM dm;
  PETSC_OK(DMPlexCreate(PETSC_COMM_WORLD, &dm));
  PETSC_OK(PetscOptionsInsertString(NULL, "-dm_plex_simplex 0 -dm_plex_box_faces 4,2"));
  PETSC_OK(PetscOptionsInsertString(NULL, "-petscpartitioner_type simple"));
  PETSC_OK(PetscOptionsInsertString(NULL, options));
  PETSC_OK(DMSetFromOptions(dm));
  test_defer_petsc(dm);
  return dm;
}

TEST(coordinates_may_be_of_higher_order, HOST_ONLY) {
  PetscInt cells;
  check_coordinates(create_quadrilaterals("-dm_coord_petscspace_degree 3"), 32, &cells);
}

TEST(no_cell_of_a_periodic_mesh_is_stretched_across_it, HOST_ONLY) {
  DM dm = create_quadrilaterals("-dm_plex_box_bd periodic,none");
  PetscInt cells;
  const PetscReal *x = check_coordinates(dm, 8, &cells);
  for (PetscInt cell = 0; cell < cells; cell++, x += 8)
    ASSERT_EQUAL(PetscAbsReal(x[4] - x[0]), 0.25);

  /* The seam has one column of nodes, and is no boundary. */
  IS rows;
  PetscInt count;
  PETSC_OK(MirroredPlexCreateBoundaryIS(plex_of(dm), section_by_hand(dm, 0, (int[4]){1}), 0, NULL,
                                        0, NULL, &rows));
  test_defer_petsc(rows);
  PETSC_OK(ISGetSize(rows, &count));
  ASSERT_EQUAL(count, 8);
}

TEST(periodic_coordinates_must_be_localised, HOST_ONLY) {
  DM dm = CUBE(2, 3);
  PETSC_OK(DMSetPeriodicity(dm, (PetscReal[]){0.4, 0.4}, (PetscReal[]){0, 0}, (PetscReal[]){1, 1}));
  PETSC_FAILS(MirroredPlexGetCoordinates(plex_of(dm), NULL, NULL), "DMLocalizeCoordinates");
}
