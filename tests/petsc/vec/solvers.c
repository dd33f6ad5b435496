/* PETSc's solvers on a loop and our Vecs, against an AIJ matrix and standard Vecs. */
#include <petscts.h>

#include "petsc/vec/line.h"

enum { ROWS = 600 };

static const Weights symmetric = {-1, -1, 0}, skew = {-1.5, -0.5, 0}, cubic = {-1, -1, 0.25};

static Line long_line(Weights weights) {
  return line_create(ROWS + my_rank, weights);
}

static void write_wave(const Line *line, Vec vec) {
  PetscScalar *entries;
  PETSC_OK(VecGetArrayWrite(vec, &entries));
  for (PetscInt i = 0; i < line->rows; i++) {
    double at = (double)(line->first + i);
    entries[i] = NUMBER(1 + sin(at * at), cos(at) / 4);
  }
  PETSC_OK(VecRestoreArrayWrite(vec, &entries));
}

/* Since the last call, at most that many scalars have crossed each way in each iteration, which in
 * all are fewer than one Vec has. */
static void check_traffic(PetscInt iterations, size_t scalars) {
  static const MirroredCounter ways[] = {MIRRORED_BYTES_TO_DEVICE, MIRRORED_BYTES_TO_HOST};
  static uint64_t before[2];
  size_t most = BYTES(iterations) * scalars;
  ASSERT_THAT(most < BYTES(ROWS), "%d iterations could hide a copied Vec", (int)iterations);
  for (size_t way = 0; way < 2; way++) {
    uint64_t bytes = test_counter(ways[way]) - before[way];
    ASSERT_THAT(!iterations || bytes <= most, "%d iterations copied %zu bytes to the %s, over %zu",
                (int)iterations, (size_t)bytes, way ? "host" : "device", most);
    before[way] += bytes;
  }
}

static void start_counting(void) {
  check_traffic(0, 0);
}

/* ---- Krylov methods ---- */

static PetscErrorCode multiply(Mat shell, Vec x, Vec y) {
  const Line *line;
  PETSC_OK(MatShellGetContext(shell, &line));
  return line_run(line, x, y);
}

static PetscErrorCode get_diagonal(Mat shell, Vec diagonal) {
  const Line *line;
  PETSC_OK(MatShellGetContext(shell, &line));
  return MatGetDiagonal(line->matrix, diagonal);
}

static PetscErrorCode create_vecs(Mat shell, Vec *right, Vec *left) {
  const Line *line;
  PETSC_OK(MatShellGetContext(shell, &line));
  Vec pattern = line_vec(line, NULL);
  if (right) PETSC_OK(VecDuplicate(pattern, right));
  if (left) PETSC_OK(VecDuplicate(pattern, left));
  return 0;
}

static Mat create_shell(Line *line) {
  Mat shell;
  PETSC_OK(MatCreateShell(PETSC_COMM_WORLD, line->rows, line->rows, line->total, line->total, line,
                          &shell));
  test_defer_petsc(shell);
  PETSC_OK(MatShellSetOperation(shell, MATOP_MULT, (void (*)(void))multiply));
  PETSC_OK(MatShellSetOperation(shell, MATOP_GET_DIAGONAL, (void (*)(void))get_diagonal));
  PETSC_OK(MatShellSetOperation(shell, MATOP_CREATE_VECS, (void (*)(void))create_vecs));
  return shell;
}

static KSP create_ksp(Mat matrix) {
  KSP ksp;
  PETSC_OK(KSPCreate(PETSC_COMM_WORLD, &ksp));
  test_defer_petsc(ksp);
  PETSC_OK(KSPSetOperators(ksp, matrix, matrix));
  PETSC_OK(KSPSetFromOptions(ksp));
  return ksp;
}

static PetscInt solve(KSP ksp, Vec b, Vec x) {
  KSPConvergedReason reason;
  PetscInt iterations;
  PETSC_OK(KSPSolve(ksp, b, x));
  PETSC_OK(KSPGetConvergedReason(ksp, &reason));
  ASSERT_THAT(reason > 0, "it ended with %s", KSPConvergedReasons[reason]);
  PETSC_OK(KSPGetIterationNumber(ksp, &iterations));
  ASSERT_THAT(iterations > 5, "%d iterations show little", (int)iterations);
  return iterations;
}

/* Each product moves two halo rows each way, and each reduction brings back a scalar or two. */
static const struct {
  const char *options;
  const Weights *weights;
  size_t scalars;
} methods[] = {
    {"-ksp_type cg", &symmetric, 8},
    {"-ksp_type gmres -ksp_gmres_restart 6", &skew, 12},
    {"-ksp_type bcgs", &skew, 14},
    {"-ksp_type chebyshev -ksp_chebyshev_eigenvalues 0.5,1.5", &symmetric, 6},
    {"-ksp_type fgmres -ksp_gmres_restart 6 -ksp_gmres_cgs_refinement_type refine_always", &skew,
     18},
    {"-ksp_type pipecg", &symmetric, 10},
};

