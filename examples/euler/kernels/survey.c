/* Sums the rates at which the cells' masses change, and finds the cell that a wave crosses soonest.
 * `radius` is that of the cell's inscribed circle, and `first_cell` is a constant of each rank. */
void survey(const double q[4], const double rate[4], const double *radius, const int32_t *cell,
            double *residual, double *crossing_time, int64_t *place) {
  const double per_density = 1 / q[0];
  const double speed = sqrt(q[1] * q[1] + q[2] * q[2]) * per_density +
                       sqrt(heat_ratio * pressure(q, per_density) * per_density);
  const double time = *radius / speed;
  *residual += fabs(rate[0]);
  if (!(time >= *crossing_time)) { /* a NaN is passed on */
    *crossing_time = time;
    *place = first_cell + *cell;
  }
}
