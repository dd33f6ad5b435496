/* Entry `corner` of K p. */
static double row_times(const double x[CORNERS][DIMENSION], int corner, const double *p) {
  double q[CORNERS] = {0};
  laplacian(x, p, q);
  return q[corner];
}

/* One cell's part of the stiffness matrix's diagonal, and of the load vector.
 *
 * The source is sampled at the corners. Their weights add up to the cell's volume, and are those
 * that make u = |x|^2 exact on any mesh; for triangles they are the Voronoi areas. Equal weights
 * would leave a spike of error at each node whose cells are uneven. */
void assemble(const double x[CORNERS][DIMENSION], const double *source, double *diagonal,
              double *load) {
  for (int i = 0; i < CORNERS; i++) {
    double basis[CORNERS] = {0}, squared_distance[CORNERS] = {0};
    basis[i] = 1;
    for (int j = 0; j < CORNERS; j++)
      for (int axis = 0; axis < DIMENSION; axis++)
        squared_distance[j] += (x[j][axis] - x[i][axis]) * (x[j][axis] - x[i][axis]);
    diagonal[i] += row_times(x, i, basis);
    load[i] -= source[i] * row_times(x, i, squared_distance) / (2 * DIMENSION);
  }
}
