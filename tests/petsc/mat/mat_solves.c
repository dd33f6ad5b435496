/* What both kinds of Mat must do as AIJ does, up to whole solves. */
#include <petscts.h>

#include "petsc/mat/hoop.h"
#include "support/forbid.h"

TEST_LOOP(products_take_any_vecs, FAST_DEVICES, 2 * KINDS) {
  Hoop hoop = hoop_create(LOPSIDED | (_i < KINDS ? 0 : SERIAL));
  Mat mat = hoop_mat(&hoop, _i % KINDS);
  ASSERT_SAME_MAT(mat, hoop.aij);
  Vec product = left_vec(hoop.aij, 0), sum = left_vec(hoop.aij, 0), twice = left_vec(hoop.aij, 0);
  Vec standard = right_vec(hoop.aij, 1);
  PETSC_OK(MatMult(hoop.aij, standard, product));
  PETSC_OK(MatMultAdd(hoop.aij, standard, left_vec(hoop.aij, 2), sum));
  PETSC_OK(MatMultAdd(hoop.aij, standard, standard, twice));
  for (int mix = 0; mix < 4; mix++) {
    Mat from = mix & 1 ? mat : hoop.aij, to = mix & 2 ? mat : hoop.aij;
    Vec x = right_vec(from, 1), y = left_vec(to, 2), z = left_vec(to, 3);
    PETSC_OK(MatMult(mat, x, z));
    ASSERT_SAME_VEC(z, product);
    PETSC_OK(MatMultAdd(mat, x, x, z));
    ASSERT_SAME_VEC(z, twice);
    PETSC_OK(MatMultAdd(mat, x, y, z));
    ASSERT_SAME_VEC(z, sum);
    PETSC_OK(MatMultAdd(mat, x, y, y));
    ASSERT_SAME_VEC(y, sum);
    ASSERT_SAME_VEC(x, standard);
  }
}

TEST_LOOP(its_vecs_are_mirrored_unless_the_user_says_otherwise, HOST_ONLY | DEBUG_ONLY, KINDS) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat = hoop_mat(&hoop, _i);
  MirroredArray *array;
  VecType type;
  PETSC_OK(MatGetVecType(mat, &type));
  ASSERT_THAT(strcmp(type, VECMIRRORED) == 0, "it is %s", type);
  PETSC_OK(VecMirroredGetArray(left_vec(mat, 0), &array));
  ASSERT_THAT(mirrored_array_context(array) == test_context(), "it has another context");
  PETSC_OK(MatSetVecType(mat, VECSTANDARD));
  PETSC_OK(VecGetType(right_vec(mat, 0), &type));
  ASSERT_THAT(strcmp(type, rank_count == 1 ? VECSEQ : VECMPI) == 0, "it is %s", type);
}

/* ---- Dirichlet rows ---- */

typedef PetscErrorCode (*Zeroer)(Mat, PetscInt, const PetscInt[], PetscScalar, Vec, Vec);

/* The last rank names them all. For ours, every other rank names the first again. */
static void zero_in_both(Mat mat, Mat aij, Zeroer zero, PetscInt count, const PetscInt *rows,
                         PetscScalar diagonal, int seed) {
  const bool is_last = my_rank == rank_count - 1;
  Vec b = left_vec(mat, seed), expected = left_vec(aij, seed);
  PETSC_OK(zero(mat, is_last ? count : 1, rows, diagonal, right_vec(mat, seed + 1), b));
  PETSC_OK(zero(aij, is_last ? count : 0, rows, diagonal, right_vec(aij, seed + 1), expected));
  ASSERT_SAME_VEC(b, expected);
  ASSERT_SAME_MAT(mat, aij);
}

static void change_both(Mat mat, Mat aij, PetscScalar scale, PetscScalar shift) {
  const Mat mats[] = {mat, aij};
  for (size_t i = 0; i < 2; i++) {
    PETSC_OK(MatScale(mats[i], scale));
    PETSC_OK(MatShift(mats[i], shift));
  }
  ASSERT_SAME_MAT(mat, aij);
}

