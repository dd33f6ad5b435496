/* The stiffness matrix, assembled. */
#ifndef POISSON_AIJ_H
#define POISSON_AIJ_H

#include "system.h"

/* Collective. K as a MATAIJ, with no boundary condition. Destroy it even if this fails. */
PetscErrorCode aij_create(const System *system, Mat *aij);

/* Collective. What a product with it sends. */
PetscErrorCode aij_count_traffic(Mat aij, Traffic *traffic);

#endif
