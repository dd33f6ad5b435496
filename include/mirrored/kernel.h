/* A user's own OpenCL C, CUDA C or host function, run over a grid on the active side. */
#ifndef MIRRORED_KERNEL_H
#define MIRRORED_KERNEL_H

#include <mirrored/algebra.h>
#include <mirrored/compilation.h>

MIRRORED_BEGIN_DECLS

/* A source for each language, and the arguments that they share. */
typedef struct MirroredKernel MirroredKernel;

/* The part of the grid that one call on the host is to do: from first up to end in each dimension.
 * It is whole groups, and never empty. A dimension that the grid lacks runs from 0 to 1. */
typedef struct {
  size_t first[3], end[3];
} MirroredShare;

/* arguments[i] is the address of a scalar, or of an array's first element; NULL if it has none.
 * Several threads call it at once, and it must not call this library. */
typedef void (*MirroredKernelFunction)(const MirroredShare *share, void *const *arguments,
                                       void *user);

/* name is that of the function in each source.
 * [makes kernel, keeps context | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_kernel_create(MirroredContext *context, const char *name,
                                                   MirroredKernel **kernel);

/* The function has one parameter for each argument:
 *
 *   C        void name(const MirroredShare *share, const float *x, int n)
 *   OpenCL   __kernel void name(__global const float *x, int n)
 *   CUDA     extern "C" __global__ void name(const float *x, int n)
 *
 * A C function that takes no share is called once, for all of the grid. NULL removes a source.
 * [text setter] */
MIRRORED_API MirroredStatus mirrored_kernel_set_source(MirroredKernel *kernel,
                                                       MirroredLanguage language,
                                                       const char *source);

/* Runs in place of any C source, and needs no compiler. NULL removes it.
 * [calls function | ARGUMENT | no copy | local] */
MIRRORED_API MirroredStatus mirrored_kernel_set_function(MirroredKernel *kernel,
                                                         MirroredKernelFunction function,
                                                         void *user);

/* These two add the next argument, or replace an earlier one, which compiles nothing while its kind
 * and type stay the same. access is as for a pointer: with WRITE, the kernel must write every
 * element. value is a number, and not from an array.
 * [shares array | ARGUMENT | no copy | local] [setter] */
MIRRORED_API MirroredStatus mirrored_kernel_set_array(MirroredKernel *kernel, size_t argument,
                                                      MirroredArray *array, MirroredAccess access);
MIRRORED_API MirroredStatus mirrored_kernel_set_scalar(MirroredKernel *kernel, size_t argument,
                                                       MirroredType type, MirroredScalar value);

/* As mirrored_parloop_define and mirrored_parloop_set_flags. [text setter] */
MIRRORED_API MirroredStatus mirrored_kernel_define(MirroredKernel *kernel, const char *name,
                                                   const char *value);
MIRRORED_API MirroredStatus mirrored_kernel_set_flags(MirroredKernel *kernel,
                                                      MirroredLanguage language, const char *flags);

/* As mirrored_parloop_program. UNAVAILABLE if it has no source for the active side.
 * [lends text | ARGUMENT MEMORY UNAVAILABLE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_kernel_program(MirroredKernel *kernel, const char **text);

/* grid counts work-items in each of 1 to 3 dimensions, of which the first is x. Each extent of
 * group divides the grid's; with NULL the library chooses. Compiles on first use; may return before
 * the device has finished. One thread at a time.
 * [keeps nothing | launch errors | inputs | local write] */
MIRRORED_API MirroredStatus mirrored_kernel_run(MirroredKernel *kernel, int ndim,
                                                const size_t *grid, const size_t *group);

/* The last destroy lets go of its arguments. [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_kernel_retain(MirroredKernel *kernel);
MIRRORED_API MirroredStatus mirrored_kernel_destroy(MirroredKernel *kernel);

MIRRORED_END_DECLS

#endif
