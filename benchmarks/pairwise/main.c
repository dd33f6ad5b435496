/* A Gaussian product in three dimensions, against KeOps and against OpenMP with libmvec.
 * Usage: bench-pairwise PYTHON
 *
 * PYTHON has PyKeOps, or does not exist. */
#include <stdlib.h>
#include <unistd.h>

#include "harness/binding.h"
#include "harness/child.h"
#include "harness/harness.h"
#include "openmp.h"

enum { POINTS = 20000, SMALL_POINTS = 2500, DIMENSIONS = 3 };

static const char *const devices[] = {"host", "opencl"};

enum { DEVICES = COUNT_OF(devices), OPENMP = DEVICES, KEOPS, KEOPS_DIRECT, SIDES };

typedef struct {
  const Child *python;
  int way;
} KeOps;

static double run_keops(void *state) {
  const KeOps *keops = state;
  fprintf(keops->python->input, "%d\n", keops->way);
  fflush(keops->python->input);
  return child_read_number(keops->python);
}

int main(int argc, char **argv) {
  if (argc != 2) fail("usage: bench-pairwise PYTHON");
  const size_t points = is_small_run ? SMALL_POINTS : POINTS;
  const Label name = label("Gaussian product, %zu squared, float32", points);
  if (!is_wanted(name.text, NULL)) return 0;
  const Gaussian gaussian = gaussian_create(points, points, DIMENSIONS);

  const bool has_keops = access(argv[1], X_OK) == 0;
  Child python = {0};
  if (has_keops) {
    Label count = label("%zu", points), sigma = label("%.17g", gaussian.sigma);
    python =
        child_start_threads((const char *[]){argv[1], KEOPS_PEER, count.text, sigma.text, NULL});
    if (child_read_number(&python) != (double)points) fail("KeOps did not start");
  }
  OpenMP openmp = openmp_create(&gaussian);
  Ours ours[DEVICES] = {0};
  Side sides[SIDES] = {
      [OPENMP] = {.name = "OpenMP with libmvec",
                  .run = openmp_run,
                  .bind = bind_openmp,
                  .state = &openmp},
      [KEOPS] = {.name = "KeOps, default sum",
                 .run = has_keops ? run_keops : NULL,
                 .state = &(KeOps){&python, 0}},
      [KEOPS_DIRECT] = {.name = "KeOps, direct sum",
                        .run = has_keops ? run_keops : NULL,
                        .state = &(KeOps){&python, 1}},
  };
  for (size_t i = 0; i < DEVICES; i++) {
    MirroredContext *context = open_context_for(name.text, devices[i]);
    if (context) ours[i] = ours_create(context, &gaussian);
    sides[i] = (Side){.name = devices[i], .run = context ? ours_run : NULL, .state = &ours[i]};
  }
  race(name.text, (Schedule){.rounds = 7, .untimed_runs = 1, .timed_runs = 1}, sides, SIDES);

  gaussian_check(&gaussian, sides[OPENMP].name, openmp.result);
  if (has_keops) child_finish(&python);
  for (size_t i = 0; i < DEVICES; i++) {
    if (ours[i].context) ours_check_and_destroy(&ours[i], &gaussian);
    check(mirrored_context_destroy(ours[i].context));
    const Work work = on_device(gaussian_work(name.text, points, points, DIMENSIONS), devices[i]);
    report_speed(work, &sides[i], &sides[KEOPS], 15);
    report_speed(work, &sides[i], &sides[KEOPS_DIRECT], 15);
    report_speed(work, &sides[i], &sides[OPENMP], 1.5);
  }
  openmp_destroy(&openmp);
  gaussian_destroy(&gaussian);
}
