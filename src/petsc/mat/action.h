/* A user's loop that a Mat runs on other Dats than its own, and whose coefficients it watches. */
#ifndef PETSC_MAT_ACTION_H
#define PETSC_MAT_ACTION_H

#include "array/watch.h"
#include "parloop/parloop.h"
#include "petsc/mat/common.h"

#define NO_INPUT SIZE_MAX

/* All zeros is no loop. It must not move once it has started. */
typedef struct {
  MirroredParloop *loop;
  size_t input, output;
  int64_t *state;
  /* Views of what else the loop reads: its arguments from the front, its maps from the back. */
  MirroredArray *watched[LOOP_MAX_OPERANDS];
  Watcher watchers[LOOP_MAX_OPERANDS];
} Action;

/* Refuses an argument that is not a Dat of PetscScalar on the loop's ranks, READ for an input and
 * INC or WRITE for an output. */
PetscErrorCode action_check_argument(const MirroredParloop *loop, size_t argument, bool is_input);

/* Collective, once both arguments have passed that. Refuses a loop in which a third argument has
 * the Dat of either. input may be NO_INPUT. */
PetscErrorCode action_check_sole_use(const MirroredParloop *loop, size_t input, size_t output);

/* Retains the loop, and raises the Mat's state whenever a coefficient is written. */
MirroredStatus action_start(Action *action, Mat mat, MirroredParloop *loop, size_t input,
                            size_t output);
void action_stop(Action *action);

/* Follows the arguments that the user has bound to other data, which counts as a write. */
MirroredStatus action_watch(Action *action);

/* Whether the array shares a storage with one of the loop's other arguments. */
bool action_uses(const Action *action, const MirroredArray *array);

/* Zeros y, and runs the loop on x, unless it has no input, and y. */
MirroredStatus action_run(Action *action, MirroredDat *x, MirroredDat *y);

#endif
