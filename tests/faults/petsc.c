/* Stories of Vecs, Mats and a DMPlex, on one rank. Only our own allocations fail, and not PETSc's.
 * PETSc leaves the inputs of a failed call locked, so no story writes to one afterwards. */
#include "base/error.h"
#include "petsc/support.h"
#include "ranks.h"

#define MOST_FAULTS (USUAL_FAULTS & ~ONLY(BUILD))

static MirroredStatus status_of(PetscErrorCode code) {
  if (!code) return MIRRORED_OK;
  return FAIL(faults_record().struck ? faults_record().status : MIRRORED_ERROR_ARGUMENT, "%s",
              test_petsc_error());
}

#define CALL(call) STEP(status_of(call))

static MirroredStatus destroy_object(void *handle) {
  PetscObject object = handle;
  return status_of(PetscObjectDestroy(&object));
}

#define MAKE_OBJECT(object, call)             \
  do {                                        \
    CALL(call);                               \
    story_keep(object, destroy_object, NULL); \
  } while (0)

static MirroredStatus destroy_nothing(void *handle) {
  (void)handle;
  return MIRRORED_OK;
}

static void watch(Vec vec) {
  MirroredArray *array = NULL;
  PETSC_OK(VecMirroredGetArray(vec, &array));
  story_keep(array, destroy_nothing, array);
}

static void expect_sum(Vec vec, double expected) {
  PetscScalar sum = 0;
  CALL(VecSum(vec, &sum));
  EXPECT(sum == expected);
}

static MirroredDat *make_dat(MirroredSet *set, double value) {
  MirroredDat *dat = NULL;
  MAKE(dat, dat, mirrored_dat_create(set, PetscMirroredScalarType(), 1, &dat));
  STEP(mirrored_array_fill(REAL(value), mirrored_dat_owned(dat)));
  return dat;
}

/* PETSc counts its own memory under -malloc_debug. Its first telling leaves caches behind. */
static void tell(void (*story)(void), unsigned faults) {
  PetscLogDouble before = 0, after = 0;
  story_use_all_ranks();
  story_tell(story, 0, NULL);
  PETSC_OK(PetscMallocGetCurrentUsage(&before));
  story_tell(story, faults, NULL);
  PETSC_OK(PetscMallocGetCurrentUsage(&after));
  ASSERT_THAT(before > 0 && after == before, "PETSc had %g bytes, and has %g", before, after);
}

