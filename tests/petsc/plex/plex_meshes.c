#include "petsc/plex/plex_meshes.h"

#include <petscfe.h>

#include <string.h>

static void shuffle(int count, int *values, uint64_t *seed) {
  for (int i = 0; i < count; i++) {
    const size_t other = test_random(seed, (size_t)i + 1);
    values[i] = values[other];
    values[other] = i;
  }
}

/* Bit k of corner is its coordinate along axis k in the cube whose first vertex is `origin`. */
static PetscInt vertex_at(const Cube *cube, PetscInt origin, int corner) {
  for (int axis = 0, stride = 1; axis < cube->dimension; axis++, stride *= cube->side + 1)
    origin += corner >> axis & 1 ? stride : 0;
  return origin;
}

static void write_tensor_cell(const Cube *cube, PetscInt origin, uint64_t *seed, PetscInt *cell) {
  static const int quadrilateral[] = {0, 1, 3, 2}, hexahedron[] = {0, 2, 3, 1, 4, 5, 7, 6};
  int axes[3] = {0};
  shuffle(cube->dimension, axes, seed);
  const int mirrors = (int)test_random(seed, 8);
  for (int i = 0; i < 1 << cube->dimension; i++) {
    int corner = 0;
    for (int axis = 0; axis < cube->dimension; axis++)
      corner |= ((cube->dimension == 3 ? hexahedron : quadrilateral)[i] >> axis & 1) << axes[axis];
    cell[i] = vertex_at(cube, origin, corner ^ mirrors);
  }
}

/* Each order of the axes is a path across the cube, and the corners of one simplex. */
static void write_simplex(const Cube *cube, PetscInt origin, size_t piece, uint64_t *seed,
                          PetscInt *cell) {
  static const int paths[][4] = {{0, 1, 3, 7}, {0, 2, 3, 7}, {0, 1, 5, 7},
                                 {0, 4, 5, 7}, {0, 2, 6, 7}, {0, 4, 6, 7}};
  int places[4] = {0};
  shuffle(cube->dimension + 1, places, seed);
  for (int i = 0; i <= cube->dimension; i++)
    cell[places[i]] = vertex_at(cube, origin, paths[piece][i]);
}

DM distributed(DM dm, int overlap) {
  DM parts;
  PetscPartitioner partitioner;
  PETSC_OK(DMPlexGetPartitioner(dm, &partitioner));
  PETSC_OK(PetscPartitionerSetType(partitioner, PETSCPARTITIONERSIMPLE));
  PETSC_OK(DMPlexDistribute(dm, overlap, NULL, &parts));
  if (parts) PETSC_OK(DMDestroy(&dm));
  test_defer_petsc(parts ? parts : dm);
  return parts ? parts : dm;
}

DM cube_create(Cube cube) {
  const int dimension = cube.dimension, corners = cube.tensor ? 1 << dimension : dimension + 1;
  const size_t pieces = cube.tensor || dimension == 1 ? 1 : dimension == 2 ? 2 : 6;
  size_t vertices = 1, count = pieces;
  for (int axis = 0; axis < dimension; axis++) {
    vertices *= (size_t)cube.side + 1;
    count *= (size_t)cube.side;
  }
  PetscReal *points = test_allocate(vertices * dimension, sizeof *points);
  PetscInt *cells = test_allocate(count * corners, sizeof *cells);
  const size_t *place = test_permutation(count, 5);
  uint64_t seed = 11;
  for (size_t vertex = 0; vertex < vertices; vertex++) {
    bool is_origin = true;
    for (int axis = 0, rest = (int)vertex; axis < dimension; axis++, rest /= cube.side + 1) {
      points[vertex * dimension + axis] = (PetscReal)(rest % (cube.side + 1)) / cube.side;
      is_origin &= rest % (cube.side + 1) < cube.side;
    }
    for (size_t piece = 0; is_origin && piece < pieces; piece++) {
      PetscInt *cell = &cells[*place++ * corners];
      if (cube.tensor)
        write_tensor_cell(&cube, (PetscInt)vertex, &seed, cell);
      else
        write_simplex(&cube, (PetscInt)vertex, piece, &seed, cell);
    }
  }

  if (my_rank > 0 && !cube.serial) count = vertices = 0;
  DM dm;
  PETSC_OK(DMPlexCreateFromCellListPetsc(
      cube.serial ? PETSC_COMM_SELF : PETSC_COMM_WORLD, dimension, (PetscInt)count,
      (PetscInt)vertices, corners, (PetscBool)!cube.uninterpolated, cells, dimension, points, &dm));
  if (!cube.undistributed) return distributed(dm, cube.overlap);
  test_defer_petsc(dm);
  return dm;
}