TEST_LOOP(krylov_methods_copy_only_scalars_and_halos, FAST_DEVICES, LENGTH(methods)) {
  PETSC_OK(PetscOptionsInsertString(NULL, "-pc_type jacobi -ksp_rtol 1e-6"));
  PETSC_OK(PetscOptionsInsertString(NULL, methods[_i].options));
  Line line = long_line(*methods[_i].weights);
  Vec b = line_vec(&line, NULL), x = vec_duplicate(b);
  Vec plain_b = line_standard_vec(&line), plain_x = vec_duplicate(plain_b);
  write_wave(&line, b);
  write_wave(&line, plain_b);
  PetscInt iterations = solve(create_ksp(line.matrix), plain_b, plain_x);

  KSP ksp = create_ksp(create_shell(&line));
  ASSERT_EQUAL(solve(ksp, b, x), iterations);
  start_counting();
  ASSERT_EQUAL(solve(ksp, b, x), iterations);
  check_traffic(iterations, methods[_i].scalars);
  ASSERT_AVAILABLE(vec_array(x), MIRRORED_ON_DEVICE);
  ASSERT_SAME(x, plain_x, 1e-11);
}

/* With a cached norm of the old right-hand side, GMRES would stop at once. */
TEST(a_solve_sees_a_right_hand_side_that_a_loop_wrote, FAST_DEVICES) {
  PETSC_OK(PetscOptionsInsertString(NULL, "-ksp_type gmres -pc_type none -ksp_rtol 1e-10"));
  Line line = line_create(my_rank ? 21 : 22, skew);
  MirroredDat *dat;
  Vec b = line_vec(&line, &dat), x = vec_duplicate(b), product = line_standard_vec(&line);
  PETSC_OK(VecSet(b, 0));
  ASSERT_EQUAL(vec_norm(b, NORM_2), 0);
  fill_with_three(dat);
  solve(create_ksp(create_shell(&line)), b, x);
  PETSC_OK(line_multiply(&line, x, product));
  ASSERT_SAME(product, b, 1e-8);
}

static const char *const preconditioners[] = {
    "-pc_type bjacobi -sub_pc_type ilu",
    "-pc_type bjacobi -pc_bjacobi_local_blocks 3 -sub_pc_type ilu",
    "-pc_type asm",
    "-pc_type sor",
    "-pc_type fieldsplit -pc_fieldsplit_type multiplicative",
    "-pc_type fieldsplit -pc_fieldsplit_type schur -pc_fieldsplit_schur_fact_type diag",
};

/* The second half of the turns splits the fields with a stride. */
TEST_LOOP(host_preconditioners_take_the_same_iterations, FAST_DEVICES,
          LENGTH(preconditioners) + 2) {
  size_t kinds = LENGTH(preconditioners);
  bool is_strided = (size_t)_i >= kinds;
  PETSC_OK(PetscOptionsInsertString(NULL, "-ksp_type fgmres -ksp_rtol 1e-10"));
  PETSC_OK(PetscOptionsInsertString(NULL, preconditioners[is_strided ? _i - 2 : _i]));
  Line line = line_create(12, skew);
  Vec b[] = {line_standard_vec(&line), line_vec(&line, NULL)}, x[2];
  PetscInt iterations[2];
  for (int ours = 0; ours < 2; ours++) {
    KSP ksp = create_ksp(line.matrix);
    PC pc;
    PETSC_OK(KSPGetPC(ksp, &pc));
    if (ours) PETSC_OK(KSPSetOperators(ksp, create_shell(&line), line.matrix));
    for (PetscInt field = 0; field < 2; field++) {
      IS rows;
      PETSC_OK(ISCreateStride(PETSC_COMM_WORLD, 6, line.first + field * (is_strided ? 1 : 6),
                              is_strided ? 2 : 1, &rows));
      test_defer_petsc(rows);
      PETSC_OK(PCFieldSplitSetIS(pc, NULL, rows));
    }
    PETSC_OK(PCSetUseAmat(pc, PETSC_FALSE));
    write_wave(&line, b[ours]);
    x[ours] = vec_duplicate(b[ours]);
    PETSC_OK(KSPSolve(ksp, b[ours], x[ours]));
    PETSC_OK(KSPGetIterationNumber(ksp, &iterations[ours]));
  }
  ASSERT_EQUAL(iterations[1], iterations[0]);
  ASSERT_SAME(x[1], x[0], 1e-9);
  Vec product = line_standard_vec(&line);
  PETSC_OK(line_multiply(&line, x[1], product));
  ASSERT_SAME(product, b[0], 1e-8);
}

/* ---- Nonlinear solvers and time steppers ---- */

