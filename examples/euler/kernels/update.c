/* A forward Euler step, which leaves the rate cleared for the next. */
void update(const double *step, const double *area, double rate[4], double q[4]) {
  const double scale = *step / *area;
  for (int i = 0; i < 4; i++) {
    q[i] += scale * rate[i];
    rate[i] = 0;
  }
}
