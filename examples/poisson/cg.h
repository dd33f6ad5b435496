/* Jacobi-preconditioned conjugate gradients, with every vector on the device and one collective in
 * each iteration. */
#ifndef POISSON_CG_H
#define POISSON_CG_H

#include "system.h"

/* Collective. Solves for the system's u at the interior nodes. Overwrites its load and its
 * diagonal. */
MirroredStatus cg_solve(System *system, Outcome *outcome);

#endif
