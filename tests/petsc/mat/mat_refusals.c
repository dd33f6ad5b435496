/* Bad input to either kind of Mat. Nothing is lost, and no rank is left waiting. */
#include "petsc/mat/hoop.h"

TEST(arguments_that_cannot_be_x_or_y_are_refused, HOST_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  MirroredParloop *loop = hoop.product;
  Mat mat;
  PETSC_FAILS(MatCreateMirroredWithParloop(NULL, 1, 0, &mat), "loop is NULL");
  PETSC_FAILS(MatCreateMirroredWithParloop(loop, 1, 0, NULL), "mat is NULL");
  PETSC_FAILS(MatCreateMirroredWithParloop(loop, my_rank ? 1 : 4, 0, &mat), "\"spring\" has 4");
  PETSC_FAILS(MatCreateMirroredWithParloop(loop, 3, 0, &mat), "argument 3", "not a Global");
  PETSC_FAILS(MatCreateMirroredWithParloop(loop, 0, 0, &mat), "input is READ, not INC");
  PETSC_FAILS(MatCreateMirroredWithParloop(loop, 1, 2, &mat), "INC or WRITE, not READ");

  MirroredDat *counts = test_dat("counts", hoop.edges, MIRRORED_INT32, 1, NULL);
  MirroredSet *table = test_set("table", 1);
  MirroredDat *local = test_dat("local", table, PetscMirroredScalarType(), 1, NULL);
  MirroredMap *lookup = test_map("lookup", hoop.edges, table, MIRRORED_INT32, 1, NULL);
  loop = LOOP(hoop.edges, "never_run", "", DIRECT(READ, hoop.stiffness), DIRECT(INC, counts),
              INDIRECT(INC, local, lookup));
  PETSC_FAILS(MatCreateMirroredWithParloop(loop, 0, 1, &mat), "\"counts\" is int32",
              mirrored_type_name(PetscMirroredScalarType()));
  PETSC_FAILS(MatCreateMirroredWithParloop(loop, 0, 2, &mat), "ranks", "\"table\"");
  ASSERT_THAT(!mat, "there is a Mat");
}

TEST(x_or_y_through_two_arguments_is_refused, HOST_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat;
  MirroredParloop *reads_twice =
      LOOP(hoop.edges, "never_run", "", INDIRECT(INC, hoop.y, hoop.ends),
           INDIRECT(READ, hoop.x, hoop.ends), INDIRECT(READ, hoop.x, hoop.ends));
  MirroredParloop *adds_twice =
      LOOP(hoop.edges, "never_run", "", INDIRECT(INC, hoop.y, hoop.ends),
           INDIRECT(READ, hoop.x, hoop.ends), INDIRECT(INC, hoop.y, hoop.ends));
  PETSC_FAILS(MatCreateMirroredWithParloop(reads_twice, 1, 0, &mat), "\"x\" is both argument 1");
  PETSC_FAILS(MatCreateMirroredWithParloop(adds_twice, 1, 0, &mat), "\"y\" is both argument 0");
  PETSC_FAILS(MatMirroredSetDiagonalParloop(hoop_mat(&hoop, MATRIX_FREE), adds_twice, 2),
              "\"y\" is both argument 2", "and argument 0");
}

TEST(a_diagonal_needs_a_loop_that_suits, HOST_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat, aij;
  PETSC_OK(MatCreateMirroredWithParloop(hoop.product, 1, 0, &mat));
  test_defer_petsc(mat);
  PETSC_FAILS(MatMirroredSetDiagonalParloop(mat, hoop.diagonal, 0), "INC or WRITE, not READ");
  PETSC_FAILS(MatMirroredSetDiagonalParloop(mat, hoop_difference(&hoop, &aij), 1),
              "\"differences\" has 1 components on set \"edges\"", "2 on set \"nodes\"");
  PETSC_FAILS(MatMirroredSetDiagonalParloop(aij, hoop.diagonal, 1), "aij",
              "MatCreateMirroredWithParloop");
  PETSC_FAILS(MatGetDiagonal(mat, left_vec(mat, 0)), "\"spring\"", "MatMirroredSetDiagonalParloop");
}

TEST(a_failed_product_leaves_the_loop_and_the_vecs_usable, HOST_ONLY | DEBUG_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC | SERIAL);
  Mat mat = hoop_mat(&hoop, MATRIX_FREE);
  Vec y = left_vec(hoop.aij, 0), expected = left_vec(hoop.aij, 0);
  MirroredPointer held;
  ASSERT_OK(mirrored_array_acquire(hoop.coupling, MIRRORED_HOST, MIRRORED_READ_WRITE, &held));
  PETSC_FAILS(MatMult(mat, right_vec(mat, 1), y), "\"spring\"");
  ASSERT_OK(mirrored_pointer_release(&held));
  PETSC_OK(MatMult(mat, right_vec(mat, 1), y));
  PETSC_OK(MatMult(hoop.aij, right_vec(hoop.aij, 1), expected));
  ASSERT_SAME_VEC(y, expected);
}

