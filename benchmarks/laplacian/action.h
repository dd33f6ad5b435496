/* y = K u, where K is the P1 stiffness matrix, as a Mirrored loop over the cells. */
#ifndef LAPLACIAN_ACTION_H
#define LAPLACIAN_ACTION_H

#include <mirrored/parloop.h>

#include "grid.h"
#include "harness/rows.h"

/* The element kernels of mirrored-poisson, as text. */
extern const char triangle_kernel[], tetrahedron_kernel[];

typedef struct {
  MirroredContext *context;
  MirroredParloop *loop;
  MirroredDat *y;
} Action;

/* Copies the grid. The first run plans, and compiles if it must. */
Action action_create(MirroredContext *context, const Grid *grid);

/* With its bytes and flops on that grid. */
Work action_work(const char *name, const Grid *grid);

/* Zeroes y, runs the loop and waits. Returns the seconds. */
double action_run(void *action);

void action_check(const Action *action, const double *expected);
void action_destroy(Action *action);

typedef struct {
  MirroredContext *context;
  const Grid *grid;
  Action action; /* the latest, for the caller to check and destroy */
} SetUp;

/* The seconds of a new action's first run, which checks the map and plans. Its kernel must have
 * been compiled before. */
double action_set_up(void *state);

#endif
