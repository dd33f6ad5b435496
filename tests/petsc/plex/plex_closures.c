/* Cells, nodes and closure maps, against PETSc's own closures and against geometry. */
#include "petsc/plex/plex_meshes.h"

/* A local Vec in which each dof has a number of its own, the same on all ranks. */
static Vec numbered_dofs(DM dm) {
  Vec global, local = local_vec(dm);
  PetscInt first, end;
  PetscScalar *values;
  PETSC_OK(DMCreateGlobalVector(dm, &global));
  PETSC_OK(VecGetOwnershipRange(global, &first, &end));
  PETSC_OK(VecGetArray(global, &values));
  for (PetscInt row = first; row < end; row++) values[row - first] = (PetscReal)row + 1;
  PETSC_OK(VecRestoreArray(global, &values));
  PETSC_OK(DMGlobalToLocal(dm, global, INSERT_VALUES, local));
  PETSC_OK(VecDestroy(&global));
  return local;
}

static PetscInt *cell_points(MirroredPlex *plex, PetscInt *count) {
  IS points;
  PETSC_OK(MirroredPlexGetCells(plex, NULL, &points));
  return entries_of(points, count);
}

/* The DM's fields have these components, and end with a 0. Their closures, one after another, must
 * be PETSc's; their offsets must be right; and copying them all back must give the same Vec. */
static void check_fields(DM dm, const size_t *components) {
  MirroredPlex *plex = plex_of(dm);
  Vec numbers = numbered_dofs(dm), copy = local_vec(dm);
  PetscInt cells, rows, size = 0;
  const PetscInt *points = cell_points(plex, &cells);
  size_t before = 0, width;
  for (PetscInt field = 0; components[field]; field++, before += width) {
    MirroredMap *map;
    IS is;
    MirroredDat *dat = field_dat(plex, field, components[field]);
    PETSC_OK(MirroredPlexGetNodes(plex, NULL, field, NULL, &map, &is));
    PETSC_OK(MirroredPlexLocalToDat(plex, NULL, field, numbers, dat));
    PETSC_OK(MirroredPlexDatToLocal(plex, NULL, field, dat, copy));
    const PetscScalar *found = gathered(dat, map, &width);
    for (PetscInt cell = 0; cell < cells; cell++) {
      PetscScalar *expected = NULL;
      PETSC_OK(DMPlexVecGetClosure(dm, NULL, numbers, points[cell], &size, &expected));
      for (size_t i = 0; i < width; i++)
        ASSERT_EQUAL(found[cell * width + i], expected[before + i]);
      PETSC_OK(DMPlexVecRestoreClosure(dm, NULL, numbers, points[cell], &size, &expected));
    }

    const PetscScalar *entries, *values = local_values(dat);
    const PetscInt *offsets = entries_of(is, &rows);
    ASSERT_EQUAL(rows, mirrored_array_shape(mirrored_dat_local(dat))[0]);
    PETSC_OK(VecGetArrayRead(numbers, &entries));
    for (PetscInt row = 0; row < rows; row++)
      ASSERT_EQUAL(values[row * components[field]], entries[offsets[row]]);
    PETSC_OK(VecRestoreArrayRead(numbers, &entries));
  }
  if (cells > 0) ASSERT_EQUAL(before, size);
  PetscBool equal;
  PETSC_OK(VecEqual(numbers, copy, &equal));
  ASSERT_THAT(equal, "the copy differs");
}

#define CHECK_FIELDS(dm, ...) check_fields(dm, (const size_t[]){__VA_ARGS__, 0})

TEST(lagrange_closures_are_petscs, HOST_ONLY) {
  for (int dimension = 1; dimension <= 3; dimension++)
    for (int tensor = 0; tensor <= (dimension > 1); tensor++)
      for (int degree = 1; degree <= 4 - tensor; degree++) {
        DM dm = CUBE(dimension, 5 - dimension, tensor, .overlap = degree % 2);
        add_lagrange(dm, 1, degree, true);
        CHECK_FIELDS(dm, 1);
      }
}

TEST(vector_and_discontinuous_fields_share_a_section, HOST_ONLY) {
  DM dm = CUBE(2, 3, .overlap = 2);
  add_lagrange(dm, 2, 3, true);
  add_lagrange(dm, 1, 2, true);
  add_lagrange(dm, 3, 1, false);
  CHECK_FIELDS(dm, 2, 1, 3);

  dm = CUBE(3, 2);
  add_lagrange(dm, 3, 2, true);
  add_lagrange(dm, 1, 1, true);
  CHECK_FIELDS(dm, 3, 1);
}