static MirroredStatus destroy_plex(void *handle) {
  MirroredPlex *plex = handle;
  PETSC_OK(MirroredPlexDestroy(&plex));
  return MIRRORED_OK;
}

MirroredPlex *plex_of(DM dm) {
  MirroredPlex *plex;
  PETSC_OK(MirroredPlexCreate(dm, test_context(), &plex));
  test_defer(plex, destroy_plex);
  return plex;
}

void add_lagrange(DM dm, int components, int degree, bool continuous) {
  PetscInt dimension, first, end, size = 0;
  PETSC_OK(DMGetDimension(dm, &dimension));
  PETSC_OK(DMPlexGetHeightStratum(dm, 0, &first, &end));
  if (end > first) PETSC_OK(DMPlexGetConeSize(dm, first, &size));
  const PetscBool simplex = (PetscBool)(sum_over_ranks(dm, size > dimension + 1) == 0);

  char text[] = {(char)('0' + degree), '\0'};
  PETSC_OK(PetscOptionsSetValue(NULL, "-petscspace_degree", text));
  PETSC_OK(
      PetscOptionsSetValue(NULL, "-petscdualspace_lagrange_continuity", continuous ? "1" : "0"));
  PetscFE element;
  PETSC_OK(
      PetscFECreateDefault(PETSC_COMM_SELF, dimension, components, simplex, NULL, 0, &element));
  PETSC_OK(DMAddField(dm, NULL, (PetscObject)element));
  PETSC_OK(PetscFEDestroy(&element));
  PETSC_OK(DMCreateDS(dm));
}

PetscSection section_by_hand(DM dm, int components, const int dofs[4]) {
  PetscSection section;
  PetscInt points, depth;
  PETSC_OK(PetscSectionCreate(PetscObjectComm((PetscObject)dm), &section));
  test_defer_petsc(section);
  if (components) PETSC_OK(PetscSectionSetNumFields(section, 1));
  if (components) PETSC_OK(PetscSectionSetFieldComponents(section, 0, components));
  PETSC_OK(DMPlexGetChart(dm, NULL, &points));
  PETSC_OK(PetscSectionSetChart(section, 0, points));
  for (PetscInt point = 0; point < points; point++) {
    PETSC_OK(DMPlexGetPointDepth(dm, point, &depth));
    PETSC_OK(PetscSectionSetDof(section, point, dofs[depth]));
    if (components) PETSC_OK(PetscSectionSetFieldDof(section, point, 0, dofs[depth]));
  }
  PETSC_OK(PetscSectionSetUp(section));
  return section;
}

Vec local_vec(DM dm) {
  Vec vec;
  PETSC_OK(DMCreateLocalVector(dm, &vec));
  test_defer_petsc(vec);
  return vec;
}

MirroredDat *field_dat(MirroredPlex *plex, PetscInt field, size_t components) {
  MirroredSet *nodes;
  PETSC_OK(MirroredPlexGetNodes(plex, NULL, field, &nodes, NULL, NULL));
  return test_dat("u", nodes, PetscMirroredScalarType(), components, NULL);
}

PetscInt *entries_of(IS is, PetscInt *count) {
  const PetscInt *entries;
  PETSC_OK(ISGetLocalSize(is, count));
  PetscInt *copy = test_allocate((size_t)*count + 1, sizeof *copy);
  PETSC_OK(ISGetIndices(is, &entries));
  for (PetscInt i = 0; i < *count; i++) copy[i] = entries[i];
  PETSC_OK(ISRestoreIndices(is, &entries));
  return copy;
}

void *local_values(MirroredDat *dat) {
  MirroredArray *local = mirrored_dat_local(dat);
  const size_t bytes = mirrored_array_count(local) * mirrored_type_size(mirrored_array_type(local));
  void *values = test_allocate(bytes + 1, 1);
  ASSERT_OK(mirrored_dat_update_ghosts(dat));
  ASSERT_OK(mirrored_array_read(local, bytes, values));
  return values;
}

void *gathered(MirroredDat *dat, MirroredMap *map, size_t *width) {
  MirroredArray *table = mirrored_map_values(map);
  const size_t components = mirrored_dat_components(dat), count = mirrored_array_count(table);
  const size_t bytes =
      components * mirrored_type_size(mirrored_array_type(mirrored_dat_local(dat)));
  const char *values = local_values(dat);
  const double *rows = test_read_numbers(table);
  char *result = test_allocate(count + 1, bytes);
  for (size_t i = 0; i < count; i++)
    memcpy(result + i * bytes, values + (size_t)rows[i] * bytes, bytes);
  *width = mirrored_array_shape(table)[1] * components;
  return result;
}

PetscInt sum_over_ranks(DM dm, PetscInt value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPIU_INT, MPI_SUM, PetscObjectComm((PetscObject)dm));
  return value;
}
