#include "sod.h"

#include <math.h>

#include "common/objects.h"

static const double RIGHT_DENSITY = 0.125, RIGHT_PRESSURE = 0.1;

double *sod_first_state(const Strip *strip, double heat_ratio) {
  double *q = zeros(strip->cells, sizeof(double[4]));
  for (size_t cell = 0; cell < strip->cells; cell++) {
    const bool is_left = strip_triangle(strip, cell).x < 0.5;
    q[4 * cell] = is_left ? 1 : RIGHT_DENSITY;
    q[4 * cell + 3] = (is_left ? 1 : RIGHT_PRESSURE) / (heat_ratio - 1);
  }
  return q;
}

/* The mass that crosses unit length of a shock with pressure p behind it, in unit time. */
static double shock_flow(double g, double p) {
  return sqrt(RIGHT_DENSITY * ((g + 1) * p + (g - 1) * RIGHT_PRESSURE) / 2);
}

/* Bisects for the pressure at which both waves leave the gas with one velocity. */
Sod sod_solve(double heat_ratio) {
  const double g = heat_ratio;
  Sod sod = {.heat_ratio = g};
  for (double low = RIGHT_PRESSURE, high = 1; high - low > 1e-15;) {
    const double p = sod.pressure = (low + high) / 2;
    sod.velocity = 2 * sqrt(g) / (g - 1) * (1 - pow(p, (g - 1) / (2 * g)));
    *(sod.velocity > (p - RIGHT_PRESSURE) / shock_flow(g, p) ? &low : &high) = p;
  }
  return sod;
}

double sod_density(const Sod *sod, double x, double time) {
  const double g = sod->heat_ratio, speed = (x - 0.5) / time;
  const double flow = shock_flow(g, sod->pressure), shock_speed = flow / RIGHT_DENSITY;
  if (speed > shock_speed) return RIGHT_DENSITY;
  if (speed > sod->velocity) return flow / (shock_speed - sod->velocity);
  const double sound = (2 - (g - 1) * speed / sqrt(g)) / (g + 1); /* over that at rest */
  const double in_fan = pow(fmax(sound, 0), 2 / (g - 1));
  return fmin(1, fmax(in_fan, pow(sod->pressure, 1 / g)));
}