TEST(a_closure_permutation_is_followed, HOST_ONLY) {
  for (int dimension = 2; dimension <= 3; dimension++) {
    DM dm = CUBE(dimension, 2, .tensor = true);
    add_lagrange(dm, 4 - dimension, 3, true);
    add_lagrange(dm, 1, 1, true);
    PETSC_OK(DMPlexSetClosurePermutationTensor(dm, PETSC_DETERMINE, NULL));
    CHECK_FIELDS(dm, 4 - dimension, 1);
  }
}

TEST(any_layout_of_the_mesh_will_do, HOST_ONLY) {
  const Cube cubes[] = {{2, 1, .tensor = true}, /* so that ranks are empty */
                        {2, 2, .undistributed = true},
                        {2, 2, .serial = true},
                        {3, 2, .uninterpolated = true},
                        {2, 3, .uninterpolated = true, .overlap = 1}};
  const PetscInt cell_counts[] = {1, 8, 8, 48, 18};
  for (size_t i = 0; i < LENGTH(cubes); i++) {
    DM dm = cube_create(cubes[i]);
    MirroredSet *cells;
    PETSC_OK(MirroredPlexGetCells(plex_of(dm), &cells, NULL));
    ASSERT_EQUAL(sum_over_ranks(dm, (PetscInt)mirrored_set_size(cells)), cell_counts[i]);
    PETSC_OK(DMSetLocalSection(dm, section_by_hand(dm, 2, (int[4]){2, 2})));
    CHECK_FIELDS(dm, 2);
  }
}

TEST(an_overlap_adds_no_ghosts, HOST_ONLY) {
  size_t ghosts[2];
  for (int overlap = 0; overlap < 2; overlap++) {
    MirroredDat *x;
    PETSC_OK(MirroredPlexGetCoordinates(plex_of(CUBE(2, 5, .overlap = overlap)), &x, NULL));
    ghosts[overlap] = mirrored_set_ghost_count(mirrored_dat_set(x));
  }
  ASSERT_EQUAL(ghosts[1], ghosts[0]);
}

TEST(a_scrambled_mesh_is_numbered_in_bands, HOST_ONLY) {
  enum { SIDE = 16 };
  MirroredMap *map;
  PETSC_OK(MirroredPlexGetCoordinates(plex_of(CUBE(2, SIDE, .serial = true)), NULL, &map));
  const double *rows = test_read_numbers(mirrored_map_values(map));
  double highest = 0;
  for (size_t i = 0; i < mirrored_array_count(mirrored_map_values(map)); i++) {
    ASSERT_THAT(rows[i] <= highest + 1 && rows[i] >= highest - 3 * SIDE,
                "row %g comes after row %g", rows[i], highest);
    highest = PetscMax(highest, rows[i]);
  }
}

TEST(fields_that_are_alike_share_a_set_and_a_map, HOST_ONLY) {
  DM dm = CUBE(2, 2);
  add_lagrange(dm, 1, 2, true);
  add_lagrange(dm, 1, 1, true);
  add_lagrange(dm, 2, 2, true);
  MirroredPlex *plex = plex_of(dm);
  MirroredMap *maps[4];
  for (PetscInt field = 0; field < 3; field++)
    PETSC_OK(MirroredPlexGetNodes(plex, NULL, field, NULL, &maps[field], NULL));
  PETSC_OK(MirroredPlexGetCoordinates(plex, NULL, &maps[3]));
  ASSERT_THAT(maps[0] == maps[2] && maps[1] == maps[3] && maps[0] != maps[1], "wrong sharing");
}

/* Each node holds where it is along a slanted axis. A cell must see its edges' nodes from each
 * corner towards the next. */
