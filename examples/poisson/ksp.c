#include "ksp.h"

#include "aij.h"
#include "petsc_session.h"

#include <petscksp.h>

#include <stdio.h>

static const PetscReal RELATIVE_TOLERANCE = 1e-12;

typedef struct {
  System *system;
  const Options *options;
  Vec u, load; /* over the system's Dats */
  Mat product; /* multiplies on the device */
  Mat aij;     /* NULL unless something needs entries */
  MirroredParloop *diagonal;
  KSP ksp, rehearsal;
  Vec scratch;
} Solver;

static PetscErrorCode create_ksp(Solver *solver) {
  PetscFunctionBeginUser;
  const double most_iterations = 10000 + 20 * (double)solver->system->part->whole_node_count;
  PC pc;
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver->ksp));
  PetscCall(KSPSetType(solver->ksp, KSPCG));
  PetscCall(KSPSetTolerances(solver->ksp, RELATIVE_TOLERANCE, PETSC_DEFAULT, PETSC_DEFAULT,
                             (PetscInt)PetscMin(most_iterations, INT32_MAX)));
  PetscCall(KSPGetPC(solver->ksp, &pc));
  PetscCall(PCSetType(pc, PCJACOBI));
  PetscCall(KSPSetFromOptions(solver->ksp));
  PetscFunctionReturn(0);
}

static PetscErrorCode needs_entries(KSP ksp, bool *needs) {
  PetscFunctionBeginUser;
  PC pc;
  PetscBool is_none, is_jacobi;
  PCJacobiType type = PC_JACOBI_DIAGONAL;
  PetscCall(KSPGetPC(ksp, &pc));
  PetscCall(PetscObjectTypeCompare((PetscObject)pc, PCNONE, &is_none));
  PetscCall(PetscObjectTypeCompare((PetscObject)pc, PCJACOBI, &is_jacobi));
  if (is_jacobi) PetscCall(PCJacobiGetType(pc, &type));
  *needs = !is_none && !(is_jacobi && type == PC_JACOBI_DIAGONAL);
  PetscFunctionReturn(0);
}

static PetscErrorCode create_matrix_free(Solver *solver) {
  PetscFunctionBeginUser;
  const System *system = solver->system;
  CALL_MIRRORED(system_create_loop(system, "stiffness_diagonal", &solver->diagonal));
  CALL_MIRRORED(mirrored_parloop_add_dat(solver->diagonal, system->diagonal,
                                         system->part->cell_nodes, MIRRORED_INC));
  PetscCall(
      MatCreateMirroredWithParloop(system->laplacian, ARGUMENT_P, ARGUMENT_Q, &solver->product));
  PetscCall(MatMirroredSetDiagonalParloop(solver->product, solver->diagonal, 1));
  PetscFunctionReturn(0);
}

/* Zeroing the columns too keeps K symmetric, and moves what they gave for u to the load. */
static PetscErrorCode create_operators(Solver *solver, Outcome *outcome) {
  PetscFunctionBeginUser;
  const Part *part = solver->system->part;
  bool preconditions_by_entries = false;
  PetscCall(needs_entries(solver->ksp, &preconditions_by_entries));
  if (preconditions_by_entries || solver->options->assembled)
    PetscCall(aij_create(solver->system, &solver->aij));
  if (solver->options->assembled) {
    MirroredContext *context = mirrored_set_context(part->nodes);
    PetscCall(MatCreateMirroredFromAIJ(solver->aij, context, &solver->product));
    PetscCall(aij_count_traffic(solver->aij, &outcome->traffic));
  } else {
    PetscCall(create_matrix_free(solver));
  }

  PetscCall(MatZeroRowsColumnsIS(solver->product, part->boundary, 1, solver->u, solver->load));
  if (preconditions_by_entries) {
    PetscCall(MatZeroRowsColumnsIS(solver->aij, part->boundary, 1, NULL, NULL));
    PetscCall(MatSetOption(solver->aij, MAT_SPD, PETSC_TRUE));
  } else {
    PetscCall(MatDestroy(&solver->aij));
  }
  PetscCall(
      KSPSetOperators(solver->ksp, solver->product, solver->aij ? solver->aij : solver->product));
  PetscFunctionReturn(0);
}

