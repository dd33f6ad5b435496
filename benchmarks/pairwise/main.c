/* A Gaussian product in three dimensions, against KeOps and against OpenMP with libmvec.
 * Usage: bench-pairwise PYTHON [DIVISOR]
 *
 * PYTHON has PyKeOps, or does not exist. The numbers of points are divided by DIVISOR. */
#include <stdlib.h>
#include <unistd.h>

#include "harness/child.h"
#include "harness/harness.h"
#include "openmp.h"

enum { POINTS = 20000, DIMENSIONS = 3 };

static const struct {
  const char *name, *resource;
} devices[] = {{"host", "host"}, {"OpenCL", "opencl"}};

enum { DEVICES = COUNT_OF(devices), OPENMP = DEVICES, KEOPS, SIDES };

static double run_keops(void *state) {
  const Child *python = state;
  fputs("run\n", python->input);
  fflush(python->input);
  return child_read_number(python);
}

int main(int argc, char **argv) {
  size_t divisor = argc == 3 ? strtoul(argv[2], NULL, 10) : 1;
  if (argc < 2 || argc > 3 || divisor < 1 || divisor > 50)
    fail("usage: bench-pairwise PYTHON [DIVISOR of 1 to 50]");
  const size_t points = POINTS / divisor;
  const Gaussian gaussian = gaussian_create(points, points, DIMENSIONS);

  const bool has_keops = access(argv[1], X_OK) == 0;
  Child python = {0};
  if (has_keops) {
    Label count = label("%zu", points), sigma = label("%.17g", gaussian.sigma);
    python = child_start((const char *[]){argv[1], KEOPS_PEER, count.text, sigma.text, NULL});
    if (child_read_number(&python) != (double)points) fail("KeOps did not start");
  }
  OpenMP openmp = openmp_create(&gaussian);
  Ours ours[DEVICES] = {0};
  Side sides[SIDES] = {
      [OPENMP] = {.name = "OpenMP with libmvec", .run = openmp_run, .state = &openmp},
      [KEOPS] = {.name = "KeOps", .run = has_keops ? run_keops : NULL, .state = &python},
  };
  for (size_t i = 0; i < DEVICES; i++) {
    MirroredContext *context = open_context_if_present(devices[i].resource);
    if (context) ours[i] = ours_create(context, &gaussian);
    sides[i] = (Side){.name = devices[i].name, .run = context ? ours_run : NULL, .state = &ours[i]};
  }
  Label work = label("Gaussian product, %zu squared, float32", points);
  race(work.text, (Schedule){.rounds = 5, .untimed_runs = 1, .timed_runs = 3}, sides, SIDES);

  gaussian_check(&gaussian, sides[OPENMP].name, openmp.result);
  if (has_keops) child_finish(&python);
  for (size_t i = 0; i < DEVICES; i++) {
    if (ours[i].context) ours_check_and_destroy(&ours[i], &gaussian);
    check(mirrored_context_destroy(ours[i].context));
    Label row = label("%s, %s", work.text, sides[i].name);
    report_speed(row.text, &sides[i], &sides[KEOPS], 15);
    report_speed(row.text, &sides[i], &sides[OPENMP], 1.5);
  }
  openmp_destroy(&openmp);
  gaussian_destroy(&gaussian);
}
