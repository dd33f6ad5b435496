/* mirrored-poisson: Poisson's equation on a Gmsh mesh, on any of Mirrored's devices.
 * To see the library at work, read system.c, cg.c and kernels/. */
#include "cg.h"
#include "console.h"
#include "options.h"
#include "report.h"
#include "vtu.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

/* Stores the solution at each of the mesh's nodes in u. */
static bool solve(MirroredContext *context, Report *report, double *u) {
  show_progress("numbering the nodes and compiling the kernels");
  double began = seconds_now();
  System system;
  MirroredStatus status = system_create(context, report->mesh, report->solution, &system);
  if (status == MIRRORED_OK) status = cg_solve(context, &system, &report->cg);
  report->setup_seconds = seconds_now() - began - report->cg.seconds;
  if (status == MIRRORED_OK) status = system_read_solution(&system, u);
  if (status != MIRRORED_OK) print_failure("%s", mirrored_last_error());
  system_destroy(&system);
  return status == MIRRORED_OK;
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
  if (!report->cg.converged || !finite)
    return FAIL("%s: no convergence: the residual is %g after %zu iterations", mesh->name,
                finite ? report->cg.residual : NAN, report->cg.iterations);
  return true;
}

static bool solve_and_write(MirroredContext *context, Report *report) {
  double *u = calloc(report->mesh->node_count, sizeof *u);
  if (!u) return FAIL("out of memory");
  bool done = solve(context, report, u) && measure_error(report, u) &&
              (!report->output || vtu_write(report->output, report->mesh, report->solution, u));
  free(u);
  return done;
}

static bool run(const Options *options) {
  if (options->output && !vtu_check_path(options->output, options->mesh)) return false;
  MirroredContext *context;
  if (mirrored_context_create(options->device, &context) != MIRRORED_OK)
    return FAIL("%s", mirrored_last_error());

  Mesh mesh;
  Report report = {
      .context = context, .mesh = &mesh, .solution = options->solution, .output = options->output};
  double began = seconds_now();
  bool done = mesh_load(options->mesh, options->refinements, &mesh);
  report.mesh_seconds = seconds_now() - began;
  done = done && solve_and_write(context, &report);

  clear_progress();
  if (done) (options->json ? report_print_json : report_print_text)(&report);
  mesh_free(&mesh);
  mirrored_context_destroy(context);
  return done;
}

int main(int argc, char **argv) {
  Options options;
  if (!options_parse(argc, argv, &options)) return EXIT_USAGE;
  if (options.help)
    options_print_help();
  else if (options.version)
    printf(PROGRAM " %s\n", mirrored_version());
  else if (!run(&options))
    return EXIT_FAILURE;

  if (fflush(stdout) == 0) return EXIT_SUCCESS;
  print_failure("cannot write to standard output: %s", strerror(errno));
  return EXIT_FAILURE;
}
