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

static void compare(const char *resource, const char *order, const Case cases[SIZES]) {
  Label work = label("%s, %s, %s", cases[LARGE].name.text, order, resource);
  MirroredContext *context = open_context_if_present(resource);
  if (!context) {
    report_missing(work.text, resource);
    return;
  }
  Action actions[SIZES];
  SetUp set_ups[SIZES];
  Side runs[SIZES], first_runs[SIZES];
  for (int size = 0; size < SIZES; size++) {
    const char *name = cases[size].name.text;
    actions[size] = action_create(context, &cases[size].grid);
    set_ups[size] = (SetUp){context, &cases[size].grid};
    runs[size] = (Side){.name = name, .run = action_run, .state = &actions[size]};
    first_runs[size] = (Side){.name = name, .run = action_set_up, .state = &set_ups[size]};
  }
  Label run = label("%s, run", work.text), set_up = label("%s, set-up", work.text);
  race(run.text, (Schedule){.rounds = 5, .untimed_runs = 1, .timed_runs = 2}, runs, SIZES);
  for (int size = 0; size < SIZES; size++) {
    action_check(&actions[size], cases[size].expected);
    action_destroy(&actions[size]);
  }
  race(set_up.text, (Schedule){.rounds = 3, .timed_runs = 1}, first_runs, SIZES);

  report_time(set_up.text, &first_runs[LARGE], &first_runs[USUAL], 13);
  report_time(run.text, &runs[LARGE], &runs[USUAL], 13);
  mirrored_context_destroy(context);
}

int main(void) {
  Case cases[SIZES];
  cases[USUAL].grid = grid_create(3, USUAL_CELLS);
  cases[LARGE].grid = grid_create(3, 10 * cases[USUAL].grid.cells);
  for (int size = 0; size < SIZES; size++) {
    cases[size].name = grid_name(&cases[size].grid);
    cases[size].expected = serial_action(&cases[size].grid);
  }
  compare("host", "ordered", cases);
  compare("opencl", "ordered", cases);

  for (int size = 0; size < SIZES; size++) grid_shuffle_cells(&cases[size].grid);
  compare("host", "shuffled", cases);
  compare("opencl", "shuffled", cases);

  for (int size = 0; size < SIZES; size++) {
    grid_destroy(&cases[size].grid);
    free(cases[size].expected);
  }
}
