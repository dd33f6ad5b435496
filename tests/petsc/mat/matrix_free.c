/* What only the Mat of a parloop does. */
#include "petsc/mat/hoop.h"

static Vec vec_over(MirroredDat *dat) {
  Vec vec;
  PETSC_OK(VecCreateMirroredWithDat(dat, &vec));
  test_defer_petsc(vec);
  return vec;
}

TEST(a_product_takes_no_memory_beyond_its_vecs_and_keeps_none, FAST_DEVICES) {
  Hoop hoop = hoop_create(LOPSIDED);
  Mat mat = hoop_mat(&hoop, MATRIX_FREE);
  Vec x = vec_over(hoop.x), y = vec_over(hoop.y), others[2];
  PETSC_OK(VecCopy(right_vec(hoop.aij, 1), x));
  ASSERT_OK(mirrored_parloop_run(hoop.product));
  const uint64_t used = test_counter(MIRRORED_DEVICE_BYTES_USED);
  PETSC_OK(MatMult(mat, x, y));
  ASSERT_EQUAL(test_counter(MIRRORED_DEVICE_BYTES_USED), used);

  PETSC_OK(MatCreateVecs(mat, &others[0], &others[1]));
  PETSC_OK(MatMult(mat, others[0], others[1]));
  ASSERT_THAT(test_one_buffer() || !hoop.size || test_counter(MIRRORED_DEVICE_BYTES_USED) > used,
              "the Vecs took no memory");
  PETSC_OK(VecDestroy(&others[0]));
  PETSC_OK(VecDestroy(&others[1]));
  ASSERT_EQUAL(test_counter(MIRRORED_DEVICE_BYTES_USED), used);

  /* The loop is still the user's, and adds to y. */
  Vec expected = left_vec(hoop.aij, 0);
  ASSERT_OK(mirrored_parloop_run(hoop.product));
  PETSC_OK(MatMult(hoop.aij, right_vec(hoop.aij, 1), expected));
  PETSC_OK(VecScale(expected, 2));
  ASSERT_SAME_VEC(y, expected);
}

TEST(dirichlet_rows_keep_no_vec_alive, HOST_ONLY | DEBUG_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat = hoop_mat(&hoop, MATRIX_FREE);
  Vec x, y;
  PETSC_OK(MatZeroRowsColumns(mat, 2, (PetscInt[]){0, 30}, 1, NULL, NULL));
  uint64_t used[2];
  for (size_t i = 0; i < 2; i++) {
    PETSC_OK(MatCreateVecs(mat, &x, &y));
    PETSC_OK(MatMult(mat, x, y));
    if (i == 0) test_defer_petsc(x), test_defer_petsc(y);
    if (i == 1) PETSC_OK(VecDestroy(&x));
    if (i == 1) PETSC_OK(VecDestroy(&y));
    used[i] = test_counter(MIRRORED_DEVICE_BYTES_USED);
  }
  ASSERT_EQUAL(used[1], used[0]);
}

TEST(two_vecs_of_one_dat_can_be_x_and_y, HOST_ONLY | DEBUG_ONLY) {
  Hoop hoop = hoop_create(LOPSIDED);
  Vec x = vec_over(hoop.x), y = vec_over(hoop.x), expected = left_vec(hoop.aij, 0);
  PETSC_OK(VecCopy(right_vec(hoop.aij, 1), x));
  PETSC_OK(MatMult(hoop_mat(&hoop, MATRIX_FREE), x, y));
  PETSC_OK(MatMult(hoop.aij, right_vec(hoop.aij, 1), expected));
  ASSERT_SAME_VEC(y, expected);
}

TEST(a_loop_may_be_rectangular_and_write, FAST_DEVICES) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat aij, mat;
  PETSC_OK(MatCreateMirroredWithParloop(hoop_difference(&hoop, &aij), 0, 1, &mat));
  test_defer_petsc(mat);
  ASSERT_SAME_MAT(mat, aij);
  PETSC_OK(MatScale(mat, 3));
  PETSC_OK(MatScale(aij, 3));
  ASSERT_SAME_MAT(mat, aij);
  PETSC_FAILS(MatShift(mat, 1), "MatShift", "18 by 36");
  PETSC_FAILS(MatZeroRows(mat, 0, NULL, 1, NULL, NULL), "MatZeroRows", "18 by 36");
  PETSC_FAILS(MatMirroredSetDiagonalParloop(mat, hoop.diagonal, 1), "a diagonal", "18 by 36");
}

