/* Two OpenMP threads that wake on one core spin at a barrier for a whole time slice. OMP_PROC_BIND
 * would prevent that, but every other side's threads would inherit the first thread's one core. */
#ifndef HARNESS_BINDING_H
#define HARNESS_BINDING_H

#include <stdbool.h>

/* A Side's bind: gives each OpenMP thread a core of its own, or frees the calling thread again. */
void bind_openmp(bool on);

#endif
