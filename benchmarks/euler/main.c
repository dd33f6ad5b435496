/* A step of the Euler example on 700,000 cells, against hand-written OpenMP with block colouring.
 * A second peer, which has no target, also batches its work for vector lanes as we do.
 *
 * Usage: euler [RESOURCE...]
 *
 * The resources are "host" and "opencl" unless others are given. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "euler/sod.h"
#include "euler/solver.h"
#include "harness/binding.h"
#include "harness/harness.h"
#include "openmp.h"

enum { SIZE = 592, SMALL_SIZE = 74, MAX_DEVICES = 8 };

typedef struct {
  const char *name;
  MirroredContext *context; /* NULL if there is no such device */
  Solver solver;
} Device;

static void device_open(Device *device, const Strip *strip, const double *first) {
  device->context = open_context_for(NULL, device->name);
  if (!device->context) return;
  Sets sets;
  check(mirrored_set_create(device->context, strip->cells, &sets.cells));
  check(mirrored_set_create(device->context, strip->interior.count, &sets.edges));
  check(mirrored_set_create(device->context, strip->boundary.count, &sets.walls));
  device->solver = solver_create(strip, sets, HEAT_RATIO, first);
}

static double device_run(void *state) {
  Device *device = state;
  const double start = now();
  solver_step(&device->solver, INFINITY);
  check(mirrored_context_synchronize(device->context));
  return now() - start;
}

/* A race runs every side as often, so they have all reached the same time. */
static void device_check(const Device *device, const Baseline *baseline) {
  const Solver *solver = &device->solver;
  double *q = read_field(solver->q);
  check_all_close(device->name, q, baseline->q, 4 * baseline->strip->cells, 1e-11);
  free(q);
  check_close("the residual", read_real(solver->residual), baseline->residual, 1e-10);
  check_close("the crossing time", read_real(solver->crossing_time), baseline->crossing_time,
              1e-11);
  if (solver_place(solver) != baseline->place)
    fail("cell %" PRId64 " limits the step on %s, but cell %" PRId64 " with OpenMP",
         solver_place(solver), device->name, baseline->place);
}

/* Each of the three large loops passes once over its arrays. For a cell, the edges read q and
 * update the rate; the survey reads both and the radius; and the step reads the area and updates
 * both. */
static double least_bytes(const Strip *strip) {
  const size_t doubles = 2 * strip->nodes + (12 + 9 + 17) * strip->cells;
  return (double)(doubles * sizeof(double) + 4 * strip->interior.count * sizeof(int32_t));
}

int main(int argc, char **argv) {
  if (argc > 1 + MAX_DEVICES)
    fail("usage: %s [RESOURCE...], with at most %d resources", argv[0], MAX_DEVICES);
  program_name = argv[0];
  Strip strip = strip_create(is_small_run ? SMALL_SIZE : SIZE, 0, 1);
  const Label name = label("Euler step, %zuk cells", strip.cells / 1000);
  const Work work = {.name = name.text, .bytes = least_bytes(&strip)};
  if (!is_wanted(work.name, NULL)) {
    strip_destroy(&strip);
    return 0;
  }
  double *first = sod_first_state(&strip, HEAT_RATIO);
  Baseline baseline = baseline_create(&strip, first, false);
  Baseline batched = baseline_create(&strip, first, true);

  Device devices[MAX_DEVICES] = {{.name = "host"}, {.name = "opencl"}};
  Side sides[MAX_DEVICES + 2];
  const size_t count = argc > 1 ? argc - 1 : 2;
  for (size_t i = 0; i < count; i++) {
    Device *device = &devices[i];
    if (argc > 1) device->name = argv[1 + i];
    device_open(device, &strip, first);
    sides[i] =
        (Side){.name = device->name, .run = device->context ? device_run : NULL, .state = device};
  }
  sides[count] =
      (Side){.name = "OpenMP", .run = baseline_run, .bind = bind_openmp, .state = &baseline};
  sides[count + 1] = (Side){.name = "OpenMP in vector lanes",
                            .run = baseline_run,
                            .bind = bind_openmp,
                            .state = &batched};
  race(name.text, (Schedule){.rounds = 9, .untimed_runs = 2, .timed_runs = 5}, sides, count + 2);

  for (size_t i = 0; i < count; i++) {
    if (devices[i].context) {
      device_check(&devices[i], &baseline);
      device_check(&devices[i], &batched);
    }
    report_speed(on_device(work, devices[i].name), &sides[i], &sides[count], 1.4);
    report_speed(on_device(work, devices[i].name), &sides[i], &sides[count + 1], NO_TARGET);
    solver_destroy(&devices[i].solver);
    mirrored_context_destroy(devices[i].context);
  }
  baseline_destroy(&baseline);
  baseline_destroy(&batched);
  free(first);
  strip_destroy(&strip);
}
