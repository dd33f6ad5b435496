/* A Dat and its Vec never disagree, and any Vec can be a Dat. */
#include <string.h>

#include "petsc/vec/line.h"

/* With x[i] = 0, the stencil gives x[i + 1]. */
static Line short_line(void) {
  return line_create(4, (Weights){0, 1, 0});
}

TEST(a_loop_writes_three_and_petsc_doubles_it, FAST_DEVICES) {
  Line line = short_line();
  MirroredDat *dat;
  Vec x = line_vec(&line, &dat);
  fill_with_three(dat);
  test_forget_copies();
  PETSC_OK(VecScale(x, 2));
  ASSERT_COPIED(0, 0);
  PetscScalar values[4];
  test_load(mirrored_dat_owned(dat), MIRRORED_HOST, values);
  for (int i = 0; i < 4; i++) ASSERT_THAT(values[i] == 6, "entry %d is not 6", i);
  ASSERT_ENTRIES(x, 6, 6, 6, 6);
  ASSERT_COPIED(0, BYTES(4));
}

TEST(a_vec_has_the_shape_and_the_ranks_of_its_dat, FAST_DEVICES) {
  MirroredSet *sets[] = {short_line().nodes, test_set("serial", 4)};
  for (int serial = 0; serial < 2; serial++) {
    Vec x;
    PETSC_OK(VecCreateMirroredWithDat(
        test_dat("x", sets[serial], PetscMirroredScalarType(), 3, NULL), &x));
    test_defer_petsc(x);
    Vec both[] = {x, vec_duplicate(x)};
    for (int i = 0; i < 2; i++) {
      PetscInt total, block;
      VecType type;
      PETSC_OK(VecGetSize(both[i], &total));
      PETSC_OK(VecGetBlockSize(both[i], &block));
      PETSC_OK(VecGetType(both[i], &type));
      ASSERT_EQUAL(total, serial ? 12 : 12 * rank_count);
      ASSERT_EQUAL(block, 3);
      ASSERT_THAT(strcmp(type, "mirrored") == 0, "the type is %s", type);
    }
  }
}

TEST(writes_from_outside_drop_cached_norms, FAST_DEVICES) {
  Line line = short_line();
  MirroredDat *dat;
  Vec x = line_vec(&line, &dat), other;
  PETSC_OK(VecCreateMirroredWithDat(dat, &other));
  test_defer_petsc(other);
  PETSC_OK(VecSet(x, 0));
  fill_with_three(dat);
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 3);
  array_count_from(test_view(mirrored_dat_owned(dat), 3, 1), MIRRORED_HOST, 7);
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 7);
  PETSC_OK(VecShift(other, 1));
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 8);
  PETSC_OK(VecSet(x, 0));
  ASSERT_ENTRIES(other, 0, 0, 0, 0);
}

/* A later PETSc takes a new Vec to be zeros, and caches its norms. */
TEST(a_new_vec_has_the_norm_of_what_it_shares, FAST_DEVICES) {
  MirroredDat *dat = test_dat("x", short_line().nodes, PetscMirroredScalarType(), 1, NULL);
  fill_with_three(dat);
  Vec x, y;
  PETSC_OK(VecCreateMirroredWithDat(dat, &x));
  test_defer_petsc(x);
  PETSC_OK(VecCreateMirroredWithArray(PETSC_COMM_SELF, mirrored_dat_owned(dat), &y));
  test_defer_petsc(y);
  ASSERT_EQUAL(vec_norm(x, NORM_1), 12 * rank_count);
  PETSC_OK(VecSet(y, 0));
  ASSERT_ENTRIES(x, 0, 0, 0, 0);
}

TEST(reading_ghosts_keeps_cached_norms, FAST_DEVICES) {
  Line line = short_line();
  Vec x = line_vec(&line, NULL), y = vec_duplicate(x);
  vec_count_from(x, 1);
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 4);
  PETSC_OK(line_run(&line, x, y));
  PetscBool is_cached;
  PetscReal norm;
  PETSC_OK(VecNormAvailable(x, NORM_INFINITY, &is_cached, &norm));
  ASSERT_THAT(is_cached && norm == 4, "the norm was dropped");
}

/* The last entry of the stencil's result, less its diagonal part: the ghost of x on the right. */
static double right_ghost(const Line *line, Vec x) {
  Vec y = vec_duplicate(x);
  PETSC_OK(line_run(line, x, y));
  PetscScalar result;
  PETSC_OK(VecGetValues(y, 1, (PetscInt[]){line->first + line->rows - 1}, &result));
  return PetscRealPart(result);
}

