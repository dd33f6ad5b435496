#include "problem.h"

#include <math.h>

/* Different along each axis, so that no symmetry of a mesh can hide an error. */
static const double slope[3] = {0.5, -0.3, 0.2};
static const double phase[3] = {0.2, 0.5, 0.3};

/* About one wave across the mesh. */
static const double frequency = 7;

const char *solution_name(Solution solution) {
  return solution == SOLUTION_LINEAR ? "linear" : "smooth";
}

double solution_value(Solution solution, const Mesh *mesh, size_t node) {
  const int dimension = mesh->dimension == 2 ? 2 : 3;
  const double *x = &mesh->unit[node * (size_t)dimension];
  double u = 1;
  for (int axis = 0; axis < dimension; axis++) {
    if (solution == SOLUTION_LINEAR)
      u += slope[axis] * x[axis];
    else
      u *= sin(frequency * x[axis] + phase[axis]);
  }
  return u;
}

double solution_source(Solution solution, const Mesh *mesh, size_t node) {
  if (solution == SOLUTION_LINEAR) return 0;
  return mesh->dimension * frequency * frequency * solution_value(solution, mesh, node);
}
