/* Bilinear elements, integrated at their corners, so that the mass matrix is diagonal. */

#define DIFFUSIVITY 0.02

/* The edges that leave corner i, and the area that they span. */
static double corner_frame(const double x[4][2], int i, double a[2], double b[2]) {
  for (int axis = 0; axis < 2; axis++) {
    a[axis] = x[(i + 1) % 4][axis] - x[i][axis];
    b[axis] = x[(i + 3) % 4][axis] - x[i][axis];
  }
  return fabs(a[0] * b[1] - a[1] * b[0]);
}

void lump(const double x[4][2], double *mass) {
  double a[2], b[2];
  for (int i = 0; i < 4; i++) mass[i] += corner_frame(x, i, a, b) / 4;
}

/* f -= DIFFUSIVITY K u, where K is the cell's stiffness matrix. */
void diffuse(const double x[4][2], const double *u, double *f) {
  for (int i = 0; i < 4; i++) {
    double a[2], b[2];
    const double weight = DIFFUSIVITY / (4 * corner_frame(x, i, a, b));
    const double aa = a[0] * a[0] + a[1] * a[1], bb = b[0] * b[0] + b[1] * b[1];
    const double ab = a[0] * b[0] + a[1] * b[1];
    const double along_a = u[(i + 1) % 4] - u[i], along_b = u[(i + 3) % 4] - u[i];
    const double flux_a = weight * (bb * along_a - ab * along_b);
    const double flux_b = weight * (aa * along_b - ab * along_a);
    f[(i + 1) % 4] -= flux_a;
    f[(i + 3) % 4] -= flux_b;
    f[i] += flux_a + flux_b;
  }
}

/* Turns the diffusion at a node into du/dt. The source is the one that makes cos(t) shape exact. */
void react(const double *t, const double *shape, const double *mass, const double *u, double *f) {
  const double exact = cos(*t) * *shape;
  const double source =
      -sin(*t) * *shape + (2 * M_PI * M_PI * DIFFUSIVITY - 1 + exact * exact) * exact;
  *f = *f / *mass + *u - *u * *u * *u + source;
}
