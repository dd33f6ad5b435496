/* MATMIRRORED from a user's matrix, and to and from PETSc's types. */
#include "petsc/mat/hoop.h"

static void check_type(Mat mat, MatType expected) {
  MatType type;
  PETSC_OK(MatGetType(mat, &type));
  ASSERT_THAT(strstr(type, expected), "the type is %s, not %s", type, expected);
}

static Mat converted(Mat mat, MatType type) {
  Mat result;
  PETSC_OK(MatConvert(mat, type, MAT_INITIAL_MATRIX, &result));
  test_defer_petsc(result);
  check_type(result, type);
  return result;
}

static void check_equal_aij(Mat found, Mat expected) {
  PetscBool is_equal;
  PETSC_OK(MatEqual(found, expected, &is_equal));
  ASSERT_THAT(is_equal, "the patterns or the values differ");
}

TEST_LOOP(conversion_goes_both_ways_and_again, HOST_ONLY | DEBUG_ONLY, 3) {
  test_use_as_default_context();
  Hoop hoop = hoop_create(LOPSIDED | (_i == 2 ? SERIAL : 0));
  Mat aij = hoop.aij;
  if (_i == 1) hoop_difference(&hoop, &aij);
  Mat mat = converted(aij, MATMIRRORED), back = converted(mat, MATAIJ);
  ASSERT_SAME_MAT(mat, aij);
  ASSERT_SAME_MAT(back, aij);
  check_equal_aij(back, aij);

  PETSC_OK(MatScale(aij, 2));
  PETSC_OK(MatConvert(aij, MATMIRRORED, MAT_REUSE_MATRIX, &mat));
  ASSERT_SAME_MAT(mat, aij);
  PETSC_OK(MatScale(mat, 4));
  PETSC_OK(MatScale(aij, 4));
  PETSC_OK(MatConvert(mat, MATAIJ, MAT_REUSE_MATRIX, &back));
  check_equal_aij(back, aij);
}

TEST(conversion_in_place_keeps_watching, HOST_ONLY | DEBUG_ONLY) {
  test_use_as_default_context();
  Hoop hoop = hoop_create(LOPSIDED);
  Mat mat = converted(hoop.aij, MATAIJ);
  MirroredMatrix *matrix;
  PETSC_OK(MatConvert(mat, MATMIRRORED, MAT_INPLACE_MATRIX, &mat));
  PETSC_OK(MatMirroredGetMatrix(mat, &matrix));
  const PetscObjectState state = state_of(mat);
  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(2), mirrored_matrix_values(matrix)));
  ASSERT_THAT(state_of(mat) > state, "the write went unseen");
  PETSC_OK(MatScale(hoop.aij, 2));
  ASSERT_SAME_MAT(mat, hoop.aij);
  PETSC_OK(MatConvert(mat, MATAIJ, MAT_INPLACE_MATRIX, &mat));
  check_type(mat, MATAIJ);
  check_equal_aij(mat, hoop.aij);
}

TEST(a_converted_mat_joins_the_vecs_that_exist, DEBUG_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Vec x;
  MirroredMatrix *matrix;
  PETSC_OK(VecCreateMirroredWithDat(hoop.x, &x));
  test_defer_petsc(x);
  PETSC_OK(MatMirroredGetMatrix(converted(hoop.aij, MATMIRRORED), &matrix));
  ASSERT_THAT(mirrored_set_context(mirrored_matrix_row_set(matrix)) == test_context(),
              "it is on another context, so each product would copy both Vecs");
}

TEST(other_types_convert_too, HOST_ONLY) {
  test_use_as_default_context();
  Hoop hoop = hoop_create(LOPSIDED);
  ASSERT_SAME_MAT(converted(converted(hoop.aij, MATBAIJ), MATMIRRORED), hoop.aij);
  ASSERT_SAME_MAT(converted(hoop_mat(&hoop, ASSEMBLED), MATBAIJ), hoop.aij);
  ASSERT_SAME_MAT(converted(hoop_mat(&hoop, MATRIX_FREE), MATMIRRORED), hoop.aij);
}

static MirroredStatus destroy_matrix(void *matrix) {
  return mirrored_matrix_destroy(matrix);
}

/* Row i has 3 for the next node, then i + 1 for its own. Its last row also has 5 for the rank's
 * first node, which on one rank is the next node again. */