TEST(edges_with_no_symmetries_match_between_neighbours, HOST_ONLY) {
  for (int components = 0; components <= 2; components += 2) {
    const int width = PetscMax(components, 1);
    DM dm = CUBE(2, 3), coordinate_dm;
    PETSC_OK(DMSetLocalSection(dm, section_by_hand(dm, components, (int[4]){width, 2 * width})));
    Vec places = local_vec(dm), coordinates;
    PetscScalar *values, *at, *x[2];
    const PetscScalar *xs;
    PetscInt first, end;
    PETSC_OK(DMGetCoordinateDM(dm, &coordinate_dm));
    PETSC_OK(DMGetCoordinatesLocal(dm, &coordinates));
    PETSC_OK(DMPlexGetDepthStratum(dm, 1, &first, &end));
    PETSC_OK(VecGetArrayRead(coordinates, &xs));
    PETSC_OK(VecGetArray(places, &values));
    for (PetscInt edge = first; edge < end; edge++) {
      const PetscInt *ends;
      PETSC_OK(DMPlexGetCone(dm, edge, &ends));
      for (int i = 0; i < 2; i++) PETSC_OK(DMPlexPointLocalRead(coordinate_dm, ends[i], xs, &x[i]));
      for (int i = 0; i < 2; i++) {
        const PetscScalar near = x[i][0] + 7 * x[i][1], far = x[1 - i][0] + 7 * x[1 - i][1];
        PETSC_OK(DMPlexPointLocalRef(dm, ends[i], values, &at));
        at[0] = near;
        PETSC_OK(DMPlexPointLocalRef(dm, edge, values, &at));
        at[i ? width : 0] = (2 * near + far) / 3;
      }
    }
    PETSC_OK(VecRestoreArray(places, &values));
    PETSC_OK(VecRestoreArrayRead(coordinates, &xs));

    MirroredPlex *plex = plex_of(dm);
    MirroredDat *dat = field_dat(plex, 0, (size_t)width);
    MirroredMap *map;
    size_t size;
    PetscInt cells;
    PETSC_OK(MirroredPlexGetNodes(plex, NULL, 0, NULL, &map, NULL));
    PETSC_OK(MirroredPlexLocalToDat(plex, NULL, 0, places, dat));
    const PetscScalar *seen = gathered(dat, map, &size);
    cell_points(plex, &cells);
    for (PetscInt cell = 0; cell < cells; cell++, seen += size)
      for (size_t node = 0; node < 6; node++) {
        const PetscScalar near = seen[(6 + (node + 1) / 2 % 3) * width];
        const PetscScalar far = seen[(6 + (node / 2 + 1 - node % 2) % 3) * width];
        ASSERT_THAT(PetscAbsScalar(seen[node * width] - (2 * near + far) / 3) < 1e-5,
                    "node %zu of cell %d is out of place", node, (int)cell);
      }
  }
}

TEST(a_loop_over_cubic_closures_assembles_as_petsc_does, ANY_DEVICE) {
  enum { NODES = 10 };
  DM dm = CUBE(2, 3, .overlap = 1);
  add_lagrange(dm, 1, 3, true);
  MirroredPlex *plex = plex_of(dm);
  Vec numbers = numbered_dofs(dm), sums = local_vec(dm), found = local_vec(dm), global;
  PetscInt count;
  const PetscInt *points = cell_points(plex, &count);
  for (PetscInt cell = 0; cell < count; cell++) {
    PetscScalar u[NODES], v[NODES], *closure = u;
    PetscInt size = NODES;
    PETSC_OK(DMPlexVecGetClosure(dm, NULL, numbers, points[cell], &size, &closure));
    for (int i = 0; i < NODES; i++) v[i] = (i + 1) * u[(i + 3) % NODES];
    PETSC_OK(DMPlexVecSetClosure(dm, NULL, sums, points[cell], v, ADD_VALUES));
  }
  PETSC_OK(DMCreateGlobalVector(dm, &global));
  test_defer_petsc(global);
  PETSC_OK(DMLocalToGlobal(dm, sums, ADD_VALUES, global));
  PETSC_OK(DMGlobalToLocal(dm, global, INSERT_VALUES, sums));

  MirroredSet *cells;
  MirroredMap *map;
  MirroredDat *u = field_dat(plex, 0, 1), *v = field_dat(plex, 0, 1);
  char source[256];
  PETSC_OK(PetscSNPrintf(source, sizeof source, "typedef %s %s scalar;\n%s",
                         sizeof(PetscReal) == sizeof(float) ? "float" : "double",
                         PetscDefined(USE_COMPLEX) ? "_Complex" : "",
                         KERNEL(void mix(const scalar *u, scalar *v) {
                           for (int i = 0; i < 10; i++) v[i] += (i + 1) * u[(i + 3) % 10];
                         })));
  PETSC_OK(MirroredPlexGetCells(plex, &cells, NULL));
  PETSC_OK(MirroredPlexGetNodes(plex, NULL, 0, NULL, &map, NULL));
  PETSC_OK(MirroredPlexLocalToDat(plex, NULL, 0, numbers, u));
  ASSERT_COPIED(0, 0);
  ASSERT_OK(RUN(cells, "mix", source, INDIRECT(READ, u, map), INDIRECT(INC, v, map)));
  test_forget_copies();
  PETSC_OK(MirroredPlexDatToLocal(plex, NULL, 0, v, found));
  ASSERT_COPIED(0, mirrored_set_size(mirrored_dat_set(v)) * sizeof(PetscScalar));
  PetscBool equal;
  PETSC_OK(VecEqual(found, sums, &equal));
  ASSERT_THAT(equal, "the sums differ");
}
