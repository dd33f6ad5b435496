/* What only MATMIRRORED does. */
#include <stdio.h>

#include "petsc/mat/hoop.h"

static Mat mirrored_of(Mat aij) {
  Mat mat;
  PETSC_OK(MatCreateMirroredFromAIJ(aij, test_context(), &mat));
  test_defer_petsc(mat);
  return mat;
}

/* The hoop's square matrix for an even turn, else its rectangular one. */
static Mat reference_for(int turn) {
  Hoop hoop = hoop_create(LOPSIDED);
  if (turn % 2) hoop_difference(&hoop, &hoop.aij);
  return hoop.aij;
}

TEST_LOOP(transposed_products_match_aij, FAST_DEVICES, 2) {
  Mat aij = reference_for(_i);
  const Mat mats[] = {mirrored_of(aij), aij};
  Vec results[2][4];
  for (size_t i = 0; i < 2; i++) {
    Vec x = left_vec(mats[i], 1), y = right_vec(mats[i], 2);
    for (size_t j = 0; j < 4; j++) results[i][j] = right_vec(mats[i], 3);
    PETSC_OK(MatMultTranspose(mats[i], x, results[i][0]));
    PETSC_OK(MatMultTransposeAdd(mats[i], x, y, results[i][1]));
    PETSC_OK(MatMultHermitianTranspose(mats[i], x, results[i][2]));
    PETSC_OK(MatMultHermitianTransposeAdd(mats[i], x, results[i][3], results[i][3]));
  }
  ASSERT_SAME_MAT(mats[0], aij);
  for (size_t j = 0; j < 4; j++) ASSERT_SAME_VEC(results[0][j], results[1][j]);
}

TEST(changes_stay_on_the_device, FAST_DEVICES) {
  Hoop hoop = hoop_create(LOPSIDED);
  Mat mat = hoop_mat(&hoop, ASSEMBLED), copies[2];
  const Mat mats[] = {mat, hoop.aij};
  for (size_t i = 0; i < 2; i++) {
    Vec diagonal = left_vec(mats[i], 1);
    PETSC_OK(MatDiagonalSet(mats[i], diagonal, ADD_VALUES));
    test_forget_copies();
    PETSC_OK(MatDuplicate(mats[i], MAT_COPY_VALUES, &copies[i]));
    test_defer_petsc(copies[i]);
    PETSC_OK(MatDiagonalSet(mats[i], diagonal, INSERT_VALUES));
    PETSC_OK(MatScale(mats[i], number(2, -1)));
    PETSC_OK(MatShift(mats[i], 0.25));
    PETSC_OK(MatAXPY(copies[i], -3, mats[i], SAME_NONZERO_PATTERN));
    PETSC_OK(MatGetDiagonal(mats[i], diagonal));
    ASSERT_COPIED(0, 0);
  }
  ASSERT_SAME_MAT(mat, hoop.aij);
  ASSERT_SAME_MAT(copies[0], copies[1]);
  test_forget_copies();
  PETSC_OK(MatCopy(mat, copies[0], SAME_NONZERO_PATTERN));
  PETSC_OK(MatZeroEntries(mat));
  ASSERT_COPIED(0, 0);
  ASSERT_SAME_MAT(copies[0], hoop.aij);
  PETSC_OK(MatZeroEntries(hoop.aij));
  ASSERT_SAME_MAT(mat, hoop.aij);
}

TEST(a_duplicate_may_leave_the_values_out, HOST_ONLY | DEBUG_ONLY) {
  static const MatDuplicateOption options[] = {MAT_DO_NOT_COPY_VALUES, MAT_SHARE_NONZERO_PATTERN};
  Mat aij = reference_for(1), mat = mirrored_of(aij), zeros, duplicate;
  PETSC_OK(MatDuplicate(aij, MAT_DO_NOT_COPY_VALUES, &zeros));
  test_defer_petsc(zeros);
  for (size_t i = 0; i < LENGTH(options); i++) {
    PETSC_OK(MatDuplicate(mat, options[i], &duplicate));
    test_defer_petsc(duplicate);
    ASSERT_SAME_MAT(duplicate, zeros);
    PETSC_OK(MatCopy(i ? mat : mirrored_of(aij), duplicate, SAME_NONZERO_PATTERN));
    ASSERT_SAME_MAT(duplicate, aij);
  }
  PETSC_OK(MatCopy(mat, zeros, SAME_NONZERO_PATTERN));
  ASSERT_SAME_MAT(zeros, aij);
}