TEST_LOOP(zeroing_scaling_and_shifting_add_up_as_for_aij, FAST_DEVICES, KINDS) {
  Hoop hoop = hoop_create(LOPSIDED);
  Mat mat = hoop_mat(&hoop, _i), aij = hoop.aij;
  change_both(mat, aij, number(2, 1), 0);
  zero_in_both(mat, aij, MatZeroRows, 4, (PetscInt[]){3, 35, 14, 3}, 1.5, 1);
  change_both(mat, aij, 1, number(0.5, -1));
  zero_in_both(mat, aij, MatZeroRowsColumns, 6, (PetscInt[]){22, 0, 14, 5, 1, 0}, number(-2, 1), 3);
  change_both(mat, aij, -0.5, 3);
  zero_in_both(mat, aij, MatZeroRows, 2, (PetscInt[]){0, 20}, 0, 5);
  zero_in_both(mat, aij, MatZeroRowsColumns, 3, (PetscInt[]){2, 3, 35}, 4, 7);
  change_both(mat, aij, 0, 1);
}

TEST_LOOP(lifting_takes_standard_vecs_one_vec_or_none, HOST_ONLY | DEBUG_ONLY, KINDS) {
  Hoop hoop = hoop_create(LOPSIDED);
  Mat mat = hoop_mat(&hoop, _i), aij = hoop.aij;
  IS rows;
  PETSC_OK(ISCreateStride(hoop.comm, hoop.size ? 2 : 0, 2 * hoop.first, 3, &rows));
  test_defer_petsc(rows);
  Vec both = left_vec(aij, 1), expected = left_vec(aij, 1);
  PETSC_OK(MatZeroRowsColumnsIS(mat, rows, 2, both, both));
  PETSC_OK(MatZeroRowsColumnsIS(aij, rows, 2, right_vec(aij, 1), expected));
  ASSERT_SAME_VEC(both, expected);
  PETSC_OK(MatZeroRowsIS(mat, rows, 7, NULL, NULL));
  PETSC_OK(MatZeroRowsIS(aij, rows, 7, NULL, NULL));
  PETSC_OK(MatZeroRowsColumns(mat, 0, NULL, 1, right_vec(mat, 2), both));
  ASSERT_SAME_VEC(both, expected);
  ASSERT_SAME_MAT(mat, aij);
}

/* ---- Solves ---- */

static const PetscInt fixed_rows[] = {0, 1, 21};

static KSP create_solver(Mat mat, Mat for_pc, KSPType method, PCType preconditioner) {
  KSP ksp;
  PC pc;
  PETSC_OK(KSPCreate(PETSC_COMM_WORLD, &ksp));
  test_defer_petsc(ksp);
  PETSC_OK(KSPSetOperators(ksp, mat, for_pc));
  PETSC_OK(KSPSetType(ksp, method));
  PETSC_OK(KSPGetPC(ksp, &pc));
  PETSC_OK(PCSetType(pc, preconditioner));
  PETSC_OK(KSPSetTolerances(ksp, 1e4 * PETSC_MACHINE_EPSILON, 0, PETSC_DEFAULT, 100));
  return ksp;
}

static PetscInt solve(KSP ksp, Vec b, Vec x) {
  PetscInt iterations;
  KSPConvergedReason reason;
  PETSC_OK(KSPSolve(ksp, b, x));
  PETSC_OK(KSPGetConvergedReason(ksp, &reason));
  ASSERT_THAT(reason > 0, "it diverged: %s", KSPConvergedReasons[reason]);
  PETSC_OK(KSPGetIterationNumber(ksp, &iterations));
  return iterations;
}