TEST(it_has_a_transpose_only_while_it_is_symmetric, HOST_ONLY | DEBUG_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat = hoop_mat(&hoop, MATRIX_FREE);
  Vec x = left_vec(mat, 1), y = right_vec(mat, 2);
  Vec standard = left_vec(hoop.aij, 1), expected = right_vec(hoop.aij, 2);
  PETSC_FAILS(MatMultTranspose(mat, x, y), "\"spring\"", "set MAT_SYMMETRIC");
  x = left_vec(mat, 1); /* PETSc has left it locked */
  PETSC_FAILS(MatMultTransposeAdd(mat, x, y, y), "set MAT_SYMMETRIC");
  x = left_vec(mat, 1);
  PETSC_OK(MatSetOption(mat, MAT_SYMMETRIC, PETSC_TRUE));
  PETSC_OK(MatZeroRowsColumns(mat, 1, (PetscInt[]){4}, 1, NULL, NULL));
  PETSC_OK(MatZeroRowsColumns(hoop.aij, 1, (PetscInt[]){4}, 1, NULL, NULL));
  PETSC_OK(MatMultTransposeAdd(mat, x, y, y));
  PETSC_OK(MatMultTransposeAdd(hoop.aij, standard, expected, expected));
  ASSERT_SAME_VEC(y, expected);
  PETSC_OK(MatMultTranspose(mat, x, y));
  PETSC_OK(MatMultTranspose(hoop.aij, standard, expected));
  ASSERT_SAME_VEC(y, expected);
  PETSC_OK(MatZeroRows(mat, 1, (PetscInt[]){9}, 1, NULL, NULL));
  PETSC_FAILS(MatMultTranspose(mat, x, y), "MatZeroRows does not");
}

TEST(assembly_leaves_the_loop_alone_again, HOST_ONLY | DEBUG_ONLY) {
  Hoop hoop = hoop_create(LOPSIDED);
  Mat mat = hoop_mat(&hoop, MATRIX_FREE);
  PETSC_OK(MatScale(mat, 2));
  PETSC_OK(MatShift(mat, 3));
  PETSC_OK(MatZeroRowsColumns(mat, 1, (PetscInt[]){4}, 1, NULL, NULL));
  finish_assembly(mat);
  ASSERT_SAME_MAT(mat, hoop.aij);
}

TEST(mats_of_one_loop_can_be_copied_and_added, HOST_ONLY | DEBUG_ONLY) {
  Hoop hoop = hoop_create(LOPSIDED);
  const Mat mats[] = {hoop_mat(&hoop, MATRIX_FREE), hoop.aij};
  Mat sums[2], copies[2];
  for (size_t i = 0; i < 2; i++) {
    PETSC_OK(MatShift(mats[i], 2));
    PETSC_OK(MatDuplicate(mats[i], MAT_COPY_VALUES, &sums[i]));
    PETSC_OK(MatDuplicate(mats[i], MAT_DO_NOT_COPY_VALUES, &copies[i]));
    test_defer_petsc(sums[i]);
    test_defer_petsc(copies[i]);
    PETSC_OK(MatAXPY(sums[i], number(3, 1), mats[i], SAME_NONZERO_PATTERN));
    PETSC_OK(MatZeroRows(mats[i], 2, (PetscInt[]){4, 30}, 5, NULL, NULL));
  }
  ASSERT_SAME_MAT(copies[0], copies[1]);
  for (size_t i = 0; i < 2; i++) PETSC_OK(MatCopy(mats[i], copies[i], SAME_NONZERO_PATTERN));
  ASSERT_SAME_MAT(copies[0], copies[1]);

  Hoop other = hoop_create(SYMMETRIC);
  PETSC_FAILS(MatAXPY(sums[0], 1, mats[0], SAME_NONZERO_PATTERN), "Dirichlet rows");
  PETSC_FAILS(MatCopy(hoop_mat(&other, MATRIX_FREE), sums[0], SAME_NONZERO_PATTERN),
              "differ in their loop");
  ASSERT_SAME_MAT(sums[0], sums[1]);
}

static bool hears_of_a_write(Mat mat, MirroredArray *array) {
  const PetscObjectState before = state_of(mat);
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(array, MIRRORED_HOST, MIRRORED_READ_WRITE, &pointer));
  ASSERT_OK(mirrored_pointer_release(&pointer));
  return state_of(mat) != before;
}

TEST(it_watches_what_else_the_loop_reads, HOST_ONLY | DEBUG_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat = hoop_mat(&hoop, MATRIX_FREE);
  ASSERT_EQUAL(hears_of_a_write(mat, mirrored_dat_owned(hoop.stiffness)), true);
  ASSERT_EQUAL(hears_of_a_write(mat, hoop.coupling), true);
  ASSERT_EQUAL(hears_of_a_write(mat, mirrored_map_values(hoop.ends)), true);
  ASSERT_EQUAL(hears_of_a_write(mat, mirrored_dat_owned(hoop.x)), false);
  ASSERT_EQUAL(hears_of_a_write(mat, mirrored_dat_owned(hoop.y)), false);

  MirroredArray *other = test_array(PetscMirroredScalarType(), 2, NULL);
  ASSERT_OK(mirrored_parloop_set_global(hoop.product, 3, other));
  finish_assembly(mat);
  ASSERT_EQUAL(hears_of_a_write(mat, other), true);
  ASSERT_EQUAL(hears_of_a_write(mat, hoop.coupling), false);
}
