/* Running a kernel on the workers and on the caller, each with a stack that is large enough. */
#include "base/numbers.h"
#include "host.h"

typedef struct {
  Workers *workers;
  WorkerTask task;
  const void *data;
  size_t count, stack_bytes;
} Round;

static void *run_round(void *data) {
  const Round *round = data;
  workers_run(round->workers, round->task, round->data, round->count, round->stack_bytes);
  return NULL;
}

/* ---- Generated kernels ---- */

typedef struct {
  const Kernel *kernel;
  const Launch *launch;
} Groups;

static void run_group(const void *data, size_t group) {
  const Groups *groups = data;
  const Launch *launch = groups->launch;
  groups->kernel->generated(launch->buffers, launch->words, group, launch->groups);
}

MirroredStatus host_launch(Device *device, Kernel *kernel, const Launch *launch, Fence **done) {
  *done = NULL;
  Round round = {((Host *)device)->workers, run_group, &(Groups){kernel, launch}, launch->groups,
                 kernel->frames.total};
  return stack_call(round.stack_bytes, run_round, &round);
}

/* ---- A user's own ---- */

enum { SHARES_PER_THREAD = 8 }; /* so that a thread that falls behind can be helped */

typedef struct {
  MirroredKernelFunction function;
  const GridLaunch *launch;
  size_t pieces[GRID_AXES];
} Shares;

/* Where piece i starts, if that many groups are dealt into that many pieces. */
static size_t piece_start(size_t groups, size_t pieces, size_t i) {
  return groups / pieces * i + size_min(i, groups % pieces);
}

static void run_share(const void *data, size_t index) {
  const Shares *shares = data;
  const GridLaunch *launch = shares->launch;
  MirroredShare share;
  for (size_t axis = 0; axis < GRID_AXES; axis++) {
    size_t group = launch->group[axis];
    size_t groups = launch->items[axis] / group;
    size_t pieces = shares->pieces[axis];
    share.first[axis] = group * piece_start(groups, pieces, index % pieces);
    share.end[axis] = group * piece_start(groups, pieces, index % pieces + 1);
    index /= pieces;
  }
  shares->function(&share, launch->arguments, launch->user);
}

/* The last dimension is cut first, so that rows stay whole where they can. */
MirroredStatus host_launch_grid(Device *device, Kernel *kernel, const GridLaunch *launch,
                                Fence **done) {
  *done = NULL;
  Shares shares = {kernel ? kernel->own : launch->function, launch, {0}};
  Round round = {((Host *)device)->workers, run_share, &shares, 1,
                 kernel ? kernel->frames.total : UNMEASURED_STACK_BYTES};
  size_t threads = device->properties.compute_units;
  size_t wanted = threads == 1 ? 1 : threads * SHARES_PER_THREAD;
  for (size_t axis = GRID_AXES; axis-- > 0;) {
    shares.pieces[axis] = size_min(launch->items[axis] / launch->group[axis], wanted);
    wanted /= size_max(shares.pieces[axis], 1);
    round.count *= shares.pieces[axis];
  }
  return stack_call(round.stack_bytes, run_round, &round);
}
