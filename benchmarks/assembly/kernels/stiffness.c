/* The Laplacian's element matrices on a tetrahedron, integrated exactly. This text follows the
 * geometry of mirrored-poisson. */

/* a[i][j] is the integral of the product of the gradients of corners i and j. */
void linear(double a[CORNERS][CORNERS], const double x[CORNERS][DIMENSION]) {
  double normals[CORNERS][DIMENSION];
  const double weight = REFERENCE_VOLUME / cell_geometry(x, normals + 1);
  for (int axis = 0; axis < DIMENSION; axis++)
    normals[0][axis] = -(normals[1][axis] + normals[2][axis] + normals[3][axis]);
  for (int i = 0; i < CORNERS; i++)
    for (int j = 0; j < CORNERS; j++)
      a[i][j] = weight * (normals[i][0] * normals[j][0] + normals[i][1] * normals[j][1] +
                          normals[i][2] * normals[j][2]);
}

/* The nodes are the corners, and then the middles of the edges from corner p to corner q. */
#define EACH_EDGE(X) X(4, 0, 1) X(5, 0, 2) X(6, 0, 3) X(7, 1, 2) X(8, 1, 3) X(9, 2, 3)

#define CORNER_BY_EDGE(j, r, s) \
  a[i][j] = a[j][i] = (i == (r) ? 0.6 : -0.2) * g[i][s] + (i == (s) ? 0.6 : -0.2) * g[i][r];

#define EDGE_BY_EDGE(j, r, s)                                                    \
  row[j] = (p == (r) ? 1.6 : 0.8) * g[q][s] + (p == (s) ? 1.6 : 0.8) * g[q][r] + \
           (q == (r) ? 1.6 : 0.8) * g[p][s] + (q == (s) ? 1.6 : 0.8) * g[p][r];

static inline void edge_by_edges(double row[10], double g[CORNERS][CORNERS], int p, int q) {
  EACH_EDGE(EDGE_BY_EDGE)
}

#define EDGE_ROW(i, p, q) edge_by_edges(a[i], g, p, q);

void quadratic(double a[10][10], const double x[CORNERS][DIMENSION]) {
  double g[CORNERS][CORNERS];
  linear(g, x);
  for (int i = 0; i < CORNERS; i++) {
    for (int j = 0; j < CORNERS; j++) a[i][j] = (i == j ? 0.6 : -0.2) * g[i][j];
    EACH_EDGE(CORNER_BY_EDGE)
  }
  EACH_EDGE(EDGE_ROW)
}