/* b is right for the solution only in the free rows, and `known` only in the fixed ones. */
static Vec pose(Mat mat, Zeroer zero, Vec *solution) {
  Vec b = left_vec(mat, 0), known = right_vec(mat, 2);
  const PetscScalar *values;
  PetscInt first, end;
  *solution = right_vec(mat, 1);
  PETSC_OK(MatMult(mat, *solution, b));
  PETSC_OK(VecGetOwnershipRange(b, &first, &end));
  PETSC_OK(VecGetArrayRead(*solution, &values));
  for (size_t i = 0; i < LENGTH(fixed_rows); i++) {
    if (fixed_rows[i] < first || fixed_rows[i] >= end) continue;
    PETSC_OK(VecSetValue(known, fixed_rows[i], values[fixed_rows[i] - first], INSERT_VALUES));
    PETSC_OK(VecSetValue(b, fixed_rows[i], 1000, INSERT_VALUES));
  }
  PETSC_OK(VecRestoreArrayRead(*solution, &values));
  const Vec written[] = {known, b};
  for (size_t i = 0; i < 2; i++) {
    PETSC_OK(VecAssemblyBegin(written[i]));
    PETSC_OK(VecAssemblyEnd(written[i]));
  }
  PETSC_OK(zero(mat, my_rank ? 0 : LENGTH(fixed_rows), fixed_rows, 3, known, b));
  return b;
}

TEST_LOOP(a_dirichlet_problem_takes_the_iterations_of_aij, FAST_DEVICES, 2 * KINDS) {
  const bool is_cg = _i < KINDS;
  Hoop hoop = hoop_create(is_cg ? SYMMETRIC : LOPSIDED);
  const Mat mats[] = {hoop_mat(&hoop, _i % KINDS), hoop.aij};
  PetscInt iterations[2];
  for (size_t i = 0; i < 2; i++) {
    Vec solution, b = pose(mats[i], is_cg ? MatZeroRowsColumns : MatZeroRows, &solution);
    Vec x = right_vec(mats[i], 0);
    iterations[i] = solve(create_solver(mats[i], mats[i], is_cg ? KSPCG : KSPBCGS, PCJACOBI), b, x);
    ASSERT_NEAR_VEC(x, solution);
  }
  ASSERT_EQUAL(iterations[0], iterations[1]);
}

TEST_LOOP(cg_copies_only_scalars_and_halo_rows, FAST_DEVICES, KINDS) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat = hoop_mat(&hoop, _i);
  Vec solution, b = pose(mat, MatZeroRowsColumns, &solution), x = right_vec(mat, 0);
  KSP ksp = create_solver(mat, mat, KSPCG, PCJACOBI);
  /* A loop reads one ghost node and adds to it. A matrix reads a node from each side. */
  const bool has_halo = hoop.size && (_i == MATRIX_FREE || rank_count > 1);
  const size_t halo = has_halo ? 4 * sizeof(PetscScalar) : 0;
  const size_t scalars = 2 * sizeof(PetscScalar) + sizeof(PetscReal); /* two dots and a norm */
  uint64_t to_start = 0; /* some scalars, whose number depends on PETSc's version */
  for (size_t iterations = 2; iterations < 6; iterations++) {
    PETSC_OK(KSPSetTolerances(ksp, 0, 0, PETSC_DEFAULT, (PetscInt)iterations));
    const uint64_t before = test_counter(MIRRORED_BYTES_TO_HOST);
    test_forget_copies();
    PETSC_OK(KSPSolve(ksp, b, x));
    if (iterations == 2) continue; /* the first solve moves everything */
    if (iterations == 4) FORBID(); /* which leaves the last one as it was */
    if (iterations == 3 && !test_one_buffer())
      to_start = test_counter(MIRRORED_BYTES_TO_HOST) - before - iterations * (halo + scalars);
    ASSERT_THAT(to_start <= 4 * sizeof(PetscScalar), "%zu bytes start a solve", (size_t)to_start);
    ASSERT_COPIED(iterations * halo, iterations * (halo + scalars) + to_start);
  }
}

