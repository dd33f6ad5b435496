/* What the files of the host backend share. */
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include "backend/backend.h"
#include "compiler.h"
#include "workers.h"

typedef struct {
  Device base;
  Compiler compiler;
  Workers *workers;
} Host;

struct Kernel {
  Kernel *next; /* of its program */
  union {
    void *symbol;
    /* As MIRRORED_KERNEL in kernels/prelude.h. */
    void (*generated)(void *const *buffers, const uint64_t *words, size_t group, size_t groups);
    MirroredKernelFunction own;
  };
  Frames frames;
};

/* program.c */
MirroredStatus host_describe_compiler(Device *device, Text *description);
MirroredStatus host_compile(Device *device, const Source *source, Text *binary, Program **program);
MirroredStatus host_load(Device *device, const char *binary, size_t bytes, Program **program);
MirroredStatus host_find_kernel(Program *program, const char *name, Kernel **kernel);
void host_unload(Program *program);
MirroredStatus host_inspect(Device *device, Kernel *kernel, KernelFacts *facts);

/* launch.c */
MirroredStatus host_launch(Device *device, Kernel *kernel, const Launch *launch, Fence **done);
MirroredStatus host_launch_grid(Device *device, Kernel *kernel, const GridLaunch *launch,
                                Fence **done);

#endif
