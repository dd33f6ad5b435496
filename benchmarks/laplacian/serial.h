/* y = K u on one thread: the reference, and the inner loop of the OpenMP baseline. */
#ifndef LAPLACIAN_SERIAL_H
#define LAPLACIAN_SERIAL_H

#include "grid.h"

/* Cell after cell, in a new array for free(). */
double *serial_action(const Grid *grid);

/* Add the shares of cells [first, end) to y. */
void sweep_triangles(const Grid *grid, size_t first, size_t end, double *y);
void sweep_tetrahedra(const Grid *grid, size_t first, size_t end, double *y);

static inline void sweep(const Grid *grid, size_t first, size_t end, double *y) {
  (grid->dimension == 2 ? sweep_triangles : sweep_tetrahedra)(grid, first, end, y);
}

#endif
