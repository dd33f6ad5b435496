/* One cell's part of the stiffness matrix's diagonal, and of the load vector. The source is
 * integrated by the rule that samples the corners. */
void assemble(const double x[CORNERS][DIMENSION], const double *source, double *diagonal,
              double *load) {
  double normals[DIMENSION][DIMENSION];
  const double determinant = cell_geometry(x, normals);
  const double weight = REFERENCE_VOLUME / determinant;

  for (int axis = 0; axis < DIMENSION; axis++) {
    double sum = 0;
    for (int i = 0; i < DIMENSION; i++) {
      diagonal[i + 1] += weight * normals[i][axis] * normals[i][axis];
      sum += normals[i][axis];
    }
    diagonal[0] += weight * sum * sum;
  }
  for (int i = 0; i < CORNERS; i++) load[i] += REFERENCE_VOLUME * determinant / CORNERS * source[i];
}
