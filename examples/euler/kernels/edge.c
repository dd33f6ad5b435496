/* Harten's |speed|, which stays clear of zero so that a rarefaction cannot turn into a shock. */
static inline double rounded_speed(double speed, double sound, double per_sound) {
  const double least = 0.1 * sound;
  return fabs(speed) < least ? 0.5 * least + 5 * speed * speed * per_sound : fabs(speed);
}

/* Roe's flux through the edge from a to b, out of the cell on its left and into the other. */
void edge(const double a[2], const double b[2], const double left[4], const double right[4],
          double left_rate[4], double right_rate[4]) {
  const double dx = b[0] - a[0], dy = b[1] - a[1], length = sqrt(dx * dx + dy * dy);
  const double per_length = 1 / length, nx = dy * per_length, ny = -dx * per_length;

  /* On each side: the velocity across the edge and along it, the pressure and the enthalpy. */
  const double per_left = 1 / left[0], per_right = 1 / right[0];
  const double ul = (left[1] * nx + left[2] * ny) * per_left;
  const double vl = (left[2] * nx - left[1] * ny) * per_left;
  const double ur = (right[1] * nx + right[2] * ny) * per_right;
  const double vr = (right[2] * nx - right[1] * ny) * per_right;
  const double pl = pressure(left, per_left), hl = (left[3] + pl) * per_left;
  const double pr = pressure(right, per_right), hr = (right[3] + pr) * per_right;

  /* Their means, weighted by the roots of the densities. */
  const double density = sqrt(left[0] * right[0]), weight = left[0] / (left[0] + density);
  const double u = ur + weight * (ul - ur), v = vr + weight * (vl - vr);
  const double h = hr + weight * (hl - hr), kinetic = 0.5 * (u * u + v * v);
  const double sound = sqrt((heat_ratio - 1) * (h - kinetic)), per_sound = 1 / sound;

  /* The four waves' strengths, each times its speed. */
  const double squeeze = (pr - pl) * per_sound * per_sound, push = density * (ur - ul) * per_sound;
  const double back = 0.5 * (squeeze - push) * rounded_speed(u - sound, sound, per_sound);
  const double forth = 0.5 * (squeeze + push) * rounded_speed(u + sound, sound, per_sound);
  const double contact = (right[0] - left[0] - squeeze) * fabs(u);
  const double shear = density * (vr - vl) * fabs(u);

  /* Twice the flux: the sum of the two sides' own, less the waves. */
  const double ml = left[0] * ul, mr = right[0] * ur;
  const double waves = back + contact + forth, acoustic = sound * (forth - back);
  const double across = ml * ul + pl + mr * ur + pr - waves * u - acoustic;
  const double along = ml * vl + mr * vr - waves * v - shear;
  const double energy =
      ml * hl + mr * hr - (back + forth) * h - acoustic * u - contact * kinetic - shear * v;
  const double flux[4] = {ml + mr - waves, across * nx - along * ny, across * ny + along * nx,
                          energy};
  for (int i = 0; i < 4; i++) {
    left_rate[i] -= 0.5 * length * flux[i];
    right_rate[i] += 0.5 * length * flux[i];
  }
}
