/* A step of the Euler example on 700,000 cells, against hand-written OpenMP with block colouring.
 *
 * Usage: euler [RESOURCE...]
 *
 * The resources are "host" and "opencl" unless others are given. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "euler/sod.h"
#include "euler/solver.h"
#include "harness/harness.h"
#include "openmp.h"

enum { SIZE = 592, MAX_DEVICES = 8 };

typedef struct {
  const char *name;
  MirroredContext *context; /* NULL if there is no such device */
  Solver solver;
} Device;

static void device_open(Device *device, const Strip *strip, const double *first) {
  device->context = open_context_if_present(device->name);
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

int main(int argc, char **argv) {
  if (argc > 1 + MAX_DEVICES)
    fail("usage: %s [RESOURCE...], with at most %d resources", argv[0], MAX_DEVICES);
  program_name = argv[0];
  Strip strip = strip_create(SIZE, 0, 1);
  double *first = sod_first_state(&strip, HEAT_RATIO);
  Baseline baseline = baseline_create(&strip, first);

  Device devices[MAX_DEVICES] = {{.name = "host"}, {.name = "opencl"}};
  Side sides[MAX_DEVICES + 1];
  const size_t count = argc > 1 ? argc - 1 : 2;
  for (size_t i = 0; i < count; i++) {
    Device *device = &devices[i];
    if (argc > 1) device->name = argv[1 + i];
    device_open(device, &strip, first);
    sides[i] =
        (Side){.name = device->name, .run = device->context ? device_run : NULL, .state = device};
  }
  sides[count] = (Side){.name = "OpenMP", .run = baseline_run, .state = &baseline};
  const Label name = label("Euler step, %zu cells", strip.cells);
  race(name.text, (Schedule){.rounds = 9, .untimed_runs = 2, .timed_runs = 5}, sides, count + 1);

  for (size_t i = 0; i < count; i++) {
    if (devices[i].context) device_check(&devices[i], &baseline);
    report_speed(label("%s, %s", name.text, devices[i].name).text, &sides[i], &sides[count], 1.4);
    solver_destroy(&devices[i].solver);
    mirrored_context_destroy(devices[i].context);
  }
  baseline_destroy(&baseline);
  free(first);
  strip_destroy(&strip);
}
