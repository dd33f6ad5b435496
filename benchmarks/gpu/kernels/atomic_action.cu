/* y += K u by hand: a thread for each cell, and atomic additions. It follows the text of the element
 * kernel that Mirrored compiles. */
extern "C" __global__ void atomic_action(int cells, const int *__restrict__ cell_nodes,
                                         const double *__restrict__ coordinates,
                                         const double *__restrict__ u, double *__restrict__ y) {
  const int cell = blockIdx.x * blockDim.x + threadIdx.x;
  if (cell >= cells) return;
  int nodes[CORNERS];
  double x[CORNERS][DIMENSION], p[CORNERS], q[CORNERS];
  for (int i = 0; i < CORNERS; i++) {
    nodes[i] = cell_nodes[cell * CORNERS + i];
    for (int axis = 0; axis < DIMENSION; axis++)
      x[i][axis] = coordinates[nodes[i] * DIMENSION + axis];
    p[i] = u[nodes[i]];
    q[i] = -0.0; /* the compiler may drop an addition to this zero, but not to +0.0 */
  }
  laplacian(x, p, q);
  for (int i = 0; i < CORNERS; i++) atomicAdd(&y[nodes[i]], q[i]);
}
