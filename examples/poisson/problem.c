#include "problem.h"

#include <math.h>

/* Different along each axis, so that no symmetry of a mesh can hide an error. */
static const double slope[3] = {0.5, -0.3, 0.2};
static const double frequency[3] = {3, 2, 2.5};
static const double phase[3] = {0.2, 0.5, 0.3};

const char *solution_name(Solution solution) {
  return solution == SOLUTION_LINEAR ? "linear" : "smooth";
}

double solution_value(Solution solution, const Mesh *mesh, size_t node) {
  const double *x = &mesh->unit[node * (size_t)mesh->dimension];
  double u = 1;
  for (int axis = 0; axis < mesh->dimension; axis++) {
    if (solution == SOLUTION_LINEAR)
      u += slope[axis] * x[axis];
    else
      u *= sin(frequency[axis] * x[axis] + phase[axis]);
  }
  return u;
}

double solution_source(Solution solution, const Mesh *mesh, size_t node) {
  if (solution == SOLUTION_LINEAR) return 0;
  double eigenvalue = 0;
  for (int axis = 0; axis < mesh->dimension; axis++)
    eigenvalue += frequency[axis] * frequency[axis];
  return eigenvalue * solution_value(solution, mesh, node);
}
