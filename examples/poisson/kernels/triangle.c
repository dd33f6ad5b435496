/* The geometry of a linear triangle. This text goes in front of each element kernel. */

#define DIMENSION 2
#define CORNERS 3
#define REFERENCE_VOLUME 0.5

/* Returns the determinant of the map from the reference cell. normals[i] becomes that times the
 * gradient of the basis function of corner i + 1; corner 0's is minus the sum of the others. */
static double cell_geometry(const double x[CORNERS][DIMENSION],
                            double normals[DIMENSION][DIMENSION]) {
  normals[0][0] = x[2][1] - x[0][1];
  normals[0][1] = x[0][0] - x[2][0];
  normals[1][0] = x[0][1] - x[1][1];
  normals[1][1] = x[1][0] - x[0][0];
  return normals[0][0] * normals[1][1] - normals[0][1] * normals[1][0];
}
