/* Reaching a Vec's entries from the host: gets, placed arrays, local vectors, viewers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "petsc/vec/line.h"

/* 1, 2, 3, 4 on each rank, and only on the device. */
static Vec device_vec(MPI_Comm comm) {
  Vec vec = vec_of_type(comm, 4, VECMIRRORED);
  array_count_from(vec_array(vec), MIRRORED_DEVICE, 1);
  return vec;
}

TEST(gets_copy_as_their_access_modes_do, FAST_DEVICES) {
  Vec x = device_vec(PETSC_COMM_WORLD);
  ASSERT_ENTRIES(x, 1, 2, 3, 4);
  ASSERT_COPIED(0, BYTES(4));
  ASSERT_AVAILABLE(vec_array(x), MIRRORED_ON_BOTH);
  ASSERT_ENTRIES(x, 1, 2, 3, 4);
  PETSC_OK(VecScale(x, 2));
  ASSERT_COPIED(0, 0);

  PetscScalar *entries;
  PETSC_OK(VecGetArray(x, &entries));
  entries[0] += 5;
  PETSC_OK(VecRestoreArray(x, &entries));
  ASSERT_COPIED(0, BYTES(4));
  ASSERT_AVAILABLE(vec_array(x), MIRRORED_ON_HOST);
  ASSERT_ENTRIES(x, 7, 4, 6, 8);
  PETSC_OK(VecScale(x, 2));
  ASSERT_COPIED(BYTES(4), 0);

  vec_count_from(x, 5);
  ASSERT_AVAILABLE(vec_array(x), MIRRORED_ON_HOST);
  ASSERT_ENTRIES(x, 5, 6, 7, 8);
  ASSERT_COPIED(0, 0);
}

/* Programs rely on it, since a standard Vec does so. */
TEST(a_write_that_skips_entries_leaves_the_zeros, FAST_DEVICES) {
  Vec x = vec_of_type(PETSC_COMM_WORLD, 4, VECMIRRORED);
  vec_count_from(x, 1);
  PETSC_OK(VecSet(x, 0));
  PetscScalar *entries;
  PETSC_OK(VecGetArrayWrite(x, &entries));
  entries[1] = 5;
  PETSC_OK(VecRestoreArrayWrite(x, &entries));
  ASSERT_ENTRIES(x, 0, 5, 0, 0);
  ASSERT_COPIED(0, 0);
}

TEST(nested_gets_share_one_acquisition, FAST_DEVICES) {
  Vec x = device_vec(PETSC_COMM_WORLD);
  const PetscScalar *outer, *inner;
  PetscScalar *written;
  PETSC_OK(VecGetArrayRead(x, &outer));
  PETSC_OK(VecGetArray(x, &written));
  PETSC_OK(VecGetArrayRead(x, &inner));
  ASSERT_THAT(outer == written && inner == written, "the addresses differ");
  written[1] = inner[3];
  PETSC_OK(VecRestoreArrayRead(x, &outer));
  PETSC_OK(VecRestoreArray(x, &written));
  PETSC_OK(VecRestoreArrayRead(x, &inner));
  ASSERT_COPIED(0, BYTES(4));
  PETSC_OK(VecScale(x, 2));
  ASSERT_COPIED(BYTES(4), 0);
  ASSERT_ENTRIES(x, 2, 8, 6, 8);
}

TEST(a_read_inside_a_write_sees_the_old_values, FAST_DEVICES) {
  Vec x = device_vec(PETSC_COMM_WORLD);
  const PetscScalar *read;
  PetscScalar *written;
  PETSC_OK(VecGetArrayRead(x, &read));
  PETSC_OK(VecGetArrayWrite(x, &written));
  for (int i = 0; i < 4; i++) written[i] = -read[i];
  PETSC_OK(VecRestoreArrayWrite(x, &written));
  PETSC_OK(VecRestoreArrayRead(x, &read));
  PETSC_OK(VecScale(x, 2));
  ASSERT_ENTRIES(x, -2, -4, -6, -8);
}

/* A standard Vec allows it, so programs do it. */
TEST(operations_work_while_the_entries_are_out, FAST_DEVICES) {
  Vec x = device_vec(PETSC_COMM_WORLD), y = device_vec(PETSC_COMM_WORLD);
  PetscScalar *entries, dot;
  PETSC_OK(VecGetArray(x, &entries));
  entries[0] = 5;
  PETSC_OK(VecAXPY(y, 1, x));
  PETSC_OK(VecScale(x, 2));
  PETSC_OK(VecDot(x, y, &dot));
  ASSERT_EQUAL(PetscRealPart(entries[3]), 8);
  ASSERT_EQUAL(PetscRealPart(dot), 176 * rank_count);
  entries[1] = 0;
  PETSC_OK(VecRestoreArray(x, &entries));
  PETSC_OK(VecAXPY(y, 1, x));
  ASSERT_ENTRIES(y, 16, 4, 12, 16);
}

TEST(a_placed_array_is_up_to_date_at_the_reset, FAST_DEVICES) {
  Vec x = device_vec(PETSC_COMM_WORLD);
  PetscScalar mine[] = {10, 20, 30, 40};
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 4);
  PETSC_OK(VecPlaceArray(x, mine));
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 40);
  PETSC_OK(VecScale(x, 2));
  PETSC_OK(VecResetArray(x));
  for (int i = 0; i < 4; i++) ASSERT_EQUAL(PetscRealPart(mine[i]), 20 * (i + 1));
  ASSERT_AVAILABLE(vec_array(x), MIRRORED_ON_DEVICE);
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 4);
  ASSERT_ENTRIES(x, 1, 2, 3, 4);
}

