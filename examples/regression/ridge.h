/* Kernel ridge regression with M centres (Nystrom's method), by preconditioned CG. With K the N by
 * M Gaussian matrix of the points and the centres, and C that of the centres alone, it solves
 *
 *   (K^T K / N + penalty C) weights = K^T targets / N
 *
 * All that has N rows is left to Mirrored. What has M rows is small, and stays on the host. */
#ifndef REGRESSION_RIDGE_H
#define REGRESSION_RIDGE_H

#include <mirrored/mirrored.h>

enum { DIMENSIONS = 3 };

typedef struct {
  MirroredPairwise *kernel; /* X1 is the points, and X2 the centres */
  MirroredArray *centres, *targets;
  double sigma, penalty;
} Ridge;

/* Writes weights, which has M elements, and returns the number of iterations. */
int ridge_solve(const Ridge *ridge, MirroredArray *weights);

#endif
