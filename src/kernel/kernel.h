/* A user's own kernel from the inside. */
#ifndef KERNEL_KERNEL_H
#define KERNEL_KERNEL_H

#include "array/array.h"
#include "launch/settings.h"

enum { KERNEL_MAX_ARGUMENTS = 48 };

typedef struct {
  MirroredType type;
  Span span; /* holds a reference to the storage; a scalar has none */
  MirroredAccess access;
  Number number;
} KernelArgument;

/* What a run on one side needs. */
typedef struct {
  bool is_ready;
  Kernel *entry; /* NULL for the application's function */
  KernelFacts facts;
  size_t roomy_group_size; /* the most work-items whose local variables fit together */
} Built;

struct MirroredKernel {
  References references;
  MirroredContext *context;
  char *name, *sources[LANGUAGE_COUNT];
  MirroredKernelFunction function;
  void *user;
  Settings settings;
  size_t count;
  KernelArgument arguments[KERNEL_MAX_ARGUMENTS];
  Built built[2]; /* by side_index */
};

static inline bool argument_is_array(const KernelArgument *argument) {
  return argument->span.storage != NULL;
}

static inline MirroredStatus kernel_status(const MirroredKernel *kernel, MirroredStatus status) {
  if (status != MIRRORED_OK) error_prefix("kernel \"%s\"", kernel->name);
  return status;
}

/* rewrite.c: the program around source, which is the user's with its definitions. It takes the
 * parameters that GridLaunch describes, and compiles only if the function fits the arguments. */
MirroredStatus kernel_rewrite(const MirroredKernel *kernel, const DeviceProperties *device,
                              const char *source, ProgramSource *program);

/* grid.c: checks the public call's grid and group, and sets those of the launch. If the grid is
 * empty, the group means nothing. */
MirroredStatus grid_choose(const DeviceProperties *device, const Built *built, int ndim,
                           const size_t *grid, const size_t *group, GridLaunch *launch);

static inline bool grid_is_empty(const GridLaunch *launch) {
  return !launch->items[0] || !launch->items[1] || !launch->items[2];
}

#endif