/* Every operand is on the device after one solve. */
TEST_LOOP(a_whole_solve_runs_where_copies_are_forbidden, DEBUG_ONLY, 2 * KINDS) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat = hoop_mat(&hoop, _i % KINDS);
  Vec solution, b = pose(mat, MatZeroRowsColumns, &solution), x = right_vec(mat, 0);
  KSP ksp = create_solver(mat, mat, _i < KINDS ? KSPCG : KSPBCGS, PCJACOBI);
  const PetscInt iterations = solve(ksp, b, x);
  FORBID();
  ASSERT_EQUAL(solve(ksp, b, x), iterations);
  solve(create_solver(mat, mat, _i < KINDS ? KSPCG : KSPGMRES, PCNONE), b, x);
  ALLOW();
  ASSERT_NEAR_VEC(x, solution);
}

/* On serial Vecs, since PETSc leaves the others waiting when one fails. */
TEST(what_goes_through_the_host_fails_where_copies_are_forbidden, DEBUG_ONLY) {
  Hoop hoop = hoop_create(SYMMETRIC | SERIAL);
  Mat mat = hoop_mat(&hoop, ASSEMBLED);
  Vec x = right_vec(mat, 1), y = left_vec(mat, 0), standard = left_vec(hoop.aij, 2);
  const PetscScalar *entries;
  PC pc;
  PETSC_OK(PCCreate(hoop.comm, &pc));
  test_defer_petsc(pc);
  PETSC_OK(PCSetType(pc, PCJACOBI));
  PETSC_OK(PCSetOperators(pc, mat, mat));
  PETSC_OK(MatGetDiagonal(mat, y));
  PETSC_OK(MatMult(mat, x, y));
  test_forget_copies();
  FORBID();
  PETSC_OK(VecGetArrayRead(x, &entries));
  PETSC_FAILS(VecAXPY(x, 2, y), "copies are forbidden", "restore");
  PETSC_OK(VecRestoreArrayRead(x, &entries));
  PETSC_FAILS(MatMult(mat, x, standard), "copies are forbidden", "to the host", "another type");
  /* Its set-up looks for zeros on the diagonal. */
  PETSC_FAILS(PCApply(pc, y, left_vec(mat, 0)), "copies are forbidden", "to the host", "prefetch");
  /* Messages have the Vec's name, on the way to either side. */
  PETSC_OK(PetscObjectSetName((PetscObject)y, "product"));
  PETSC_FAILS(VecGetArrayRead(y, &entries), "\"product\"", "to the host");
  Vec guess = right_vec(mat, 3);
  PETSC_OK(PetscObjectSetName((PetscObject)guess, "guess"));
  PETSC_FAILS(VecScale(guess, 2), "\"guess\"", "to the device");
  ASSERT_COPIED(0, 0);
  ALLOW();
  ASSERT_SAME_VEC(standard, left_vec(hoop.aij, 2));
}

TEST_LOOP(stock_preconditioners_work_beside_it, FAST_DEVICES, KINDS) {
  static const PCType types[] = {PCGAMG, PCBJACOBI, PCASM, PCSOR};
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat = hoop_mat(&hoop, _i), converted;
  Vec solution, b = pose(mat, MatZeroRowsColumns, &solution), x = right_vec(mat, 0);
  Vec unused, standard_b = pose(hoop.aij, MatZeroRowsColumns, &unused);
  PETSC_OK(MatConvert(_i == ASSEMBLED ? mat : hoop.aij, MATAIJ, MAT_INITIAL_MATRIX, &converted));
  test_defer_petsc(converted);
  PETSC_OK(PetscOptionsSetValue(NULL, "-pc_gamg_coarse_eq_limit", "12"));
  for (size_t i = 0; i < LENGTH(types); i++) {
    KSP ours = create_solver(mat, converted, KSPBCGS, types[i]);
    KSP theirs = create_solver(hoop.aij, converted, KSPBCGS, types[i]);
    PETSC_OK(KSPSetFromOptions(ours));
    PETSC_OK(KSPSetFromOptions(theirs));
    PetscInt iterations = solve(ours, b, x), levels;
    ASSERT_NEAR_VEC(x, solution);
    ASSERT_EQUAL(iterations, solve(theirs, standard_b, unused));
    if (i > 0) continue;
    PC pc;
    PETSC_OK(KSPGetPC(ours, &pc));
    PETSC_OK(PCMGGetLevels(pc, &levels));
    ASSERT_THAT(levels > 1, "GAMG did not coarsen");
  }
}

