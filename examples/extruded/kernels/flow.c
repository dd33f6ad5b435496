/* A current that grows with height carries a tracer, which also sinks. */

#define SHEAR 1.0   /* the velocity along x, over the height */
#define DRIFT 0.4   /* along y */
#define SINKING 0.3 /* down */

/* The exact concentration: that of the place where this water was at time 0. */
static inline double exact(double x, double y, double z, double time, double amplitude) {
  const double x0 = x - SHEAR * time * (z + SINKING * time / 2);
  const double y0 = y - DRIFT * time, z0 = z + SINKING * time;
  return 1 + amplitude * sin(4 * x0 + 2 * y0 - 3 * z0);
}
