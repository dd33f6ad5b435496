/* It is compiled with -ffast-math, without which <math.h> declares no vector functions. */
#include "openmp.h"

#include <math.h>
#include <stdlib.h>

#include "harness/harness.h"

OpenMP openmp_create(const Gaussian *gaussian) {
  OpenMP openmp = {.gaussian = gaussian, .result = allocate(gaussian->rows, sizeof(float))};
  for (size_t d = 0; d < 3; d++) {
    openmp.axes[d] = allocate(gaussian->others, sizeof(float));
    for (size_t j = 0; j < gaussian->others; j++) openmp.axes[d][j] = gaussian->y[3 * j + d];
  }
  return openmp;
}

double openmp_run(void *state) {
  const OpenMP *openmp = state;
  const Gaussian *gaussian = openmp->gaussian;
  const float *y0 = openmp->axes[0], *y1 = openmp->axes[1], *y2 = openmp->axes[2];
  const float *v = gaussian->v, rate = (float)(-0.5 / (gaussian->sigma * gaussian->sigma));
  const size_t others = gaussian->others;
  double start = now();
#pragma omp parallel for schedule(dynamic, 64)
  for (size_t i = 0; i < gaussian->rows; i++) {
    const float x0 = gaussian->x[3 * i], x1 = gaussian->x[3 * i + 1], x2 = gaussian->x[3 * i + 2];
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t j = 0; j < others; j++) {
      const float a = x0 - y0[j], b = x1 - y1[j], c = x2 - y2[j];
      sum += expf(rate * (a * a + b * b + c * c)) * v[j];
    }
    openmp->result[i] = sum;
  }
  return now() - start;
}

void openmp_destroy(const OpenMP *openmp) {
  for (size_t d = 0; d < 3; d++) free(openmp->axes[d]);
  free(openmp->result);
}
