/* Upwind fluxes through the facets of prisms. `layers`, `now` and `amplitude` are constants that
 * the loops supply by name. */

/* The volume that passes through an upright facet in unit time, to the right as seen from above.
 * Its vertices are the bottom and the top of its first edge, and then of its second. */
static double flow_sideways(const double x[4][3], int32_t layer) {
  const double u = SHEAR * (layer + 0.5) / layers;
  return (u * (x[2][1] - x[0][1]) - DRIFT * (x[2][0] - x[0][0])) * (x[1][2] - x[0][2]);
}

/* The same through a level triangle, towards the side from which it runs anticlockwise. */
static double flow_through(const double a[3], const double b[3], const double c[3]) {
  return -SINKING * ((b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1])) / 2;
}

/* From the first prism to the second. */
static void pass(double flow, const double tracer[2], double rate[2]) {
  const double flux = flow * (flow > 0 ? tracer[0] : tracer[1]);
  rate[0] -= flux;
  rate[1] += flux;
}

/* Out of the domain at (x, y, z). Water that comes in has the exact concentration. */
static void leave(double flow, double x, double y, double z, double tracer, double *rate,
                  double *outflow) {
  const double flux = flow * (flow > 0 ? tracer : exact(x, y, z, now, amplitude));
  *rate -= flux;
  *outflow += flux;
}

/* Between two prisms of one layer. */
void side(const double x[4][3], const int32_t *layer, const double tracer[2], double rate[2]) {
  pass(flow_sideways(x, *layer), tracer, rate);
}

/* Between a prism and the one above. x has the top of each. */
void deck(const double x[6][3], const double tracer[2], double rate[2]) {
  pass(flow_through(x[0], x[1], x[2]), tracer, rate);
}

/* Between a prism and a step of the terrain, or a side of the box. */
void cliff(const double x[4][3], const int32_t *layer, const double *tracer, double *rate,
           double *outflow) {
  leave(flow_sideways(x, *layer), (x[0][0] + x[3][0]) / 2, (x[0][1] + x[3][1]) / 2,
        (x[0][2] + x[3][2]) / 2, *tracer, rate, outflow);
}

/* At the top or the bottom of a column. x runs anticlockwise as seen from outside. */
void cap(const double x[3][3], const double *tracer, double *rate, double *outflow) {
  leave(flow_through(x[0], x[1], x[2]), (x[0][0] + x[1][0] + x[2][0]) / 3,
        (x[0][1] + x[1][1] + x[2][1]) / 3, x[0][2], *tracer, rate, outflow);
}
