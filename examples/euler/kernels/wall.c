/* Nothing crosses the wall from a to b. It only pushes back, and harder on gas that runs into it.
 */
void wall(const double a[2], const double b[2], const double q[4], double rate[4]) {
  const double nx = b[1] - a[1], ny = a[0] - b[0]; /* outwards, and as long as the wall */
  const double per_density = 1 / q[0], p = pressure(q, per_density);
  const double momentum = (q[1] * nx + q[2] * ny) / sqrt(nx * nx + ny * ny);
  const double push = p + momentum * sqrt(heat_ratio * p * per_density);
  rate[1] -= push * nx;
  rate[2] -= push * ny;
}