typedef struct {
  const Line *line;
  PetscErrorCode (*apply)(const Line *line, Vec x, Vec out);
  PetscInt calls;
} Function;

static PetscErrorCode residual(SNES snes, Vec x, Vec out, void *user) {
  (void)snes;
  Function *function = user;
  function->calls++;
  return function->apply(function->line, x, out);
}

TEST(matrix_free_newton_copies_only_scalars_and_halos, FAST_DEVICES) {
  PETSC_OK(PetscOptionsInsertString(NULL, "-snes_mf -snes_rtol 1e-5 -ksp_rtol 1e-2"));
  Line line = long_line(cubic);
  Function functions[] = {{&line, line_multiply, 0}, {&line, line_run, 0}};
  Vec b[] = {line_standard_vec(&line), line_vec(&line, NULL)}, x[2];
  PetscInt steps[2], linear[2];
  for (int ours = 0; ours < 2; ours++) {
    SNES snes;
    PETSC_OK(SNESCreate(PETSC_COMM_WORLD, &snes));
    test_defer_petsc(snes);
    PETSC_OK(SNESSetFunction(snes, vec_duplicate(b[ours]), residual, &functions[ours]));
    PETSC_OK(SNESSetFromOptions(snes));
    write_wave(&line, b[ours]);
    x[ours] = vec_duplicate(b[ours]);
    for (int turn = 0; turn <= ours; turn++) {
      start_counting();
      functions[ours].calls = 0;
      PETSC_OK(VecSet(x[ours], 1));
      PETSC_OK(SNESSolve(snes, b[ours], x[ours]));
    }
    SNESConvergedReason reason;
    PETSC_OK(SNESGetConvergedReason(snes, &reason));
    ASSERT_EQUAL(reason, SNES_CONVERGED_FNORM_RELATIVE);
    PETSC_OK(SNESGetIterationNumber(snes, &steps[ours]));
    PETSC_OK(SNESGetLinearSolveIterations(snes, &linear[ours]));
  }
  check_traffic(functions[1].calls, 14);
  ASSERT_THAT(steps[0] > 2, "%d steps show little", (int)steps[0]);
  ASSERT_EQUAL(steps[1], steps[0]);
  ASSERT_EQUAL(linear[1], linear[0]);
  ASSERT_EQUAL(functions[1].calls, functions[0].calls);
  ASSERT_SAME(x[1], x[0], 1e-8);
}

static PetscErrorCode rate(TS ts, PetscReal time, Vec x, Vec out, void *user) {
  (void)ts, (void)time;
  PETSC_OK(residual(NULL, x, out, user));
  return VecScale(out, -1);
}

TEST_LOOP(runge_kutta_copies_only_scalars_and_halos, FAST_DEVICES, 3) {
  static const char *const options[] = {
      "-ts_rk_type 4 -ts_adapt_type none",
      "-ts_rk_type 3bs -ts_adapt_type basic",
      "-ts_rk_type 5dp -ts_adapt_type basic -ts_adapt_wnormtype infinity",
  };
  PETSC_OK(PetscOptionsInsertString(NULL, "-ts_type rk -ts_max_time 0.375"));
  PETSC_OK(PetscOptionsInsertString(NULL, options[_i]));
  Line line = long_line(cubic);
  Function functions[] = {{&line, line_multiply, 0}, {&line, line_run, 0}};
  Vec x[] = {line_standard_vec(&line), line_vec(&line, NULL)};
  PetscInt steps[2];
  for (int ours = 0; ours < 2; ours++) {
    TS ts;
    PETSC_OK(TSCreate(PETSC_COMM_WORLD, &ts));
    test_defer_petsc(ts);
    PETSC_OK(TSSetRHSFunction(ts, NULL, rate, &functions[ours]));
    PETSC_OK(TSSetExactFinalTime(ts, TS_EXACTFINALTIME_MATCHSTEP));
    PETSC_OK(TSSetTimeStep(ts, 0.0625));
    PETSC_OK(TSSetFromOptions(ts));
    write_wave(&line, x[ours]);
    PETSC_OK(functions[ours].apply(&line, x[ours], vec_duplicate(x[ours]))); /* uploads it all */
    start_counting();
    PETSC_OK(TSSolve(ts, x[ours]));
    PETSC_OK(TSGetStepNumber(ts, &steps[ours]));
  }
  /* Before 3.20, a type cannot supply the norm of the error. */
  if (_i == 0 || PETSC_VERSION_GE(3, 20, 0)) check_traffic(functions[1].calls, _i == 0 ? 3 : 6);
  ASSERT_THAT(steps[0] > 3, "%d steps show little", (int)steps[0]);
  ASSERT_EQUAL(steps[1], steps[0]);
  ASSERT_EQUAL(functions[1].calls, functions[0].calls);
  ASSERT_SAME(x[1], x[0], 1e-10);
}
