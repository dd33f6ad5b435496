/* The action of the P3 Laplacian on tetrahedra, against the product with PETSc's assembled AIJ
 * matrix on a rank for each core, and against libCEED's best CPU backend. */
#include <stdlib.h>

#include "ceed_action.h"
#include "harness/child.h"
#include "harness/harness.h"
#include "ours.h"

enum { HOST, OPENCL, DEVICES, PETSC = DEVICES, CEED, SIDES = CEED + CEED_SIDES };

static double expected_energy;

static double run_ranks(void *state) {
  const Child *ranks = state;
  fputc('m', ranks->input);
  fflush(ranks->input);
  check_close("PETSc's u . A u", child_read_number(ranks), expected_energy, 1e-11);
  return child_read_number(ranks);
}

int main(void) {
  Space space = space_create();
  const Label name = label("P%d action, %s", DEGREE, grid_name(&space.grid).text);
  if (!is_wanted(name.text, NULL)) {
    space_destroy(&space);
    return 0;
  }
  double *expected = space_action(&space);
  for (size_t node = 0; node < space.nodes; node++)
    expected_energy += space.u[node] * expected[node];

  Side sides[SIDES];
  ceed_actions_open(&space, &sides[CEED]);
  Child ranks = child_start_ranks(MPIEXEC, HIGH_ORDER_RANKS, core_count());
  Label petsc = label("PETSc's AIJ on %d ranks", core_count());
  sides[PETSC] = (Side){.name = petsc.text, .run = run_ranks, .state = &ranks};
  Action actions[DEVICES] = {0};
  for (int i = 0; i < DEVICES; i++) {
    sides[i] = (Side){.name = i == HOST ? "host" : "opencl", .state = &actions[i]};
    MirroredContext *context = open_context_for(name.text, sides[i].name);
    if (!context) continue;
    actions[i] = high_order_action(context, &space);
    sides[i].run = action_run;
  }

  drop_slow_sides(name.text, &sides[CEED], CEED_SIDES);
  race(name.text, USUAL_SCHEDULE, sides, SIDES);
  child_finish(&ranks);
  ceed_actions_close(&space, expected, &sides[CEED]);
  Side ceed = *fastest(&sides[CEED], CEED_SIDES);
  Label best = label("libCEED %s", ceed.run ? ceed.name : "");
  ceed.name = best.text;
  for (int i = 0; i < DEVICES; i++) {
    if (sides[i].run) action_check(&actions[i], expected);
    const Work work = on_device(high_order_work(name.text, &space), sides[i].name);
    report_speed(work, &sides[i], &sides[PETSC], 2);
    report_speed(work, &sides[i], &ceed, 1);
    action_destroy(&actions[i]);
    mirrored_context_destroy(actions[i].context);
  }
  free(expected);
  space_destroy(&space);
}
