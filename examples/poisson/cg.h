/* Jacobi-preconditioned conjugate gradients, with every vector and scalar on the device. */
#ifndef POISSON_CG_H
#define POISSON_CG_H

#include "system.h"

typedef struct {
  bool converged;
  size_t iterations;
  double residual;
  /* These three cover the iterations alone. */
  double seconds;
  uint64_t bytes_to_device;
  uint64_t bytes_to_host;
} CgOutcome;

/* Solves for the system's u at the interior nodes. Overwrites its load and its diagonal. */
MirroredStatus cg_solve(MirroredContext *context, System *system, CgOutcome *outcome);

#endif
