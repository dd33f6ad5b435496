/* The Gaussian product in three dimensions by hand, with OpenMP and glibc's vector expf. */
#ifndef PAIRWISE_OPENMP_H
#define PAIRWISE_OPENMP_H

#include "gaussian.h"

typedef struct {
  const Gaussian *gaussian;
  float *axes[3]; /* the other points, an axis at a time, as vector loads want them */
  float *result;
} OpenMP;

OpenMP openmp_create(const Gaussian *gaussian);
double openmp_run(void *state);
void openmp_destroy(const OpenMP *openmp);

#endif
