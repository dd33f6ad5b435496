/* PETSc's CG with Jacobi on our Vec and matrix in one process, against PETSc's own types with a
 * rank for each core. Every result is checked against PETSc's own on one rank. */
#include <stdlib.h>

#include <mirrored/petsc.h>

#include "harness/child.h"
#include "harness/harness.h"
#include "solver.h"

#define TOLERANCE 1e-9

static double expected_residual;

typedef struct {
  MirroredContext *context; /* NULL if there is no such device */
  Solver solver;
} Ours;

static Ours open_ours(MirroredContext *context, Mat aij) {
  if (!context) return (Ours){0};
  Mat mat;
  CHECK_PEER(MatCreateMirroredFromAIJ(aij, context, &mat));
  Ours ours = {context, solver_create(mat)};
  CHECK_PEER(MatDestroy(&mat));
  return ours;
}

static double run_ours(void *state) {
  const Ours *ours = state;
  double start = now();
  double residual = solver_run(&ours->solver, ITERATIONS);
  check(mirrored_context_synchronize(ours->context));
  double seconds = now() - start;
  check_close("our residual norm", residual, expected_residual, TOLERANCE);
  return seconds / ITERATIONS;
}

static void check_and_close(Ours *ours, Vec expected) {
  if (!ours->context) return;
  const PetscScalar *found, *wanted;
  CHECK_PEER(VecGetArrayRead(ours->solver.x, &found));
  CHECK_PEER(VecGetArrayRead(expected, &wanted));
  check_all_close("our solution", found, wanted, UNKNOWNS, TOLERANCE);
  CHECK_PEER(VecRestoreArrayRead(expected, &wanted));
  CHECK_PEER(VecRestoreArrayRead(ours->solver.x, &found));
  solver_destroy(&ours->solver);
  mirrored_context_destroy(ours->context);
}

static double run_ranks(void *state) {
  const Child *ranks = state;
  fputc('s', ranks->input);
  fflush(ranks->input);
  check_close("PETSc's residual norm", child_read_number(ranks), expected_residual, TOLERANCE);
  return child_read_number(ranks) / ITERATIONS;
}

static uint64_t bytes_of_solve(const Ours *ours, int iterations) {
  const MirroredCounter ways[] = {MIRRORED_BYTES_TO_DEVICE, MIRRORED_BYTES_TO_HOST};
  uint64_t bytes = 0;
  for (size_t i = 0; i < 2; i++) bytes -= mirrored_context_counter(ours->context, ways[i]);
  solver_run(&ours->solver, iterations);
  for (size_t i = 0; i < 2; i++) bytes += mirrored_context_counter(ours->context, ways[i]);
  return bytes;
}

/* The matrix, and the passes over vectors of the calls that PETSc's CG makes: the product (2), two
 * dots (4), a norm (1), three updates (9) and Jacobi (3). */
static double least_bytes(Mat aij) {
  MatInfo info;
  CHECK_PEER(MatGetInfo(aij, MAT_LOCAL, &info));
  return info.nz_used * (sizeof(PetscScalar) + sizeof(int32_t)) +
         (double)UNKNOWNS * (sizeof(int32_t) + 19 * sizeof(PetscScalar));
}

static void report_traffic(const char *name, Mat aij, Vec expected) {
  const Work work = {.name = name, .device = SEPARATE_MEMORY, .detail = "bytes that cross"};
  Ours ours = open_ours(open_context_for(name, work.device), aij);
  if (!ours.context) {
    report_missing(work, "an OpenCL device");
    return;
  }
  bytes_of_solve(&ours, 1); /* moves the matrix and b */
  uint64_t shorter = bytes_of_solve(&ours, ITERATIONS - 1);
  uint64_t longer = bytes_of_solve(&ours, ITERATIONS);
  check_and_close(&ours, expected);
  report_count(work, longer - shorter, "two dots and a norm", 3 * sizeof(PetscScalar));
}

int main(void) {
  const Label name = label("an iteration of CG with Jacobi, %d unknowns", UNKNOWNS);
  if (!is_wanted(name.text, NULL)) return 0;
  Child ranks = child_start_ranks(MPIEXEC, KSP_RANKS, core_count());
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0); /* one rank needs no daemon */
  CHECK_PEER(PetscInitializeNoArguments());
  Mat aij = assemble_diffusion();
  Solver reference = solver_create(aij);
  expected_residual = solver_run(&reference, ITERATIONS);

  enum { HOST, OPENCL, PETSC };
  Ours host = open_ours(open_context_for(name.text, "host"), aij);
  Ours opencl = open_ours(open_context_for(name.text, "opencl"), aij);
  Label peer = label("PETSc on %d ranks", core_count());
  Side sides[] = {
      {.name = "Mirrored on the host", .run = host.context ? run_ours : NULL, .state = &host},
      {.name = "Mirrored on OpenCL", .run = opencl.context ? run_ours : NULL, .state = &opencl},
      {.name = peer.text, .run = run_ranks, .state = &ranks},
  };
  race("one iteration", (Schedule){.rounds = 9, .untimed_runs = 1, .timed_runs = 1}, sides,
       COUNT_OF(sides));
  child_finish(&ranks);
  check_and_close(&host, reference.x);
  check_and_close(&opencl, reference.x);

  const Work work = {.name = name.text, .bytes = least_bytes(aij)};
  report_speed(on_device(work, "host"), &sides[HOST], &sides[PETSC], 1);
  report_speed(on_device(work, "opencl"), &sides[OPENCL], &sides[PETSC], 1);
  report_traffic(name.text, aij, reference.x);
  solver_destroy(&reference);
  CHECK_PEER(MatDestroy(&aij));
  CHECK_PEER(PetscFinalize());
}