TEST_LOOP(scaling_by_diagonals_norms_and_counts_match_aij, FAST_DEVICES, 2) {
  static const NormType types[] = {NORM_1, NORM_FROBENIUS, NORM_INFINITY};
  static const MatInfoType scopes[] = {MAT_LOCAL, MAT_GLOBAL_MAX, MAT_GLOBAL_SUM};
  Mat aij = reference_for(_i);
  const Mat mats[] = {mirrored_of(aij), aij};
  PetscReal norms[2][3];
  MatInfo infos[2][3];
  for (size_t i = 0; i < 2; i++) {
    PETSC_OK(MatDiagonalScale(mats[i], left_vec(mats[i], 1), right_vec(mats[i], 2)));
    PETSC_OK(MatDiagonalScale(mats[i], left_vec(aij, 3), NULL));
    PETSC_OK(MatDiagonalScale(mats[i], NULL, right_vec(aij, 4)));
    for (size_t j = 0; j < 3; j++) {
      PETSC_OK(MatNorm(mats[i], types[j], &norms[i][j]));
      PETSC_OK(MatGetInfo(mats[i], scopes[j], &infos[i][j]));
    }
  }
  ASSERT_SAME_MAT(mats[0], aij);
  for (size_t j = 0; j < 3; j++) {
    ASSERT_THAT(PetscAbsReal(norms[0][j] / norms[1][j] - 1) < 100 * PETSC_MACHINE_EPSILON,
                "a norm is %g, not %g", norms[0][j], norms[1][j]);
    ASSERT_EQUAL(infos[0][j].nz_used, infos[1][j].nz_used);
  }
}

TEST(a_product_logs_its_flops, HOST_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat = hoop_mat(&hoop, ASSEMBLED);
  PetscLogDouble before, after;
  PETSC_OK(PetscGetFlops(&before));
  PETSC_OK(MatMult(mat, right_vec(mat, 0), left_vec(mat, 0)));
  PETSC_OK(PetscGetFlops(&after));
  ASSERT_EQUAL(after - before, (PetscDefined(USE_COMPLEX) ? 4 : 1) * 2 * 12 * hoop.size);
}

/* What rank 0 prints after the heading, which ends with the type. */
static const char *printed(Mat mat, PetscViewerFormat format) {
  enum { ROOM = 1 << 14 };
  char *text = test_allocate(ROOM, 1);
  FILE *file = tmpfile();
  PetscViewer viewer;
  ASSERT_THAT(file, "there is no temporary file");
  PETSC_OK(PetscViewerASCIIOpenWithFILE(PETSC_COMM_WORLD, file, &viewer));
  PETSC_OK(PetscViewerPushFormat(viewer, format));
  PETSC_OK(MatView(mat, viewer));
  PETSC_OK(PetscViewerPopFormat(viewer));
  PETSC_OK(PetscViewerDestroy(&viewer));
  rewind(file);
  size_t length = fread(text, 1, ROOM - 1, file);
  fclose(file);
  if (my_rank > 0) return "";
  ASSERT_THAT(length < ROOM - 1 && strstr(text, "type: "), "it printed %s", text);
  return strchr(strstr(text, "type: "), '\n');
}

TEST(a_view_shows_the_entries_or_the_device, HOST_ONLY | DEBUG_ONLY) {
  Hoop hoop = hoop_create(LOPSIDED);
  Mat mat = hoop_mat(&hoop, ASSEMBLED);
  const char *ours = printed(mat, PETSC_VIEWER_DEFAULT);
  const char *theirs = printed(hoop.aij, PETSC_VIEWER_DEFAULT);
  const char *info = printed(mat, PETSC_VIEWER_ASCII_INFO);
  const char *loop = printed(hoop_mat(&hoop, MATRIX_FREE), PETSC_VIEWER_ASCII_INFO);
  if (my_rank > 0) return;
  ASSERT_THAT(strstr(ours, "row 35:") && strcmp(ours, theirs) == 0, "%s\nis not\n%s", ours, theirs);
  ASSERT_THAT(strstr(info, "nonzeros=216") && strstr(info, test_resource(NULL)), "%s", info);
  ASSERT_THAT(strstr(loop, "parloop \"spring\" on "), "%s", loop);
}
