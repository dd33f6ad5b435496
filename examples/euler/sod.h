/* Sod's shock tube: gas at rest, with density and pressure 1 and 1 left of x = 1/2, and 1/8 and
 * 1/10 right of it. A rarefaction runs to the left, and a contact and a shock to the right. */
#ifndef EULER_SOD_H
#define EULER_SOD_H

#include "common/strip.h"

/* Four values for each owned cell, for free(). */
double *sod_first_state(const Strip *strip, double heat_ratio);

/* The exact solution, until a wave meets a wall. */
typedef struct {
  double heat_ratio;
  double pressure, velocity; /* between the rarefaction and the shock */
} Sod;

Sod sod_solve(double heat_ratio);
double sod_density(const Sod *sod, double x, double time);

#endif
