/* What operations cost, how long things live, and what is refused. */
#include <math.h>

#include "petsc/vec/line.h"

enum { MANY = 8 };

static uint64_t launches_since(uint64_t *before) {
  uint64_t start = *before;
  *before = test_counter(MIRRORED_KERNEL_LAUNCHES);
  return *before - start;
}

TEST(operations_on_many_vecs_are_fused, FAST_DEVICES) {
  Vec x = vec_of_type(PETSC_COMM_WORLD, 4, VECMIRRORED), many[MANY];
  PetscScalar weights[MANY], dots[MANY];
  array_count_from(vec_array(x), MIRRORED_DEVICE, 1);
  for (int i = 0; i < MANY; i++) {
    many[i] = vec_duplicate(x);
    PETSC_OK(VecSet(many[i], i + 1));
    weights[i] = i + 2;
  }
  uint64_t mark = 0;
  launches_since(&mark);
  PETSC_OK(VecDot(x, many[0], dots));
  uint64_t of_one_dot = launches_since(&mark);
  ASSERT_THAT(of_one_dot > 0, "launches are not counted");
  test_forget_copies();

  PETSC_OK(VecMDot(x, MANY, many, dots));
  ASSERT_EQUAL(launches_since(&mark), of_one_dot);
  ASSERT_COPIED(0, BYTES(MANY));
  for (int i = 0; i < MANY; i++) ASSERT_EQUAL(PetscRealPart(dots[i]), 10 * (i + 1) * rank_count);
  PETSC_OK(VecMTDot(x, MANY, many, dots));
  ASSERT_EQUAL(launches_since(&mark), of_one_dot);
  PetscReal square;
  PETSC_OK(VecDotNorm2(x, many[1], dots, &square));
  ASSERT_EQUAL(launches_since(&mark), of_one_dot);
  ASSERT_EQUAL(square, 16 * rank_count);

  test_forget_copies();
  PETSC_OK(VecMAXPY(x, MANY, weights, many));
  ASSERT_EQUAL(launches_since(&mark), 1);
  PETSC_OK(VecAXPBYPCZ(x, 2, 3, -1, many[0], many[1]));
  ASSERT_EQUAL(launches_since(&mark), 1);
  ASSERT_COPIED(0, 0);
  ASSERT_ENTRIES(x, -233, -234, -235, -236);
}

TEST(an_output_is_not_copied_or_read_first, FAST_DEVICES) {
  Vec x = vec_of_type(PETSC_COMM_WORLD, 4, VECMIRRORED), w = vec_duplicate(x);
  Vec y = vec_duplicate(x);
  array_count_from(vec_array(x), MIRRORED_DEVICE, 1);
  array_count_from(vec_array(y), MIRRORED_DEVICE, 1);
  for (int turn = 0; turn < 5; turn++) {
    vec_count_from(w, NAN);
    test_forget_copies();
    if (turn == 0) PETSC_OK(VecCopy(x, w));
    if (turn == 1) PETSC_OK(VecWAXPY(w, 2, x, y));
    if (turn == 2) PETSC_OK(VecPointwiseMult(w, x, y));
    if (turn == 3) PETSC_OK(VecAXPBY(w, 2, 0, x));
    if (turn == 4) PETSC_OK(VecSet(w, 5));
    ASSERT_COPIED(0, 0);
    ASSERT_EQUAL(vec_norm(w, NORM_INFINITY), NUMBERS(4, 12, 16, 8, 5)[turn]);
  }
}

TEST(with_offloading_off_the_device_is_not_used, FAST_DEVICES) {
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  Vec x = vec_of_type(PETSC_COMM_WORLD, 4, VECMIRRORED), y = vec_duplicate(x);
  vec_count_from(x, 1);
  PETSC_OK(VecAXPY(y, 2, x));
  ASSERT_EQUAL(vec_norm(y, NORM_1), 20 * rank_count);
  ASSERT_ENTRIES(y, 2, 4, 6, 8);
  ASSERT_COPIED(0, 0);
}

