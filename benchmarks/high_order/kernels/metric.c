/* G = |det J| inv(J) inv(J)^T. The generated kernel follows this text. */
static void find_metric(const double x[4][3], double G[3][3]) {
  double edges[3][3], normals[3][3];
  for (int a = 0; a < 3; a++)
    for (int k = 0; k < 3; k++) edges[a][k] = x[a + 1][k] - x[0][k];
  for (int a = 0; a < 3; a++) {
    const double *p = edges[(a + 1) % 3], *q = edges[(a + 2) % 3];
    for (int k = 0; k < 3; k++)
      normals[a][k] = p[(k + 1) % 3] * q[(k + 2) % 3] - p[(k + 2) % 3] * q[(k + 1) % 3];
  }
  const double *e = edges[0], *n = normals[0];
  const double scale = 1 / fabs(e[0] * n[0] + e[1] * n[1] + e[2] * n[2]);
  for (int a = 0; a < 3; a++) {
    const double *p = normals[a];
    for (int b = 0; b < 3; b++)
      G[a][b] = scale * (p[0] * normals[b][0] + p[1] * normals[b][1] + p[2] * normals[b][2]);
  }
}
