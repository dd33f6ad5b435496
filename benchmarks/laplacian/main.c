/* The action of the P1 Laplacian, against hand-written OpenMP with block colouring.
 *
 * Usage: laplacian ordered|shuffled [RESOURCE...]
 *
 * With "shuffled", Mirrored gets the cells in random order, while OpenMP keeps the ordered mesh.
 * The resources are "host" and "opencl" unless others are given. */
#include <stdlib.h>
#include <string.h>

#include "action.h"
#include "harness/binding.h"
#include "harness/harness.h"
#include "openmp.h"
#include "serial.h"

enum { MAX_DEVICES = 8 };

typedef struct {
  const char *name;
  MirroredContext *context; /* NULL if there is no such device */
  Action action;
} Device;

static void report_planning(Work work, Device *device, const Grid *grid, const double *expected) {
  SetUp set_up = {.context = device->context, .grid = grid};
  Side sides[] = {{.name = "planning and first run", .run = action_set_up, .state = &set_up},
                  {.name = "a later run", .run = action_run, .state = &device->action}};
  race(work.name, (Schedule){.rounds = 3, .timed_runs = 1}, sides, COUNT_OF(sides));
  action_check(&set_up.action, expected);
  action_destroy(&set_up.action);
  report_time((Work){.name = work.name, .device = work.device, .detail = sides[0].name}, &sides[0],
              &sides[1], NO_TARGET);
}

static void compare(size_t dimension, bool shuffled, Device *devices, size_t count) {
  const size_t cells = scaled(USUAL_CELLS);
  const Grid counts = grid_counts(dimension, cells);
  const Label name = label("%s%s", grid_name(&counts).text, shuffled ? ", shuffled" : "");
  if (!is_wanted(name.text, NULL)) return;
  Grid ordered = grid_create(dimension, cells), grid = grid_create(dimension, cells);
  if (shuffled) grid_shuffle_cells(&grid);
  Baseline baseline = baseline_create(&ordered);

  Side sides[MAX_DEVICES + 1];
  for (size_t i = 0; i < count; i++) {
    Device *device = &devices[i];
    if (device->context) device->action = action_create(device->context, &grid);
    sides[i] = (Side){
        .name = device->name, .run = device->context ? action_run : NULL, .state = &device->action};
  }
  Side *openmp = &sides[count];
  *openmp = (Side){.name = shuffled ? "OpenMP, ordered mesh" : "OpenMP",
                   .run = baseline_run,
                   .bind = bind_openmp,
                   .state = &baseline};
  race(name.text, (Schedule){.rounds = 9, .untimed_runs = 2, .timed_runs = 5}, sides, count + 1);

  double *expected = serial_action(&ordered);
  check_all_close("OpenMP", baseline.y, expected, ordered.nodes, 1e-12);
  for (size_t i = 0; i < count; i++) {
    if (devices[i].context) action_check(&devices[i].action, expected);
    const Work work = on_device(action_work(name.text, &grid), devices[i].name);
    report_speed(work, &sides[i], openmp, shuffled ? 0.9 : 1.3);
    if (shuffled && devices[i].context) report_planning(work, &devices[i], &grid, expected);
    action_destroy(&devices[i].action);
  }
  free(expected);
  baseline_destroy(&baseline);
  grid_destroy(&grid);
  grid_destroy(&ordered);
}

int main(int argc, char **argv) {
  bool shuffled = argc > 1 && strcmp(argv[1], "shuffled") == 0;
  if (argc < 2 || argc > 2 + MAX_DEVICES || (!shuffled && strcmp(argv[1], "ordered") != 0))
    fail("usage: %s ordered|shuffled [RESOURCE...], with at most %d resources", argv[0],
         MAX_DEVICES);

  Device devices[MAX_DEVICES] = {{.name = "host"}, {.name = "opencl"}};
  size_t count = argc > 2 ? argc - 2 : 2;
  for (size_t i = 0; i < count; i++) {
    if (argc > 2) devices[i].name = argv[2 + i];
    devices[i].context = open_context_for(NULL, devices[i].name);
  }
  compare(2, shuffled, devices, count);
  compare(3, shuffled, devices, count);
  for (size_t i = 0; i < count; i++) mirrored_context_destroy(devices[i].context);
}
