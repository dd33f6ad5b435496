/* The elements of an array are written one at a time, on the host and the device in turn, and then
 * all read on the host. Ten times as many should take n log n, which is 12 times as long. */
#include <stdlib.h>

#include "harness/harness.h"

typedef struct {
  MirroredContext *context;
  size_t count;
} Case;

static double run(void *state) {
  const Case *c = state;
  double *values = malloc(c->count * sizeof *values);
  if (!values) fail("no memory for %zu values", c->count);
  MirroredArray *array, *element;
  double start = now();
  check(mirrored_array_create(c->context, MIRRORED_FLOAT64, 1, &c->count, &array));
  for (size_t i = 0; i < c->count; i++) {
    double value = (double)i + 1;
    check(mirrored_array_view(array, i, 1, &element));
    check(i % 2 ? mirrored_array_fill(mirrored_scalar_real(value), element)
                : mirrored_array_write(element, sizeof value, &value));
    check(mirrored_array_destroy(element));
  }
  check(mirrored_array_read(array, c->count * sizeof *values, values));
  check(mirrored_array_destroy(array));
  double seconds = now() - start;
  for (size_t i = 0; i < c->count; i++)
    if (values[i] != (double)i + 1) fail("element %zu is %g", i, values[i]);
  free(values);
  return seconds;
}

static void compare(const char *resource, size_t count) {
  const Label name = label("%zu alternating one-element writes", count);
  const Work work = {.name = name.text, .device = resource};
  MirroredContext *context = open_context_for(work.name, resource);
  if (!context) {
    report_missing(work, resource);
    return;
  }
  Case cases[] = {{context, count}, {context, count / 10}};
  Side sides[] = {{.name = "all", .run = run, .state = &cases[0]},
                  {.name = "a tenth of them", .run = run, .state = &cases[1]}};
  run(&(Case){context, 2});
  race(work.name, (Schedule){.rounds = 7, .timed_runs = 1}, sides, COUNT_OF(sides));
  report_time(work, &sides[0], &sides[1], 13);
  mirrored_context_destroy(context);
}

/* The argument, if any, is the number of writes. */
int main(int argc, char **argv) {
  compare(SEPARATE_MEMORY, argc > 1 ? strtoul(argv[1], NULL, 10) : scaled(1000000));
}
