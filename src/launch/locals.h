/* Keeps the local variables of a user's kernel within what its device can hold. */
#ifndef LAUNCH_LOCALS_H
#define LAUNCH_LOCALS_H

#include "device/executor.h"
#include "launch/element.h"

/* Before compiling, on a device whose driver cannot measure them: estimates the bytes of one
 * work-item, refuses too many, and halves *group_size until a group's fit. */
MirroredStatus locals_estimate(const Executor *executor, const char *source, const char *flags,
                               const char *function, size_t *group_size);

/* The same for an element that has its arguments, with the copies of tables that it will make. */
MirroredStatus locals_estimate_element(const Executor *executor, const Element *element,
                                       const char *flags, size_t *group_size);

/* For a group that cannot shrink: refuses one larger than what that call left. */
MirroredStatus locals_check_group(const DeviceProperties *device, size_t size, size_t roomy_size);

/* After compiling: asks the backend about the kernel, and refuses too many. */
MirroredStatus locals_inspect(const Executor *executor, Kernel *kernel, KernelFacts *facts);

#endif
