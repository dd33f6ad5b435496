#include <cblas.h>
#include <stdlib.h>

#include "harness/harness.h"
#include "vectors.h"

typedef struct {
  Vectors base;
  double *x, *y;
} Plain;

static double apply(Vectors *vectors, Operation operation, double *result) {
  const Plain *plain = (Plain *)vectors;
  double start = now();
  switch (operation) {
  case DOT: *result = cblas_ddot((int)LENGTH, plain->x, 1, plain->y, 1); break;
  case NRM2: *result = cblas_dnrm2((int)LENGTH, plain->x, 1); break;
  case AXPY: cblas_daxpy((int)LENGTH, ALPHA, plain->x, 1, plain->y, 1); break;
  }
  return now() - start;
}

static void close_plain(Vectors *vectors) {
  Plain *plain = (Plain *)vectors;
  free(plain->x);
  free(plain->y);
  free(plain);
}

Vectors *open_openblas(void) {
  openblas_set_num_threads(core_count());
  report_version("OpenBLAS kernels", openblas_get_corename());
  Plain *plain = allocate(1, sizeof *plain);
  *plain = (Plain){{apply, close_plain}, initial_x(0, LENGTH), initial_y(0, LENGTH)};
  return &plain->base;
}