TEST_LOOP(bad_rows_on_one_rank_are_refused_on_all, HOST_ONLY, KINDS) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat = hoop_mat(&hoop, _i), oblong;
  const bool is_last = my_rank == rank_count - 1;
  hoop_difference(&hoop, &oblong);
  PETSC_FAILS(MatZeroRows(mat, 2, (PetscInt[]){0, is_last ? HOOP_ROWS : 1}, 1, NULL, NULL),
              "entry 1", "is 36", "has 36 rows");
  PETSC_FAILS(MatZeroRowsColumns(mat, 1, (PetscInt[]){is_last ? -1 : 1}, 1, NULL, NULL), "is -1");
  PETSC_FAILS(MatZeroRows(mat, 1, (PetscInt[]){0}, 1, right_vec(mat, 0), left_vec(oblong, 0)),
              "x and b have");
  ASSERT_SAME_MAT(mat, hoop.aij);
}

TEST(only_an_assembled_aij_is_copied, HOST_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  MirroredMatrix *matrix;
  Mat mat, loop = hoop_mat(&hoop, MATRIX_FREE);
  PETSC_FAILS(MatCreateMirroredFromAIJ(loop, test_context(), &mat), "mirroredparloop, not aij");
  PETSC_FAILS(MatCreateMirroredFromAIJ(hoop.aij, NULL, &mat), "context is NULL");
  PETSC_FAILS(MatMirroredGetMatrix(loop, &matrix), "mirroredparloop, not mirrored");
  PETSC_OK(MatSetValue(hoop.aij, 0, 0, 1, ADD_VALUES));
  PETSC_FAILS(MatCreateMirroredFromAIJ(hoop.aij, test_context(), &mat), "not assembled");
  finish_assembly(hoop.aij);
}

TEST(values_cannot_be_set_one_by_one, HOST_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  MirroredMatrix *matrix;
  Mat mat = hoop_mat(&hoop, ASSEMBLED), bare;
  PETSC_FAILS(MatSetValue(mat, 0, 0, 1, ADD_VALUES), "MatSetValues", "MatConvert");
  ASSERT_SAME_MAT(mat, hoop.aij);
  PETSC_OK(MatCreate(hoop.comm, &bare));
  test_defer_petsc(bare);
  PETSC_OK(MatSetSizes(bare, 1, 1, PETSC_DETERMINE, PETSC_DETERMINE));
  PETSC_OK(MatSetType(bare, MATMIRRORED));
  PETSC_FAILS(MatSetUp(bare), "MatCreateMirroredWithMatrix");
  PETSC_FAILS(MatMirroredGetMatrix(bare, &matrix), "MatCreateMirroredWithMatrix");
}

TEST(reuse_cannot_add_an_entry_or_change_the_sizes, HOST_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat = hoop_mat(&hoop, ASSEMBLED), fuller, oblong;
  hoop_difference(&hoop, &oblong);
  PETSC_OK(MatDuplicate(hoop.aij, MAT_COPY_VALUES, &fuller));
  test_defer_petsc(fuller);
  PETSC_OK(MatSetOption(fuller, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
  PETSC_OK(MatScale(fuller, 2));
  PETSC_OK(MatSetValue(fuller, 3, 20, 1, ADD_VALUES));
  finish_assembly(fuller);
  PETSC_FAILS(MatConvert(fuller, MATMIRRORED, MAT_REUSE_MATRIX, &mat), "row 3, column 20");
  PETSC_FAILS(MatConvert(oblong, MATMIRRORED, MAT_REUSE_MATRIX, &mat), "local rows");
  PETSC_FAILS(MatConvert(mat, MATAIJ, MAT_REUSE_MATRIX, &oblong), "18 by 36", "36 by 36");
  ASSERT_SAME_MAT(mat, hoop.aij);
}

TEST(a_diagonal_entry_missing_on_one_rank_changes_nothing, HOST_ONLY) {
  Mat aij, mat;
  PETSC_OK(MatCreateAIJ(PETSC_COMM_WORLD, 2, 2, PETSC_DETERMINE, PETSC_DETERMINE, 1, NULL, 0, NULL,
                        &aij));
  test_defer_petsc(aij);
  PETSC_OK(MatSetValue(aij, 2 * my_rank, 2 * my_rank, 3, INSERT_VALUES));
  PETSC_OK(MatSetValue(aij, 2 * my_rank + 1, my_rank ? 2 * my_rank + 1 : 0, 4, INSERT_VALUES));
  finish_assembly(aij);
  PETSC_OK(MatCreateMirroredFromAIJ(aij, test_context(), &mat));
  test_defer_petsc(mat);
  PETSC_FAILS(MatShift(mat, 1), "row 1 has no diagonal");
  PETSC_FAILS(MatZeroRows(mat, 1, (PetscInt[]){2 * my_rank + 1}, 1, NULL, NULL), "no diagonal");
  ASSERT_SAME_MAT(mat, aij);
}
