/* An ideal gas. A state q is the density, the two momenta and the energy, each for unit area.
 * `heat_ratio` is a constant that the loops supply by name. */

static inline double pressure(const double q[4], double per_density) {
  return (heat_ratio - 1) * (q[3] - 0.5 * per_density * (q[1] * q[1] + q[2] * q[2]));
}