TEST(a_norm_sees_a_nan_on_any_rank, FAST_DEVICES) {
  Vec x = vec_of_type(PETSC_COMM_WORLD, 4, VECMIRRORED);
  vec_count_from(x, my_rank == rank_count - 1 ? NAN : 1);
  ASSERT_THAT(isnan(vec_norm(x, NORM_1)) && isnan(vec_norm(x, NORM_2)), "a norm is a number");
}

TEST(vecs_of_two_contexts_work_together, FAST_DEVICES) {
  Vec x = vec_of_type(PETSC_COMM_WORLD, 4, VECMIRRORED), y;
  MirroredContext *other = NULL;
  MirroredArray *array = NULL;
  ASSERT_OK(mirrored_context_create("debug", &other));
  TEST_DEFER(other);
  ASSERT_OK(mirrored_array_create(other, PetscMirroredScalarType(), 1, (size_t[]){4}, &array));
  TEST_DEFER(array);
  PETSC_OK(VecCreateMirroredWithArray(PETSC_COMM_WORLD, array, &y));
  test_defer_petsc(y);
  array_count_from(vec_array(x), MIRRORED_DEVICE, 1);
  PETSC_OK(VecCopy(x, y));
  PETSC_OK(VecScale(y, 2));
  PETSC_OK(VecAXPY(x, 2, y));
  ASSERT_ENTRIES(x, 5, 10, 15, 20);
}

TEST(a_vec_made_by_name_joins_those_that_exist, FAST_DEVICES) {
  Vec first, second;
  PETSC_OK(VecCreateMirroredWithArray(PETSC_COMM_SELF,
                                      test_array(PetscMirroredScalarType(), 4, NULL), &first));
  test_defer_petsc(first);
  PETSC_OK(VecCreate(PETSC_COMM_SELF, &second));
  test_defer_petsc(second);
  PETSC_OK(VecSetSizes(second, 4, 4));
  PETSC_OK(VecSetType(second, VECMIRRORED));
  ASSERT_THAT(mirrored_array_context(vec_array(second)) == test_context(), "it is on another");
}

static int event_count(const char *name) {
  PetscLogEvent event;
  PetscEventPerfInfo info;
  PETSC_OK(PetscLogEventGetId(name, &event));
  PETSC_OK(PetscLogEventGetPerfInfo(0, event, &info));
  return info.count;
}

TEST(loops_halos_and_copies_are_events_in_petscs_log, FAST_DEVICES) {
  static const char *const names[] = {"MirroredLoop", "MirroredHaloBeg", "MirroredHaloEnd",
                                      "MirroredToDevice", "MirroredToHost"};
  PETSC_OK(PetscLogDefaultBegin());
  Line line = line_create(4, (Weights){0, 0, 0});
  Vec x = line_vec(&line, NULL), y = vec_duplicate(x);
  int counts[LENGTH(names)];
  for (size_t i = 0; i < LENGTH(names); i++) counts[i] = event_count(names[i]);
  uint64_t copies = test_counter(MIRRORED_COPIES);
  vec_count_from(x, 1);
  for (int i = 0; i < 3; i++) PETSC_OK(line_run(&line, x, y));
  ASSERT_THAT(vec_norm(y, NORM_1) > 0, "the loop did nothing");
  for (size_t i = 0; i < LENGTH(names); i++) counts[i] = event_count(names[i]) - counts[i];
  ASSERT_EQUAL(counts[0], 3);
  ASSERT_EQUAL(counts[1], 1);
  ASSERT_EQUAL(counts[2], 1);
  ASSERT_EQUAL(counts[3] + counts[4], test_counter(MIRRORED_COPIES) - copies);
  ASSERT_THAT(test_one_buffer() || (counts[3] && counts[4]), "a direction has no copies");
}

/* ---- Lifetimes ---- */

static uint64_t bytes_in_use(void) {
  return test_counter(MIRRORED_HOST_BYTES_USED) + test_counter(MIRRORED_DEVICE_BYTES_USED);
}

