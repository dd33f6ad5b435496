/* How the set-up and the run of the P1 Laplacian grow from the usual mesh to one ten times as
 * large, with the cells in order and shuffled. */
#include <stdlib.h>

#include "action.h"
#include "harness/harness.h"
#include "serial.h"

enum { LARGE, USUAL, SIZES };

typedef struct {
  Label name;
  Grid grid;
  double *expected;
} Case;

static void compare(Work work, const Case cases[SIZES]) {
  MirroredContext *context = open_context_for(work.name, work.device);
  if (!context) {
    report_missing(work, work.device);
    return;
  }
  SetUp set_ups[SIZES];
  Side runs[SIZES], first_runs[SIZES];
  for (int size = 0; size < SIZES; size++) {
    const char *name = cases[size].name.text;
    set_ups[size] = (SetUp){.context = context, .grid = &cases[size].grid};
    runs[size] = (Side){.name = name, .run = action_run, .state = &set_ups[size].action};
    first_runs[size] = (Side){.name = name, .run = action_set_up, .state = &set_ups[size]};
  }
  set_ups[USUAL].action = action_create(context, &cases[USUAL].grid);
  action_run(&set_ups[USUAL].action); /* compiles */
  race(label("%s, %s, set-up", work.name, work.device).text,
       (Schedule){.rounds = 5, .timed_runs = 1}, first_runs, SIZES);
  race(label("%s, %s, run", work.name, work.device).text,
       (Schedule){.rounds = 7, .untimed_runs = 1, .timed_runs = 2}, runs, SIZES);
  for (int size = 0; size < SIZES; size++) {
    action_check(&set_ups[size].action, cases[size].expected);
    action_destroy(&set_ups[size].action);
  }

  report_time((Work){.name = work.name, .device = work.device, .detail = "set-up"},
              &first_runs[LARGE], &first_runs[USUAL], 13);
  report_time(with_detail(work, "a run"), &runs[LARGE], &runs[USUAL], 13);
  mirrored_context_destroy(context);
}

static void compare_on_each(const char *name, const Case cases[SIZES]) {
  const Work work = action_work(name, &cases[LARGE].grid);
  compare(on_device(work, "host"), cases);
  compare(on_device(work, "opencl"), cases);
}

int main(void) {
  const size_t usual = scaled(USUAL_CELLS);
  const size_t cells[SIZES] = {[USUAL] = usual, [LARGE] = 10 * grid_counts(3, usual).cells};
  const Grid large = grid_counts(3, cells[LARGE]);
  const Label ordered = label("%s, ordered", grid_name(&large).text);
  const Label shuffled = label("%s, shuffled", grid_name(&large).text);
  if (!is_wanted(ordered.text, NULL) && !is_wanted(shuffled.text, NULL)) return 0;

  Case cases[SIZES];
  for (int size = 0; size < SIZES; size++) {
    cases[size].grid = grid_create(3, cells[size]);
    cases[size].name = grid_name(&cases[size].grid);
    cases[size].expected = serial_action(&cases[size].grid);
  }
  compare_on_each(ordered.text, cases);
  if (is_wanted(shuffled.text, NULL)) {
    for (int size = 0; size < SIZES; size++) grid_shuffle_cells(&cases[size].grid);
    compare_on_each(shuffled.text, cases);
  }
  for (int size = 0; size < SIZES; size++) {
    grid_destroy(&cases[size].grid);
    free(cases[size].expected);
  }
}