TEST(a_replaced_array_gives_the_values, FAST_DEVICES) {
  Vec x = device_vec(PETSC_COMM_WORLD);
  PetscScalar *given;
  PETSC_OK(PetscMalloc1(4, &given));
  for (int i = 0; i < 4; i++) given[i] = 10 + i;
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 4);
  PETSC_OK(VecReplaceArray(x, given));
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 13);
  PETSC_OK(VecScale(x, 2));
  ASSERT_ENTRIES(x, 20, 22, 24, 26);
}

TEST_LOOP(local_vectors_work_between_any_types, FAST_DEVICES, 4) {
  bool is_ours = _i & 1, is_local_ours = _i & 2;
  Vec x = vec_of_type(PETSC_COMM_WORLD, 4, is_ours ? VECMIRRORED : VECSTANDARD);
  Vec local = vec_of_type(PETSC_COMM_SELF, 4, is_local_ours ? VECMIRRORED : VECSTANDARD);
  vec_count_from(local, 50);
  vec_count_from(x, 1);
  PETSC_OK(VecScale(x, 2));
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 8);
  ASSERT_EQUAL(vec_norm(local, NORM_INFINITY), 53);

  test_forget_copies();
  PETSC_OK(VecGetLocalVector(x, local));
  if (_i != 3) ASSERT_EQUAL(vec_norm(local, NORM_INFINITY), 8);
  PETSC_OK(VecScale(local, 2));
  PETSC_OK(VecRestoreLocalVector(x, local));
  if (is_ours && is_local_ours) ASSERT_COPIED(0, 0);
  ASSERT_EQUAL(vec_norm(x, NORM_INFINITY), 16);

  ASSERT_EQUAL(vec_norm(local, NORM_1), 206);
  PETSC_OK(VecGetLocalVectorRead(x, local));
  ASSERT_EQUAL(vec_norm(local, NORM_1), 40);
  ASSERT_ENTRIES(local, 4, 8, 12, 16);
  PETSC_OK(VecRestoreLocalVectorRead(x, local));
  ASSERT_ENTRIES(x, 4, 8, 12, 16);
  ASSERT_ENTRIES(local, 50, 51, 52, 53);
  ASSERT_EQUAL(vec_norm(local, NORM_1), 206);
}

/* ---- Viewers ---- */

static MirroredStatus remove_file(void *path) {
  if (my_rank == 0) unlink(path);
  return MIRRORED_OK;
}

static const char *scratch_file(void) {
  enum { SIZE = 4096 };
  char *path = test_allocate(SIZE, 1);
  const char *folder = getenv("TMPDIR");
  snprintf(path, SIZE, "%s/mirrored-vec-XXXXXX", folder ? folder : "/tmp");
  if (my_rank == 0) ASSERT_THAT(close(mkstemp(path)) == 0, "cannot make %s", path);
  MPI_Bcast(path, SIZE, MPI_CHAR, 0, MPI_COMM_WORLD);
  test_defer(path, remove_file);
  return path;
}

TEST(a_binary_view_loads_into_either_type, FAST_DEVICES) {
  PETSC_OK(PetscOptionsSetValue(NULL, "-viewer_binary_skip_info", NULL));
  Vec x = device_vec(PETSC_COMM_WORLD), unsized;
  Vec ours = device_vec(PETSC_COMM_WORLD), plain = vec_of_type(PETSC_COMM_WORLD, 4, VECSTANDARD);
  PETSC_OK(VecCreate(PETSC_COMM_WORLD, &unsized));
  test_defer_petsc(unsized);
  PETSC_OK(VecSetType(unsized, VECMIRRORED));
  PETSC_OK(VecScale(x, 3));
  ASSERT_EQUAL(vec_norm(ours, NORM_INFINITY), 4);

  const char *path = scratch_file();
  PetscViewer viewer;
  PETSC_OK(PetscViewerBinaryOpen(PETSC_COMM_WORLD, path, FILE_MODE_WRITE, &viewer));
  for (int i = 0; i < 3; i++) PETSC_OK(VecView(x, viewer));
  PETSC_OK(PetscViewerDestroy(&viewer));
  PETSC_OK(PetscViewerBinaryOpen(PETSC_COMM_WORLD, path, FILE_MODE_READ, &viewer));
  Vec loaded[] = {ours, plain, unsized};
  for (size_t i = 0; i < LENGTH(loaded); i++) {
    PETSC_OK(VecLoad(loaded[i], viewer));
    ASSERT_EQUAL(vec_norm(loaded[i], NORM_INFINITY), 12);
    ASSERT_ENTRIES(loaded[i], 3, 6, 9, 12);
  }
  PETSC_OK(PetscViewerDestroy(&viewer));
  ASSERT_EQUAL(mirrored_array_count(vec_array(unsized)), 4);
}

TEST(a_text_view_shows_the_type_and_the_devices_values, FAST_DEVICES) {
  Vec x = device_vec(PETSC_COMM_WORLD);
  PETSC_OK(VecShift(x, 100 * (PetscReal)rank_count + 0.5));
  const char *path = scratch_file();
  PetscViewer viewer;
  PETSC_OK(PetscViewerASCIIOpen(PETSC_COMM_WORLD, path, &viewer));
  PETSC_OK(VecView(x, viewer));
  PETSC_OK(PetscViewerDestroy(&viewer));
  if (my_rank > 0) return;
  char text[1000] = "", last[20];
  FILE *file = fopen(path, "r");
  ASSERT_THAT(file && fread(text, 1, sizeof text - 1, file) > 0, "cannot read %s", path);
  fclose(file);
  snprintf(last, sizeof last, "\n%d04.5", rank_count);
  int found = 0;
  for (const char *at = text; (at = strstr(at, last)); at++) found++;
  ASSERT_THAT(strstr(text, "type: mirrored") && found == rank_count, "it shows:\n%s", text);
}
