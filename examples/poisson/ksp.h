/* PETSc's Krylov solvers on the system's Dats, as the -ksp_ and -pc_ options say. */
#ifndef POISSON_KSP_H
#define POISSON_KSP_H

#include "options.h"
#include "system.h"

/* Collective. Solves for the system's u, and overwrites its load. */
PetscErrorCode ksp_solve(System *system, const Options *options, Outcome *outcome);

#endif
