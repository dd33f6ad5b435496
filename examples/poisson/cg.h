/* Jacobi-preconditioned conjugate gradients, with every vector on the device and one collective in
 * each iteration. */
#ifndef POISSON_CG_H
#define POISSON_CG_H

#include "system.h"

typedef struct {
  bool converged;
  size_t iterations;
  double residual;
  /* The rest cover the iterations alone, on this rank. */
  double seconds;
  uint64_t bytes_to_device;
  uint64_t bytes_to_host;
  uint64_t halo_exchanges;
} CgOutcome;

/* Collective. Solves for the system's u at the interior nodes. Overwrites its load and its
 * diagonal. node_count is that of all ranks together. */
MirroredStatus cg_solve(MirroredContext *context, System *system, size_t node_count,
                        CgOutcome *outcome);

#endif
