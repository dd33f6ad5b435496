/* Keeps the local variables of a user's kernel within what its device can hold. */
#ifndef LAUNCH_LOCALS_H
#define LAUNCH_LOCALS_H

#include "device/executor.h"
#include "launch/element.h"

/* Before compiling, on a device whose driver cannot measure them: estimates the bytes of one
 * work-item, refuses too many, and halves *group_size until a group's fit. Where too many would
 * be a crash, an array of unknown size puts an #error into the program, beside any others. */
MirroredStatus locals_estimate(const Executor *executor, const char *source, const char *function,
                               ProgramSource *program, size_t *group_size);

/* The same for an element that has its arguments, with the copies of tables that it will make. */
MirroredStatus locals_estimate_element(const Executor *executor, const Element *element,
                                       ProgramSource *program, size_t *group_size);

/* For a group that cannot shrink: refuses one larger than what that call left. */
MirroredStatus locals_check_group(const DeviceProperties *device, size_t size, size_t roomy_size);

/* After compiling: asks the backend about the kernel, and refuses too many. */
MirroredStatus locals_inspect(const Executor *executor, Kernel *kernel, KernelFacts *facts);

#endif