/* A few iterations compile, plan and upload what the timed ones need. They are another KSP's, which
 * has none of the user's monitors. */
static PetscErrorCode rehearse(Solver *solver) {
  PetscFunctionBeginUser;
  KSPType type;
  PC pc;
  PetscCall(KSPSetUp(solver->ksp));
  PetscCall(KSPGetType(solver->ksp, &type));
  PetscCall(KSPGetPC(solver->ksp, &pc));
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver->rehearsal));
  PetscCall(KSPSetType(solver->rehearsal, type));
  PetscCall(KSPSetPC(solver->rehearsal, pc));
  PetscCall(KSPSetTolerances(solver->rehearsal, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT, 3));
  PetscCall(VecDuplicate(solver->u, &solver->scratch));
  PetscCall(KSPSolve(solver->rehearsal, solver->load, solver->scratch));
  PetscCall(VecDestroy(&solver->scratch));
  PetscCall(KSPDestroy(&solver->rehearsal));
  PetscFunctionReturn(0);
}

static PetscErrorCode describe(const Solver *solver, Outcome *outcome) {
  PetscFunctionBeginUser;
  KSPType method;
  PC pc;
  PCType preconditioner;
  KSPConvergedReason reason;
  PetscInt iterations;
  PetscReal residual;
  PetscCall(KSPGetType(solver->ksp, &method));
  PetscCall(KSPGetPC(solver->ksp, &pc));
  PetscCall(PCGetType(pc, &preconditioner));
  snprintf(outcome->solver, sizeof outcome->solver, "KSP %s with %s, %s", method, preconditioner,
           solver->options->assembled ? "assembled" : "matrix-free");
  PetscCall(KSPGetConvergedReason(solver->ksp, &reason));
  PetscCall(KSPGetIterationNumber(solver->ksp, &iterations));
  PetscCall(KSPGetResidualNorm(solver->ksp, &residual));
  outcome->converged = reason > 0;
  outcome->reason = KSPConvergedReasons[reason];
  outcome->iterations = (size_t)iterations;
  outcome->residual = residual;
  PetscFunctionReturn(0);
}

static PetscErrorCode solve(Solver *solver, Outcome *outcome) {
  PetscFunctionBeginUser;
  MirroredContext *context = mirrored_set_context(solver->system->part->nodes);
  PetscCall(VecCreateMirroredWithDat(solver->system->u, &solver->u));
  PetscCall(VecCreateMirroredWithDat(solver->system->load, &solver->load));
  PetscCall(create_ksp(solver));
  PetscCall(create_operators(solver, outcome));
  PetscCall(rehearse(solver));
  PetscCall(petsc_check_options_were_used(solver->options));

  show_progress("iterating");
  CALL_MIRRORED(outcome_begin(outcome, context));
  PetscCall(KSPSolve(solver->ksp, solver->load, solver->u));
  CALL_MIRRORED(outcome_end(outcome, context));
  PetscCall(describe(solver, outcome));
  PetscFunctionReturn(0);
}

PetscErrorCode ksp_solve(System *system, const Options *options, Outcome *outcome) {
  *outcome = (Outcome){.traffic = system->part->traffic};
  Solver solver = {.system = system, .options = options};
  PetscErrorCode code = solve(&solver, outcome);
  VecDestroy(&solver.scratch);
  KSPDestroy(&solver.rehearsal);
  KSPDestroy(&solver.ksp);
  MatDestroy(&solver.aij);
  MatDestroy(&solver.product);
  mirrored_parloop_destroy(solver.diagonal);
  VecDestroy(&solver.load);
  VecDestroy(&solver.u);
  return code;
}
