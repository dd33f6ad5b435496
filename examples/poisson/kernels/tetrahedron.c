/* The geometry of a linear tetrahedron. This text goes in front of each element kernel. */

#define DIMENSION 3
#define CORNERS 4
#define REFERENCE_VOLUME (1.0 / 6.0)

static void cross_product(const double a[3], const double b[3], double product[3]) {
  product[0] = a[1] * b[2] - a[2] * b[1];
  product[1] = a[2] * b[0] - a[0] * b[2];
  product[2] = a[0] * b[1] - a[1] * b[0];
}

/* Returns the determinant of the map from the reference cell. normals[i] becomes that times the
 * gradient of the basis function of corner i + 1; corner 0's is minus the sum of the others. */
static double cell_geometry(const double x[CORNERS][DIMENSION],
                            double normals[DIMENSION][DIMENSION]) {
  double edges[3][3];
  for (int i = 0; i < 3; i++)
    for (int axis = 0; axis < 3; axis++) edges[i][axis] = x[i + 1][axis] - x[0][axis];
  cross_product(edges[1], edges[2], normals[0]);
  cross_product(edges[2], edges[0], normals[1]);
  cross_product(edges[0], edges[1], normals[2]);
  return edges[0][0] * normals[0][0] + edges[0][1] * normals[0][1] + edges[0][2] * normals[0][2];
}
