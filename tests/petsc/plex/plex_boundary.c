/* Boundary rows, against where the nodes are. */
#include "petsc/plex/plex_meshes.h"

typedef bool Region(const PetscReal *x, int dimension);

static bool on_any_side(const PetscReal *x, int dimension) {
  for (int axis = 0; axis < dimension; axis++)
    if (x[axis] == 0 || x[axis] == 1) return true;
  return false;
}

static bool on_the_left(const PetscReal *x, int dimension) {
  (void)dimension;
  return x[0] == 0;
}

/* The rows must be those of the coordinates' nodes in the region. */
static void check_rows(DM dm, Region *region, DMLabel label, PetscInt count,
                       const PetscInt *values) {
  MirroredPlex *plex = plex_of(dm);
  MirroredDat *dat;
  PetscSection section;
  IS is;
  PETSC_OK(MirroredPlexGetCoordinates(plex, &dat, NULL));
  PETSC_OK(DMGetCoordinateSection(dm, &section));
  PETSC_OK(MirroredPlexCreateBoundaryIS(plex, section, 0, label, count, values, &is));
  test_defer_petsc(is);

  const int dimension = (int)mirrored_dat_components(dat);
  const PetscReal *x = local_values(dat);
  PetscInt owned = (PetscInt)mirrored_array_count(mirrored_dat_owned(dat)), end, size, found = 0;
  MPI_Scan(&owned, &end, 1, MPIU_INT, MPI_SUM, PetscObjectComm((PetscObject)dm));
  const PetscInt *rows = entries_of(is, &size);
  for (PetscInt row = 0; row < owned; row++) {
    if (!region(&x[row - row % dimension], dimension)) continue;
    ASSERT_THAT(found < size, "there are only %d rows", (int)size);
    ASSERT_EQUAL(rows[found++], end - owned + row);
  }
  ASSERT_EQUAL(size, found);
}

TEST(a_partitions_border_is_no_boundary, HOST_ONLY) {
  for (int dimension = 1; dimension <= 3; dimension++)
    for (int variant = 0; variant < 8; variant++)
      check_rows(CUBE(dimension, 3, .tensor = variant & 1, .uninterpolated = variant & 2,
                      .overlap = variant / 4),
                 on_any_side, NULL, 0, NULL);
  check_rows(CUBE(2, 2, .undistributed = true, .uninterpolated = true), on_any_side, NULL, 0, NULL);
  check_rows(CUBE(2, 1, .uninterpolated = true), on_any_side, NULL, 0, NULL);
  check_rows(CUBE(2, 2, .serial = true), on_any_side, NULL, 0, NULL);
}

TEST(the_boundary_has_the_nodes_of_edges_and_faces, HOST_ONLY) {
  DM dm = CUBE(3, 2, .overlap = 1);
  add_lagrange(dm, 1, 1, false);
  add_lagrange(dm, 1, 3, true);
  MirroredPlex *plex = plex_of(dm);
  const PetscInt expected[] = {0, 7 * 7 * 7 - 5 * 5 * 5};
  for (PetscInt field = 0, size; field < 2; field++) {
    IS rows;
    PETSC_OK(MirroredPlexCreateBoundaryIS(plex, NULL, field, NULL, 0, NULL, &rows));
    test_defer_petsc(rows);
    PETSC_OK(ISGetSize(rows, &size));
    ASSERT_EQUAL(size, expected[field]);
  }
}

/* Gives outer edges the value 1 on the left, and 2 elsewhere. Of those that ranks share, it labels
 * only the ghosts. */
static DMLabel label_sides(DM dm) {
  DMLabel label;
  PetscSF sf;
  PetscInt first, end, roots;
  const PetscInt *ghosts_elsewhere = NULL;
  PETSC_OK(DMLabelCreate(PETSC_COMM_SELF, "sides", &label));
  test_defer_petsc(label);
  PETSC_OK(DMGetPointSF(dm, &sf));
  PETSC_OK(PetscSFGetGraph(sf, &roots, NULL, NULL, NULL));
  if (roots >= 0) PETSC_OK(PetscSFComputeDegreeBegin(sf, &ghosts_elsewhere));
  if (roots >= 0) PETSC_OK(PetscSFComputeDegreeEnd(sf, &ghosts_elsewhere));
  PETSC_OK(DMPlexGetDepthStratum(dm, 1, &first, &end));
  for (PetscInt edge = first; edge < end; edge++) {
    PetscReal length, middle[3];
    PETSC_OK(DMPlexComputeCellGeometryFVM(dm, edge, &length, middle, NULL));
    if (on_any_side(middle, 2) && !(ghosts_elsewhere && ghosts_elsewhere[edge] > 0))
      PETSC_OK(DMLabelSetValue(label, edge, on_the_left(middle, 2) ? 1 : 2));
  }
  return label;
}

TEST(a_label_counts_on_whichever_rank_has_it, HOST_ONLY) {
  for (int overlap = 0; overlap < 2; overlap++) {
    DM dm = CUBE(2, 4, .overlap = overlap);
    DMLabel label = label_sides(dm);
    check_rows(dm, on_the_left, label, 2, (PetscInt[]){9, 1});
    check_rows(dm, on_any_side, label, 2, (PetscInt[]){1, 2});
    check_rows(dm, on_any_side, label, 0, NULL);
  }
}

TEST(constrained_dofs_are_ordinary_nodes, HOST_ONLY) {
  DM dm = CUBE(2, 3);
  PetscSection plain = section_by_hand(dm, 0, (int[4]){1, 1}), constrained;
  PetscInt first, end;
  PETSC_OK(PetscSectionCreate(PETSC_COMM_WORLD, &constrained));
  test_defer_petsc(constrained);
  PETSC_OK(DMPlexGetChart(dm, &first, &end));
  PETSC_OK(PetscSectionSetChart(constrained, first, end));
  for (PetscInt point = first, dofs; point < end; point++) {
    PETSC_OK(PetscSectionGetDof(plain, point, &dofs));
    PETSC_OK(PetscSectionSetDof(constrained, point, dofs));
    PETSC_OK(PetscSectionSetConstraintDof(constrained, point, dofs));
  }
  PETSC_OK(PetscSectionSetUp(constrained));

  MirroredSet *nodes;
  PETSC_OK(MirroredPlexGetNodes(plex_of(dm), constrained, 0, &nodes, NULL, NULL));
  ASSERT_EQUAL(sum_over_ranks(dm, (PetscInt)mirrored_set_size(nodes)), 7 * 7);
}
