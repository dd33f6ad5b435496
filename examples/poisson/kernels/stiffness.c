/* One cell's stiffness matrix, which is symmetric. */
void stiffness(const double x[CORNERS][DIMENSION], double *matrix) {
  for (int i = 0; i < CORNERS; i++) {
    double basis[CORNERS] = {0};
    basis[i] = 1;
    laplacian(x, basis, &matrix[i * CORNERS]);
  }
}

void stiffness_diagonal(const double x[CORNERS][DIMENSION], double *diagonal) {
  double matrix[CORNERS * CORNERS] = {0};
  stiffness(x, matrix);
  for (int i = 0; i < CORNERS; i++) diagonal[i] += matrix[i * CORNERS + i];
}