/* Each turn starts with another of the four, and uses whichever Vec is left. */
TEST_LOOP(any_order_of_destruction_frees_the_storage, FAST_DEVICES, 4) {
  enum { ROWS = 5000 };
  MirroredSet *set = NULL;
  MirroredDat *dat = NULL;
  Vec x, y;
  ASSERT_OK(
      mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, ROWS, 0, NULL, NULL, &set));
  ASSERT_OK(mirrored_dat_create(set, PetscMirroredScalarType(), 1, &dat));
  PETSC_OK(VecCreateMirroredWithDat(dat, &x));
  PETSC_OK(VecDuplicate(x, &y));
  PetscScalar dot;
  PETSC_OK(VecSet(x, 1));
  PETSC_OK(VecMAXPY(y, 2, (PetscScalar[]){2, 3}, (Vec[]){x, x}));
  PETSC_OK(VecMDot(x, 1, &y, &dot));
  ASSERT_EQUAL(PetscRealPart(dot), 5 * ROWS * rank_count);
  for (int step = 0; step < 4; step++) {
    if (x || y) {
      Vec left = x ? x : y;
      PETSC_OK(VecSet(left, 1));
      PETSC_OK(VecShift(left, step));
      ASSERT_EQUAL(vec_norm(left, NORM_1), (step + 1) * ROWS * rank_count);
      ASSERT_THAT(bytes_in_use() >= BYTES(ROWS), "memory is not counted");
    }
    int which = (_i + step) % 4;
    if (which == 0) ASSERT_OK(mirrored_set_destroy(set));
    if (which == 1) ASSERT_OK(mirrored_dat_destroy(dat));
    if (which == 2) PETSC_OK(VecDestroy(&x));
    if (which == 3) PETSC_OK(VecDestroy(&y));
  }
  ASSERT_THAT(bytes_in_use() < BYTES(ROWS), "%zu bytes are in use", (size_t)bytes_in_use());
}

TEST(a_destroyed_operand_is_not_kept_by_the_others, FAST_DEVICES) {
  enum { ROWS = 5000 };
  Vec x = vec_of_type(PETSC_COMM_WORLD, ROWS, VECMIRRORED), y;
  PetscScalar dot;
  PETSC_OK(VecDuplicate(x, &y));
  PETSC_OK(VecSet(y, 1));
  PETSC_OK(VecMAXPY(x, 2, (PetscScalar[]){2, 3}, (Vec[]){y, y}));
  PETSC_OK(VecMDot(x, 2, (Vec[]){y, y}, (PetscScalar[2]){0}));
  PETSC_OK(VecTDot(x, y, &dot));
  PETSC_OK(VecReciprocal(y));
  uint64_t before = bytes_in_use();
  PETSC_OK(VecDestroy(&y));
  ASSERT_THAT(before - bytes_in_use() >= BYTES(ROWS), "its memory is still in use");
}

TEST(a_vec_can_change_its_type, FAST_DEVICES) {
  Vec x = vec_of_type(PETSC_COMM_WORLD, 4, VECSTANDARD);
  MirroredArray *array;
  PETSC_OK(VecSetType(x, VECMIRRORED));
  array_count_from(vec_array(x), MIRRORED_DEVICE, 1);
  ASSERT_ENTRIES(x, 1, 2, 3, 4);
  PETSC_OK(VecSetType(x, rank_count > 1 ? VECMPI : VECSEQ));
  PETSC_FAILS(VecMirroredGetArray(x, &array), "mirrored", rank_count > 1 ? "mpi" : "seq");
  vec_count_from(x, 5);
  PETSC_OK(VecScale(x, 2));
  ASSERT_ENTRIES(x, 10, 12, 14, 16);
  ASSERT_EQUAL(bytes_in_use(), 0);
}

/* ---- Refusals ---- */

TEST(another_type_than_petscs_is_refused, FAST_DEVICES) {
  const char *wanted = mirrored_type_name(PetscMirroredScalarType());
  MirroredDat *dat = test_dat("labels", test_set("cells", 4), MIRRORED_INT32, 1, NULL);
  Vec vec;
  PETSC_FAILS(VecCreateMirroredWithDat(dat, &vec), "labels", "int32", wanted);
  PETSC_FAILS(VecCreateMirroredNest(1, &dat, &vec), "labels", "int32", wanted);
  PETSC_FAILS(VecCreateMirroredWithArray(PETSC_COMM_WORLD, mirrored_dat_owned(dat), &vec), "int32",
              wanted);
  PETSC_FAILS(VecCreateMirroredWithDat(NULL, &vec), "dat is NULL");
}

