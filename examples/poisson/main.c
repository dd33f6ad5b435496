/* mirrored-poisson: Poisson's equation on a Gmsh mesh, on any of Mirrored's devices and any number
 * of MPI ranks. To see the library at work, read part.c, system.c, cg.c, ksp.c and kernels/. */
#include "cg.h"
#include "console.h"
#include "ksp.h"
#include "options.h"
#include "part.h"
#include "petsc_session.h"
#include "ranks.h"
#include "report.h"
#include "vtu.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static bool succeeded(MirroredStatus status) {
  return status == MIRRORED_OK || FAIL("%s", mirrored_last_error());
}

static bool solve_system(System *system, const Options *options, Outcome *outcome) {
  if (!options->uses_ksp) return succeeded(cg_solve(system, outcome));
  TRY_PETSC(ksp_solve(system, options, outcome));
  return true;
}

/* Collective. Stores the solution at each of the part's nodes in u. */
static bool solve_part(const Part *part, const Options *options, Outcome *outcome, double *u) {
  show_progress("compiling the kernels");
  System system;
  bool solved = all_succeeded(succeeded(system_create(part, options->solution, &system))) &&
                all_succeeded(solve_system(&system, options, outcome) &&
                              succeeded(system_read_solution(&system, u)));
  system_destroy(&system);
  return solved;
}

/* Collective. Stores the solution at each of the whole mesh's nodes in the first rank's u. */
static bool solve(MirroredContext *context, const Options *options, Report *report, double *u) {
  double began = seconds_now();
  Part part;
  bool solved = part_create(context, report->mesh, &part);
  double *owned = calloc(part.mesh.node_count + 1, sizeof *owned);
  solved = all_succeeded(solved && (owned || FAIL("out of memory"))) &&
           solve_part(&part, options, &report->outcome, owned) &&
           all_succeeded(part_gather(&part, owned, u));
  report->setup_seconds = seconds_now() - began - report->outcome.seconds;
  if (solved) report_add_up(report, &part);
  free(owned);
  part_destroy(&part);
  return solved;
}

static bool measure_error(Report *report, const double *u) {
  const Mesh *mesh = report->mesh;
  double squares = 0;
  for (size_t node = 0; node < mesh->node_count; node++) {
    double error = fabs(u[node] - solution_value(report->solution, mesh, node));
    squares += error * error;
    report->max_error = fmax(report->max_error, error);
  }
  report->rms_error = sqrt(squares / (double)mesh->node_count);
  bool finite = isfinite(squares);
  const Outcome *outcome = &report->outcome;
  if (!outcome->converged || !finite)
    return FAIL("%s: no convergence: the residual is %g after %zu iterations%s%s", mesh->name,
                finite ? outcome->residual : NAN, outcome->iterations,
                outcome->reason ? "; KSP's reason is " : "",
                outcome->reason ? outcome->reason : "");
  return true;
}

static bool flush_output(void) {
  return fflush(stdout) == 0 || FAIL("cannot write to standard output: %s", strerror(errno));
}

static bool write_results(const Options *options, Report *report, const double *u) {
  if (!measure_error(report, u)) return false;
  if (report->output && !vtu_write(report->output, report->mesh, report->solution, u)) return false;
  clear_progress();
  (options->json ? report_print_json : report_print_text)(report);
  return flush_output();
}

/* Collective. The other ranks' mesh stays empty. */
static bool run_on(MirroredContext *context, const Options *options) {
  Mesh mesh = {0};
  Report report = {
      .context = context, .mesh = &mesh, .solution = options->solution, .output = options->output};
  double began = seconds_now();
  bool done = !is_first_rank() || mesh_load(options->mesh, options->refinements, &mesh);
  report.mesh_seconds = seconds_now() - began;

  double *u = done ? calloc(mesh.node_count + 1, sizeof *u) : NULL;
  done = all_succeeded(done && (u || FAIL("out of memory"))) && u &&
         solve(context, options, &report, u) &&
         all_succeeded(!is_first_rank() || write_results(options, &report, u));
  free(u);
  mesh_free(&mesh);
  return done;
}

static bool run(const Options *options) {
  bool ready =
      !is_first_rank() || !options->output || vtu_check_path(options->output, options->mesh);
  MirroredContext *context = NULL;
  bool done =
      all_succeeded(ready && succeeded(mirrored_context_create(options->device, &context))) &&
      run_on(context, options);
  mirrored_context_destroy(context);
  return done;
}

static bool describe_program(const Options *options) {
  if (options->help)
    options_print_help();
  else
    printf(PROGRAM " %s\n", mirrored_version());
  return flush_output();
}

static int obey(const Options *options) {
  bool done = options->help || options->version
                  ? all_succeeded(!is_first_rank() || describe_program(options))
                  : run(options);
  return done ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* PETSc needs its options to start, but only then can the ranks agree on who reports a bad one. */
int main(int argc, char **argv) {
  Options options;
  const bool parsed = options_parse(argc, argv, &options);
  if (!parsed) options.petsc_count = 0;
  if (!petsc_begin(&options)) {
    print_failure();
    return EXIT_FAILURE;
  }
  ranks_begin();
  int status = all_succeeded(parsed) ? obey(&options) : EXIT_USAGE;
  ranks_end();
  petsc_end();
  return status;
}