static MirroredMatrix *create_matrix(const Hoop *hoop, MirroredType type, Mat *aij) {
  int64_t starts[HOOP_NODES + 1] = {0}, indices[2 * HOOP_NODES + 1], count = 0;
  PetscScalar values[2 * HOOP_NODES + 1];
  PETSC_OK(MatCreateAIJ(hoop->comm, hoop->size, hoop->size, HOOP_NODES, HOOP_NODES, 3, NULL, 1,
                        NULL, aij));
  test_defer_petsc(*aij);
  for (PetscInt i = 0; i < hoop->size; i++) {
    const PetscInt row = hoop->first + i, local[] = {i + 1, i, 0};
    const PetscScalar entries[] = {3, (PetscReal)row + 1, 5};
    for (size_t k = 0; k < (i == hoop->size - 1 ? 3 : 2); k++) {
      indices[count] = local[k];
      values[count++] = entries[k];
      PETSC_OK(
          MatSetValue(*aij, row, (hoop->first + local[k]) % HOOP_NODES, entries[k], ADD_VALUES));
    }
    starts[i + 1] = count;
  }
  finish_assembly(*aij);
  MirroredMatrix *matrix;
  ASSERT_OK(mirrored_matrix_create(
      hoop->edges, hoop->nodes, test_array(MIRRORED_INT64, (size_t)hoop->size + 1, starts),
      test_array(MIRRORED_INT64, (size_t)count, indices),
      test_array(type, (size_t)count, type == PetscMirroredScalarType() ? values : NULL), &matrix));
  test_defer(matrix, destroy_matrix);
  ASSERT_OK(mirrored_matrix_set_name(matrix, "upwind"));
  return matrix;
}

TEST(a_users_matrix_has_global_columns_in_order, HOST_ONLY | DEBUG_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat aij, mat;
  MirroredMatrix *matrix = create_matrix(&hoop, PetscMirroredScalarType(), &aij), *found;
  PETSC_OK(MatCreateMirroredWithMatrix(matrix, &mat));
  test_defer_petsc(mat);
  PETSC_OK(MatMirroredGetMatrix(mat, &found));
  ASSERT_THAT(found == matrix, "it is another matrix");
  ASSERT_SAME_MAT(mat, aij);
  check_equal_aij(converted(mat, MATAIJ), aij);
  for (PetscInt row = hoop.first, count; row < hoop.first + hoop.size; row++) {
    const PetscInt *columns;
    PETSC_OK(MatGetRow(mat, row, &count, &columns, NULL));
    ASSERT_EQUAL(count, rank_count > 1 && row == hoop.first + hoop.size - 1 ? 3 : 2);
    for (PetscInt k = 1; k < count; k++) ASSERT_THAT(columns[k - 1] < columns[k], "out of order");
    PETSC_OK(MatRestoreRow(mat, row, &count, &columns, NULL));
  }
  PETSC_OK(MatScale(aij, -2));
  PETSC_OK(MatConvert(aij, MATMIRRORED, MAT_REUSE_MATRIX, &mat));
  ASSERT_SAME_MAT(mat, aij);
}

TEST(a_pattern_spoilt_on_one_rank_is_refused_on_all, HOST_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat aij, mat, result;
  MirroredMatrix *matrix = create_matrix(&hoop, PetscMirroredScalarType(), &aij);
  PETSC_OK(MatCreateMirroredWithMatrix(matrix, &mat));
  test_defer_petsc(mat);
  PetscObjectState before, after;
  MirroredPointer indices;
  PETSC_OK(MatGetNonzeroState(mat, &before));
  ASSERT_OK(mirrored_array_acquire(mirrored_matrix_indices(matrix), MIRRORED_HOST,
                                   MIRRORED_READ_WRITE, &indices));
  if (my_rank == 0) ((int64_t *)indices.write)[2] = 99;
  ASSERT_OK(mirrored_pointer_release(&indices));
  PETSC_OK(MatGetNonzeroState(mat, &after));
  ASSERT_THAT(after > before, "the write went unseen");
  PETSC_FAILS(MatConvert(mat, MATAIJ, MAT_INITIAL_MATRIX, &result), "\"upwind\"",
              "row 1 names column 99");
}

TEST(a_matrix_of_another_type_is_refused, HOST_ONLY) {
  const MirroredType own = PetscMirroredScalarType();
  const MirroredType other = own == MIRRORED_FLOAT32 ? MIRRORED_FLOAT64 : MIRRORED_FLOAT32;
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat aij, mat;
  PETSC_FAILS(MatCreateMirroredWithMatrix(create_matrix(&hoop, other, &aij), &mat), "\"upwind\"",
              mirrored_type_name(other), mirrored_type_name(own));
  ASSERT_THAT(!mat, "there is a Mat");
}