#define PETSC_STORY(name, faults) \
  static void tell_##name(void);  \
  TEST(name, DEBUG_ONLY) {        \
    tell(tell_##name, faults);    \
  }                               \
  static void tell_##name(void)

/* ---- Vecs ---- */

PETSC_STORY(vecs_are_made_and_combined, MOST_FAULTS) {
  MirroredDat *dat = make_dat(story_set(4), 2);
  Vec x = NULL, y = NULL, z = NULL, *many = NULL;
  PetscScalar dots[2];
  MAKE_OBJECT(x, VecCreateMirroredWithDat(dat, &x));
  MAKE_OBJECT(y, VecDuplicate(x, &y));
  watch(y);
  CALL(VecSet(y, 3));
  CALL(VecAXPY(y, 10, x));
  CALL(VecShift(y, 1));
  CALL(VecDuplicateVecs(x, 2, &many));
  CALL(VecSet(many[1], 5));
  CALL(VecMDot(x, 2, many, dots));
  CALL(VecDestroyVecs(2, &many));
  EXPECT(dots[0] == 0 && dots[1] == 40);
  expect_sum(y, 96);

  PETSC_OK(PetscMirroredSetContext(story_context));
  MAKE_OBJECT(z, VecCreate(PETSC_COMM_SELF, &z));
  PETSC_OK(VecSetSizes(z, 4, 4));
  CALL(VecSetType(z, VECMIRRORED));
  PETSC_OK(PetscMirroredSetContext(NULL));
  CALL(VecCopy(y, z));
  expect_sum(z, 96);
}

PETSC_STORY(vecs_lend_their_entries, MOST_FAULTS) {
  MirroredSet *set = story_set(4);
  MirroredDat *dats[] = {make_dat(set, 1), make_dat(set, 2)}, *lent = NULL;
  Vec x = NULL, nest = NULL, part = NULL, standard = NULL;
  IS middle = NULL;
  PetscScalar placed[4] = {7, 7, 7, 7};
  MAKE_OBJECT(x, VecCreateMirroredWithArray(PETSC_COMM_SELF, mirrored_dat_owned(dats[0]), &x));
  MAKE_OBJECT(nest, VecCreateMirroredNest(2, dats, &nest));
  MAKE_OBJECT(middle, ISCreateStride(PETSC_COMM_SELF, 2, 1, 1, &middle));
  CALL(VecGetSubVector(x, middle, &part));
  CALL(VecScale(part, 10));
  CALL(VecRestoreSubVector(x, middle, &part));
  CALL(VecPlaceArray(x, placed));
  CALL(VecScale(x, 2));
  CALL(VecResetArray(x));
  EXPECT(placed[3] == 14);

  MAKE_OBJECT(standard, VecCreateSeq(PETSC_COMM_SELF, 4, &standard));
  CALL(VecGetMirroredDat(standard, set, 1, MIRRORED_WRITE, &lent));
  STEP(mirrored_array_copy(mirrored_dat_owned(dats[0]), mirrored_dat_owned(lent)));
  CALL(VecRestoreMirroredDat(standard, &lent));
  expect_sum(standard, 22);
}

/* ---- Mats ---- */

PETSC_STORY(an_aij_matrix_is_converted_and_used, MOST_FAULTS) {
  Mat aij = NULL, a = NULL, copy = NULL, back = NULL;
  Vec x = NULL, y = NULL;
  const PetscInt both[] = {0, 1};
  PetscBool is_same = PETSC_FALSE;
  MAKE_OBJECT(aij, MatCreateSeqAIJ(PETSC_COMM_SELF, 2, 2, 2, NULL, &aij));
  PETSC_OK(MatSetValues(aij, 2, both, 2, both, (PetscScalar[]){1, 2, 3, 4}, INSERT_VALUES));
  PETSC_OK(MatAssemblyBegin(aij, MAT_FINAL_ASSEMBLY));
  PETSC_OK(MatAssemblyEnd(aij, MAT_FINAL_ASSEMBLY));
  MAKE_OBJECT(a, MatCreateMirroredFromAIJ(aij, story_context, &a));
  MAKE_OBJECT(copy, MatDuplicate(a, MAT_COPY_VALUES, &copy));
  MAKE_OBJECT(back, MatConvert(copy, MATAIJ, MAT_INITIAL_MATRIX, &back));
  PETSC_OK(MatEqual(aij, back, &is_same));
  EXPECT(is_same);
  CALL(MatCreateVecs(a, &x, &y));
  story_keep(x, destroy_object, NULL);
  story_keep(y, destroy_object, NULL);
  watch(y);
  CALL(VecSet(x, 1));
  CALL(MatShift(a, 10));
  CALL(MatZeroRows(a, 1, both, 100, NULL, NULL));
  CALL(MatMult(a, x, y));
  expect_sum(y, 117);
}

/* Its product starts by clearing y, so that is not watched. */
PETSC_STORY(a_loop_serves_as_a_mat, MOST_FAULTS) {
  MirroredSet *set = story_set(3);
  MirroredDat *in = make_dat(set, 0), *out = make_dat(set, 0), *weights = make_dat(set, 2);
  MirroredParloop *loop =
      story_loop(set, "weigh", "void weigh(T *y, const T *x, const T *w) { *y += *w * *x; }",
                 ARGUMENTS(DIRECT(INC, out), DIRECT(READ, in), DIRECT(READ, weights)));
  STEP(
      mirrored_parloop_define(loop, "T", PetscDefined(USE_COMPLEX) ? "double _Complex" : "double"));
  Mat a = NULL;
  Vec x = NULL, y = NULL;
  MAKE_OBJECT(a, MatCreateMirroredWithParloop(loop, 1, 0, &a));
  MAKE_OBJECT(x, MatCreateVecs(a, &x, NULL));
  MAKE_OBJECT(y, MatCreateVecs(a, NULL, &y));
  CALL(VecSet(x, 1));
  CALL(MatZeroRowsColumns(a, 1, (PetscInt[]){1}, 100, NULL, NULL));
  CALL(MatMult(a, x, y));
  expect_sum(y, 104);
}

/* ---- A DMPlex ---- */

static MirroredStatus destroy_plex(void *handle) {
  MirroredPlex *plex = handle;
  return status_of(MirroredPlexDestroy(&plex));
}

PETSC_STORY(a_plex_gives_its_nodes, ONLY(HOST_MEMORY)) {
  DM dm = NULL;
  PetscSection section = NULL;
  MirroredPlex *plex = NULL;
  MirroredDat *coordinates = NULL;
  MirroredSet *nodes = NULL, *indices = NULL;
  PetscSF forest = NULL;
  IS boundary = NULL, rows = NULL;
  Vec local = NULL;
  PetscInt count = 0;
  MAKE_OBJECT(dm, DMPlexCreateFromCellListPetsc(PETSC_COMM_SELF, 2, 2, 4, 3, PETSC_TRUE,
                                                (PetscInt[]){0, 1, 2, 2, 1, 3}, 2,
                                                (PetscReal[]){0, 0, 1, 0, 0, 1, 1, 1}, &dm));
  PETSC_OK(DMSetNumFields(dm, 1));
  MAKE_OBJECT(section, DMPlexCreateSection(dm, NULL, (PetscInt[]){1}, (PetscInt[]){1, 1, 0}, 0,
                                           NULL, NULL, NULL, NULL, &section));
  PETSC_OK(DMSetLocalSection(dm, section));
  CALL(MirroredPlexCreate(dm, story_context, &plex));
  story_keep(plex, destroy_plex, NULL);
  CALL(MirroredPlexGetCoordinates(plex, &coordinates, NULL));
  CALL(MirroredPlexGetNodes(plex, NULL, 0, &nodes, NULL, NULL));
  MAKE_OBJECT(boundary, MirroredPlexCreateBoundaryIS(plex, NULL, 0, NULL, 0, NULL, &boundary));
  PETSC_OK(ISGetSize(boundary, &count));
  EXPECT(count == 8 && mirrored_set_size(nodes) == 9);
  EXPECT(mirrored_array_count(mirrored_dat_owned(coordinates)) == 8);

  MirroredDat *field = make_dat(nodes, 0);
  MAKE_OBJECT(local, DMCreateLocalVector(dm, &local));
  PETSC_OK(VecSet(local, 2));
  CALL(MirroredPlexLocalToDat(plex, NULL, 0, local, field));
  PETSC_OK(VecSet(local, 0));
  CALL(MirroredPlexDatToLocal(plex, NULL, 0, field, local));
  expect_sum(local, 18);

  PETSC_OK(DMGetPointSF(dm, &forest));
  MAKE_OBJECT(rows, PetscSFCreateMirroredSet(forest, 11, story_context, &indices, &rows));
  story_keep(indices, test_destroy_set, NULL);
  EXPECT(mirrored_set_size(indices) == 11);
}
