/* Manufactured solutions of -laplace(u) = f. */
#ifndef POISSON_PROBLEM_H
#define POISSON_PROBLEM_H

#include "mesh.h"

typedef enum { SOLUTION_LINEAR, SOLUTION_SMOOTH, SOLUTION_COUNT } Solution;

const char *solution_name(Solution solution);

/* u and f at a node. They are functions of its unit coordinates and u is of order 1, so an error
 * means the same whatever the mesh's size and place. */
double solution_value(Solution solution, const Mesh *mesh, size_t node);
double solution_source(Solution solution, const Mesh *mesh, size_t node);

#endif