/* The entry is the first rank's own, then the last rank's. */
TEST_LOOP(values_set_by_one_rank_reach_the_ghosts, FAST_DEVICES, 2) {
  Line line = short_line();
  Vec x = line_vec(&line, NULL);
  int owner = _i ? rank_count - 1 : 0;
  ASSERT_EQUAL(right_ghost(&line, x), 0);
  ASSERT_EQUAL(vec_norm(x, NORM_1), 0);
  if (my_rank == 0) PETSC_OK(VecSetValue(x, 4 * (PetscInt)owner, 7, INSERT_VALUES));
  PETSC_OK(VecAssemblyBegin(x));
  PETSC_OK(VecAssemblyEnd(x));
  ASSERT_EQUAL(vec_norm(x, NORM_1), 7);
  ASSERT_EQUAL(right_ghost(&line, x), (my_rank + 1) % rank_count == owner ? 7 : 0);
}

/* The ranks meet in a use of the ghosts, then in an assembly; then the same for a duplicate. */
TEST_LOOP(an_uneven_write_drops_every_ranks_norm_when_they_meet, FAST_DEVICES, 4) {
  Line line = short_line();
  MirroredDat *dat;
  Vec x = line_vec(&line, &dat);
  ASSERT_OK(mirrored_dat_allow_uneven_writes(dat, true));
  if (_i >= 2) x = vec_duplicate(x);
  ASSERT_EQUAL(right_ghost(&line, x), 0);
  ASSERT_EQUAL(vec_norm(x, NORM_1), 0);
  if (my_rank == 0) array_count_from(test_view(vec_array(x), 0, 1), MIRRORED_HOST, 7);
  if (_i % 2) {
    PETSC_OK(VecAssemblyBegin(x));
    PETSC_OK(VecAssemblyEnd(x));
    ASSERT_EQUAL(vec_norm(x, NORM_1), 7);
  }
  ASSERT_EQUAL(right_ghost(&line, x), my_rank == rank_count - 1 ? 7 : 0);
  ASSERT_EQUAL(vec_norm(x, NORM_1), 7);
}

/* ---- Any Vec as a Dat ---- */

typedef enum { WITH_DAT, OTHER_SET, BY_NAME, OTHER_CONTEXT, PLACED, STANDARD, KINDS } Kind;

static Vec vec_of_kind(Kind kind, MirroredSet *set, MPI_Comm comm) {
  if (kind == BY_NAME || kind == STANDARD)
    return vec_of_type(comm, 4, kind == STANDARD ? VECSTANDARD : VECMIRRORED);
  Vec vec;
  MirroredType type = PetscMirroredScalarType();
  if (kind == OTHER_CONTEXT) {
    MirroredContext *context = NULL;
    MirroredArray *array = NULL;
    ASSERT_OK(mirrored_context_create("debug", &context));
    TEST_DEFER(context);
    ASSERT_OK(mirrored_array_create(context, type, 1, (size_t[]){4}, &array));
    TEST_DEFER(array);
    PETSC_OK(VecCreateMirroredWithArray(comm, array, &vec));
  } else {
    if (kind == OTHER_SET)
      set = comm == PETSC_COMM_SELF ? test_set("other", 4) : short_line().nodes;
    PETSC_OK(VecCreateMirroredWithDat(test_dat("x", set, type, 1, NULL), &vec));
  }
  PetscScalar *mine = test_allocate(4, sizeof *mine);
  test_defer_petsc(vec);
  if (kind == PLACED) PETSC_OK(VecPlaceArray(vec, mine));
  return vec;
}