TEST(our_message_is_in_petscs_error_and_nothing_is_lost, FAST_DEVICES) {
  Line line = line_create(4, (Weights){0, 0, 0});
  MirroredDat *dat;
  Vec x = line_vec(&line, &dat);
  vec_count_from(x, 1);
  ASSERT_OK(mirrored_dat_set_name(dat, "pressure"));
  MirroredPointer pointer;
  PetscScalar *entries;
  ASSERT_OK(
      mirrored_array_acquire(mirrored_dat_owned(dat), MIRRORED_HOST, MIRRORED_READ, &pointer));
  PETSC_FAILS(VecScale(x, 2), "pressure", "pointer");
  PETSC_FAILS(VecGetArray(x, &entries), "pressure", "pointer");
  ASSERT_OK(mirrored_pointer_release(&pointer));
  PETSC_OK(VecScale(x, 2));
  ASSERT_ENTRIES(x, 2, 4, 6, 8);
}

TEST(a_view_is_refused_while_the_whole_is_out, FAST_DEVICES) {
  Vec x = vec_of_type(PETSC_COMM_SELF, 4, VECMIRRORED), part;
  IS rows;
  PetscScalar *entries;
  PETSC_OK(ISCreateStride(PETSC_COMM_SELF, 2, 1, 1, &rows));
  test_defer_petsc(rows);
  PETSC_OK(VecGetSubVector(x, rows, &part));
  PETSC_OK(VecGetArray(x, &entries));
  PETSC_FAILS(VecShift(part, 1), "pointer");
  PETSC_OK(VecRestoreArray(x, &entries));
  PETSC_OK(VecShift(part, 1));
  PETSC_OK(VecRestoreSubVector(x, rows, &part));
  ASSERT_ENTRIES(x, 0, 1, 1, 0);
}

TEST(a_vec_that_does_not_fit_the_set_is_no_dat, FAST_DEVICES) {
  Vec x = vec_of_type(PETSC_COMM_SELF, 7, VECMIRRORED);
  MirroredSet *set = test_set("cells", 7);
  MirroredDat *dat, *second;
  PETSC_FAILS(VecGetMirroredDat(x, set, 2, MIRRORED_READ, &dat), "cells", "7", "2");
  PETSC_FAILS(VecGetMirroredDat(x, set, 1, (MirroredAccess)77, &dat), "77", "MirroredAccess");
  dat = test_dat("stranger", set, PetscMirroredScalarType(), 1, NULL);
  PETSC_FAILS(VecRestoreMirroredDat(x, &dat), "Dat");
  PETSC_OK(VecGetMirroredDat(x, set, 1, MIRRORED_READ, &second));
  PETSC_OK(VecRestoreMirroredDat(x, &second));
}

TEST(a_vec_over_a_read_only_tensor_refuses_writes, FAST_DEVICES) {
  Vec source = vec_of_type(PETSC_COMM_WORLD, 4, VECMIRRORED), x = NULL;
  struct DLManagedTensorVersioned *tensor = NULL;
  MirroredArray *array = NULL;
  PetscScalar *entries = NULL;
  PETSC_OK(VecSet(source, 3));
  ASSERT_OK(
      mirrored_array_to_dlpack(vec_array(source), MIRRORED_HOST, MIRRORED_READ, NULL, &tensor));
  ASSERT_OK(mirrored_array_from_dlpack(test_context(), tensor, 0, NULL, &array));
  TEST_DEFER(array);
  PETSC_OK(VecCreateMirroredWithArray(PETSC_COMM_WORLD, array, &x));
  PETSC_FAILS(VecSet(x, 0), "it is read-only");
  PETSC_FAILS(VecScale(x, 2), "it is read-only");
  PETSC_FAILS(VecGetArray(x, &entries), "it is read-only");
  ASSERT_SAME(x, source, 0);
  PETSC_OK(VecDestroy(&x));
}
