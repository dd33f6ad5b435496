/* Kernels of the tests' own, in all three languages. */
#ifndef KERNEL_OWN_H
#define KERNEL_OWN_H

#include "support/harness.h"

/* Each build costs half a second on PoCL, so Oclgrind stands for OpenCL where the driver is not
 * what is being tested. */
enum { QUICK_COMPILERS = ANY_DEVICE & ~DRIVER_ONLY };

/* With no source. It is destroyed after the test. */
MirroredKernel *own_empty(const char *name);

/* Named "own". In parameters, GLOBAL qualifies what a pointer points at. The statements run for
 * each work-item, whose place is i, j and k; they are all on line 3. */
MirroredKernel *own_kernel(const char *parameters, const char *statements);

/* y[i] = a * x[i] + y[i], on doubles, with its three arguments set. */
MirroredKernel *own_axpy(double a, MirroredArray *x, MirroredArray *y);

static inline MirroredStatus own_run(MirroredKernel *kernel, size_t items) {
  return mirrored_kernel_run(kernel, 1, &items, NULL);
}

/* A loop named "element" that updates one double for each of `count` elements: *values. */
MirroredParloop *own_loop(const char *source, size_t count, MirroredArray **values);

#endif