/* Jacobi alone gives b over the diagonal that it was last set up with. */
TEST_LOOP(a_write_to_the_values_sets_the_pc_up_again, FAST_DEVICES, KINDS) {
  Hoop hoop = hoop_create(SYMMETRIC);
  Mat mat = hoop_mat(&hoop, _i);
  MirroredArray *values = mirrored_dat_owned(hoop.stiffness);
  if (_i == ASSEMBLED) {
    MirroredMatrix *matrix;
    PETSC_OK(MatMirroredGetMatrix(mat, &matrix));
    values = mirrored_matrix_values(matrix);
  }
  KSP ksp = create_solver(mat, mat, KSPPREONLY, PCJACOBI);
  Vec b = left_vec(mat, 1), x = right_vec(mat, 0), expected = left_vec(hoop.aij, 0);
  const PetscObjectState state = state_of(mat);
  solve(ksp, b, x);
  PETSC_OK(MatMult(mat, b, x));
  ASSERT_EQUAL(state_of(mat), state);

  ASSERT_OK(mirrored_array_scale(mirrored_scalar_real(4), values));
  solve(ksp, b, x);
  PETSC_OK(MatScale(hoop.aij, 4));
  solve(create_solver(hoop.aij, hoop.aij, KSPPREONLY, PCJACOBI), left_vec(hoop.aij, 1), expected);
  ASSERT_SAME_VEC(x, expected);
}

/* TS duplicates the Jacobian, and makes each step's matrix from the two. */
TEST_LOOP(implicit_time_steps_match_aij, HOST_ONLY | DEBUG_ONLY, KINDS) {
  Hoop hoop = hoop_create(SYMMETRIC);
  const Mat mats[] = {hoop_mat(&hoop, _i), hoop.aij};
  Vec u[2];
  PETSC_OK(PetscOptionsInsertString(NULL, "-ksp_type cg -pc_type jacobi -ksp_rtol 1e-13"));
  for (size_t i = 0; i < 2; i++) {
    TS ts;
    u[i] = right_vec(mats[i], 1);
    PETSC_OK(
        MatZeroRowsColumns(mats[i], my_rank ? 0 : LENGTH(fixed_rows), fixed_rows, 0.5, NULL, NULL));
    PETSC_OK(MatScale(mats[i], -1));
    PETSC_OK(TSCreate(hoop.comm, &ts));
    test_defer_petsc(ts);
    PETSC_OK(TSSetProblemType(ts, TS_LINEAR));
    PETSC_OK(TSSetType(ts, TSBEULER));
    PETSC_OK(TSSetRHSFunction(ts, NULL, TSComputeRHSFunctionLinear, NULL));
    PETSC_OK(TSSetRHSJacobian(ts, mats[i], mats[i], TSComputeRHSJacobianConstant, NULL));
    PETSC_OK(TSSetTimeStep(ts, 0.01));
    PETSC_OK(TSSetMaxSteps(ts, 2));
    PETSC_OK(TSSetExactFinalTime(ts, TS_EXACTFINALTIME_STEPOVER));
    PETSC_OK(TSSetFromOptions(ts));
    PETSC_OK(TSSolve(ts, u[i]));
  }
  ASSERT_NEAR_VEC(u[0], u[1]);
}
