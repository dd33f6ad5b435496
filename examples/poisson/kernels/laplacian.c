/* q += K p, where K is one cell's stiffness matrix. */
void laplacian(const double x[CORNERS][DIMENSION], const double *p, double *q) {
  double normals[DIMENSION][DIMENSION];
  const double weight = REFERENCE_VOLUME / cell_geometry(x, normals);

  double flux[DIMENSION];
  for (int axis = 0; axis < DIMENSION; axis++) {
    double sum = 0;
    for (int i = 0; i < DIMENSION; i++) sum += normals[i][axis] * (p[i + 1] - p[0]);
    flux[axis] = weight * sum;
  }
  for (int i = 0; i < DIMENSION; i++) {
    double share = 0;
    for (int axis = 0; axis < DIMENSION; axis++) share += normals[i][axis] * flux[axis];
    q[i + 1] += share;
    q[0] -= share;
  }
}
