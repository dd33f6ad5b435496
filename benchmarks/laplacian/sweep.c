/* The baseline's inner loop. It is compiled once for each shape of cell, with SWEEP as its name and
 * the geometry of that shape from mirrored-poisson. */
#include "serial.h"

#include GEOMETRY // NOLINT(bugprone-suspicious-include): kernels are text to be included

/* Declared first so that the kernel is private to this file, and inlined. */
static inline void laplacian(const double x[CORNERS][DIMENSION], const double *p, double *q);

#include "laplacian.c" // NOLINT(bugprone-suspicious-include)

void SWEEP(const Grid *grid, size_t first, size_t end, double *restrict y) {
  const double *restrict coordinates = grid->coordinates;
  const double *restrict u = grid->u;
  const int32_t *restrict cell_nodes = grid->cell_nodes;
  for (size_t cell = first; cell < end; cell++) {
    const int32_t *nodes = cell_nodes + cell * CORNERS;
    double x[CORNERS][DIMENSION], p[CORNERS], q[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
      size_t node = nodes[i];
      for (int axis = 0; axis < DIMENSION; axis++)
        x[i][axis] = coordinates[node * DIMENSION + axis];
      p[i] = u[node];
      q[i] = -0.0; /* the compiler may drop an addition to this zero, but not to +0.0 */
    }
    laplacian((const double(*)[DIMENSION])x, p, q);
    for (int i = 0; i < CORNERS; i++) y[nodes[i]] += q[i];
  }
}
