/* A Gaussian product in float32, for every side of its benchmarks. */
#ifndef PAIRWISE_GAUSSIAN_H
#define PAIRWISE_GAUSSIAN_H

#include <mirrored/pairwise.h>

#include "harness/rows.h"

/* Points in the unit cube, in row order, and positive weights. */
typedef struct {
  size_t rows, others, dimensions;
  float *x, *y, *v;
  double sigma;
} Gaussian;

Gaussian gaussian_create(size_t rows, size_t others, size_t dimensions);
void gaussian_destroy(const Gaussian *gaussian);

/* For each pair: a squared distance, an exponential that counts as one flop, and a multiply-add. */
static inline Work gaussian_work(const char *name, size_t rows, size_t others, size_t dimensions) {
  const double flops = (double)rows * (double)others * (double)(3 * dimensions + 2);
  return (Work){.name = name, .flops = flops, .is_float32 = true};
}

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