TEST_LOOP(every_kind_of_vec_is_a_dat_for_a_while, FAST_DEVICES, 2 * KINDS) {
  Kind kind = (Kind)(_i / 2);
  bool is_serial = _i % 2;
  MirroredSet *set = is_serial ? test_set("serial", 4) : short_line().nodes;
  Vec x = vec_of_kind(kind, set, is_serial ? PETSC_COMM_SELF : PETSC_COMM_WORLD);
  vec_count_from(x, 1);
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 4);

  MirroredDat *dat;
  PETSC_OK(VecGetMirroredDat(x, set, 1, MIRRORED_READ_WRITE, &dat));
  ASSERT_THAT(mirrored_dat_set(dat) == set, "the Dat is of another set");
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), mirrored_dat_owned(dat)));
  PETSC_OK(VecRestoreMirroredDat(x, &dat));
  ASSERT_THAT(!dat, "the handle is not cleared");
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 8);
  ASSERT_ENTRIES(x, 2, 4, 6, 8);

  PetscScalar values[4];
  PETSC_OK(VecLockReadPush(x));
  PETSC_OK(VecGetMirroredDat(x, set, 1, MIRRORED_READ, &dat));
  test_load(mirrored_dat_owned(dat), MIRRORED_DEVICE, values);
  ASSERT_THAT(values[0] == 2 && values[3] == 8, "the Dat has other values");
  test_forget_copies();
  PETSC_OK(VecRestoreMirroredDat(x, &dat));
  PETSC_OK(VecLockReadPop(x));
  ASSERT_COPIED(0, 0);

  PETSC_OK(VecGetMirroredDat(x, set, 1, MIRRORED_WRITE, &dat));
  array_count_from(mirrored_dat_owned(dat), MIRRORED_DEVICE, 20);
  PETSC_OK(VecRestoreMirroredDat(x, &dat));
  ASSERT_COPIED(0, kind == STANDARD || kind == OTHER_CONTEXT ? BYTES(4) : 0);
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 23);
  ASSERT_ENTRIES(x, 20, 21, 22, 23);
  if (kind == PLACED) PETSC_OK(VecResetArray(x));
}

TEST(a_standard_vec_lends_its_memory_to_a_serial_set, FAST_DEVICES) {
  Vec x = vec_of_type(PETSC_COMM_SELF, 6, VECSTANDARD);
  const PetscScalar *entries;
  PETSC_OK(VecGetArrayRead(x, &entries));
  const void *memory = entries;
  PETSC_OK(VecRestoreArrayRead(x, &entries));
  MirroredDat *dat;
  MirroredPointer pointer;
  PETSC_OK(VecGetMirroredDat(x, test_set("pairs", 3), 2, MIRRORED_READ, &dat));
  ASSERT_EQUAL(mirrored_dat_components(dat), 2);
  ASSERT_OK(
      mirrored_array_acquire(mirrored_dat_owned(dat), MIRRORED_HOST, MIRRORED_READ, &pointer));
  ASSERT_THAT(pointer.read == memory, "the Dat has a copy");
  ASSERT_OK(mirrored_pointer_release(&pointer));
  PETSC_OK(VecRestoreMirroredDat(x, &dat));
}

/* The Dat of a standard Vec is a copy, whose ghosts must reach their owners first. */
TEST(increments_to_ghosts_reach_any_vec, FAST_DEVICES) {
  Line line = short_line();
  Vec vecs[] = {line_vec(&line, NULL), line_standard_vec(&line)};
  for (size_t i = 0; i < LENGTH(vecs); i++) {
    MirroredDat *dat;
    vec_count_from(vecs[i], 1);
    PETSC_OK(VecGetMirroredDat(vecs[i], line.nodes, 1, MIRRORED_INC, &dat));
    array_count_from(test_view(mirrored_dat_local(dat), 4, 2), MIRRORED_DEVICE, 10);
    ASSERT_OK(mirrored_dat_combine_ghosts_begin(dat, MIRRORED_INC));
    ASSERT_OK(mirrored_dat_combine_ghosts_end(dat));
    PETSC_OK(VecRestoreMirroredDat(vecs[i], &dat));
    ASSERT_ENTRIES(vecs[i], 12, 2, 3, 14);
  }
}

TEST(a_restore_under_a_held_pointer_can_be_made_again, FAST_DEVICES) {
  Vec x = vec_of_type(PETSC_COMM_SELF, 4, VECSTANDARD);
  MirroredDat *dat;
  MirroredPointer pointer;
  PETSC_OK(VecGetMirroredDat(x, test_set("serial", 4), 1, MIRRORED_WRITE, &dat));
  fill_with_three(dat);
  ASSERT_OK(
      mirrored_array_acquire(mirrored_dat_owned(dat), MIRRORED_HOST, MIRRORED_READ, &pointer));
  PETSC_FAILS(VecRestoreMirroredDat(x, &dat), "pointer");
  ASSERT_OK(mirrored_pointer_release(&pointer));
  PETSC_OK(VecRestoreMirroredDat(x, &dat));
  ASSERT_ENTRIES(x, 3, 3, 3, 3);
}
