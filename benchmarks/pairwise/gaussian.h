/* A Gaussian product in float32, for every side of its benchmarks. */
#ifndef PAIRWISE_GAUSSIAN_H
#define PAIRWISE_GAUSSIAN_H

#include <mirrored/pairwise.h>

/* Points in the unit cube, in row order, and positive weights. */
typedef struct {
  size_t rows, others, dimensions;
  float *x, *y, *v;
  double sigma;
} Gaussian;

Gaussian gaussian_create(size_t rows, size_t others, size_t dimensions);
void gaussian_destroy(const Gaussian *gaussian);

/* Rows all over the result must each be within 1e-5 of a sum in float64. */
void gaussian_check(const Gaussian *gaussian, const char *side, const float *result);

/* Mirrored's side, with its data resident. */
typedef struct {
  MirroredContext *context;
  MirroredPairwise *pairwise;
  MirroredArray *x, *y, *v, *result;
} Ours;

Ours ours_create(MirroredContext *context, const Gaussian *gaussian);
double ours_run(void *state);
void ours_check_and_destroy(const Ours *ours, const Gaussian *gaussian);

#endif
