/* The memory of a loop's plan against that of its map, and of an array that one side uses. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "action.h"
#include "harness/harness.h"
#include "serial.h"

/* As the system counts it, so it includes what the library's counters leave out. */
static uint64_t resident_bytes(MirroredContext *context) {
  check(mirrored_context_trim(context));
  malloc_trim(0);
  char line[256], *second;
  FILE *file = fopen("/proc/self/statm", "r");
  if (!file || !fgets(line, sizeof line, file) || !(second = strchr(line, ' ')))
    fail("cannot read /proc/self/statm");
  fclose(file);
  return strtoull(second, NULL, 10) * (uint64_t)sysconf(_SC_PAGESIZE);
}

static void page_in(MirroredArray *array) {
  MirroredPointer pointer;
  check(mirrored_array_acquire(array, MIRRORED_HOST, MIRRORED_WRITE, &pointer));
  memset(pointer.write, 0, pointer.count * sizeof(double));
  check(mirrored_pointer_release(&pointer));
}

/* What a loop's first run leaves behind. An earlier loop has loaded the compiler and the kernel. */
static void measure_plan(Work work, const Grid *grid) {
  MirroredContext *context = open_context_for(work.name, work.device);
  if (!context) {
    report_missing(work, work.device);
    return;
  }
  Action action = action_create(context, grid);
  action_run(&action);
  action_destroy(&action);

  action = action_create(context, grid);
  page_in(mirrored_dat_owned(action.y));
  const uint64_t before = resident_bytes(context);
  action_run(&action);
  const uint64_t after = resident_bytes(context);
  double *expected = serial_action(grid);
  action_check(&action, expected);
  report_size(work, after > before ? after - before : 0, "its map",
              grid->cells * grid->corners * sizeof(int32_t), 2);
  free(expected);
  action_destroy(&action);
  mirrored_context_destroy(context);
}

static void measure_plans(size_t dimension, bool shuffled) {
  const Grid counts = grid_counts(dimension, scaled(USUAL_CELLS));
  const Label name = label("plan, %s%s", grid_name(&counts).text, shuffled ? ", shuffled" : "");
  if (!is_wanted(name.text, NULL)) return;
  Grid grid = grid_create(dimension, scaled(USUAL_CELLS));
  if (shuffled) grid_shuffle_cells(&grid);
  measure_plan((Work){.name = name.text, .device = "host"}, &grid);
  measure_plan((Work){.name = name.text, .device = "opencl"}, &grid);
  grid_destroy(&grid);
}

static void measure_one_side(bool offloads) {
  const Work work = {.name = offloads ? "an array used on the device" : "an array used on the host",
                     .device = SEPARATE_MEMORY,
                     .detail = "bytes on the other side"};
  MirroredContext *context = open_context_for(work.name, work.device);
  if (!context) {
    report_missing(work, work.device);
    return;
  }
  const size_t count = scaled(8000000), bytes = count * sizeof(double);
  MirroredArray *array;
  MirroredScalar sum;
  check(mirrored_context_set_offloading(context, offloads));
  check(mirrored_array_create(context, MIRRORED_FLOAT64, 1, &count, &array));
  check(mirrored_array_fill(mirrored_scalar_real(3), array));
  check(mirrored_array_reduce(MIRRORED_REDUCE_SUM, array, &sum));
  check_close("the sum", sum.real, 3 * (double)count, 0);

  /* The difference leaves out the reduction's work space, which the context keeps. */
  const MirroredCounter counters[] = {MIRRORED_HOST_BYTES_USED, MIRRORED_DEVICE_BYTES_USED};
  uint64_t held[2];
  for (int i = 0; i < 2; i++) held[i] = mirrored_context_counter(context, counters[i]);
  check(mirrored_array_destroy(array));
  check(mirrored_context_synchronize(context));
  for (int i = 0; i < 2; i++) held[i] -= mirrored_context_counter(context, counters[i]);
  if (held[offloads] < bytes) fail("the counters do not see the array");
  report_count(work, held[!offloads], NULL, 0);
  mirrored_context_destroy(context);
}

int main(void) {
  for (size_t dimension = 2; dimension <= 3; dimension++) {
    measure_plans(dimension, false);
    measure_plans(dimension, true);
  }
  measure_one_side(false);
  measure_one_side(true);
}
