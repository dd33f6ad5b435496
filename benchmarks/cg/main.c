/* The vector updates and dots of one CG iteration: fused, against one OpenBLAS call for each. */
#include <stdlib.h>

#include "cg.h"
#include "harness/harness.h"

/* Over a vector: two for p . q, three for r and its norm, and five for x and p. */
enum { PASSES = 10 };

int main(void) {
  const Label name = label("CG's updates and dots, %zu doubles", LENGTH);
  const Work work = {.name = name.text, .bytes = (double)(PASSES * LENGTH * sizeof(double))};
  if (!is_wanted(work.name, NULL)) return 0;
  /* The spectrum is wide enough that no side has converged when the race ends. */
  double *diagonal = allocate(LENGTH, sizeof *diagonal), *b = allocate(LENGTH, sizeof *b);
  for (size_t i = 0; i < LENGTH; i++) {
    diagonal[i] = 1 + 1e4 * random_fraction(2 * i);
    b[i] = 1 + random_fraction(2 * i + 1);
  }
  System system = {diagonal, b};
  MirroredContext *host = open_context_for(work.name, "host");
  MirroredContext *opencl = open_context_for(work.name, "opencl");

  enum { HOST, OPENCL, AXPBY, SCAL_AXPY };
  Side sides[] = {
      {.name = "Mirrored on the host",
       .run = host ? fused_step : NULL,
       .state = host ? fused_open(host, system) : NULL},
      {.name = "Mirrored on OpenCL",
       .run = opencl ? fused_step : NULL,
       .state = opencl ? fused_open(opencl, system) : NULL},
      {.name = "OpenBLAS, 5 calls", .run = calls_step, .state = calls_open(system, true)},
      {.name = "OpenBLAS, 6 calls", .run = calls_step, .state = calls_open(system, false)},
  };
  race("one iteration", USUAL_SCHEDULE, sides, COUNT_OF(sides));

  /* Every side has taken the same number of steps. */
  double *expected = allocate(LENGTH, sizeof *expected), *x = allocate(LENGTH, sizeof *x);
  calls_close(sides[AXPBY].state, expected);
  calls_close(sides[SCAL_AXPY].state, x);
  check_all_close(sides[SCAL_AXPY].name, x, expected, LENGTH, 1e-9);
  for (int i = HOST; i <= OPENCL; i++) {
    if (!sides[i].run) continue;
    fused_close(sides[i].state, x);
    check_all_close(sides[i].name, x, expected, LENGTH, 1e-9);
  }

  const Side *best = fastest(&sides[AXPBY], 2);
  report_speed(on_device(work, "host"), &sides[HOST], best, 1.4);
  report_speed(on_device(work, "opencl"), &sides[OPENCL], best, 1.4);
  mirrored_context_destroy(host);
  mirrored_context_destroy(opencl);
  free(diagonal);
  free(b);
  free(expected);
  free(x);
}
