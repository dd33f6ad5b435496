#include <stdlib.h>

#include "harness/harness.h"
#include "vectors.h"

typedef struct {
  Vectors base;
  MirroredArray *x, *y;
} Arrays;

static double apply(Vectors *vectors, Operation operation, double *result) {
  const Arrays *arrays = (Arrays *)vectors;
  MirroredScalar value = {0};
  double start = now();
  switch (operation) {
  case DOT: check(mirrored_array_dot(arrays->x, arrays->y, &value)); break;
  case NRM2: check(mirrored_array_reduce(MIRRORED_REDUCE_NORM_2, arrays->x, &value)); break;
  case AXPY: check(mirrored_array_axpy(mirrored_scalar_real(ALPHA), arrays->x, arrays->y)); break;
  }
  check(mirrored_context_synchronize(mirrored_array_context(arrays->x)));
  *result = value.real;
  return now() - start;
}

static void close_arrays(Vectors *vectors) {
  Arrays *arrays = (Arrays *)vectors;
  mirrored_array_destroy(arrays->x);
  mirrored_array_destroy(arrays->y);
  free(arrays);
}

static MirroredArray *array_from(MirroredContext *context, double *values) {
  MirroredArray *array;
  check(
      mirrored_array_create_from(context, MIRRORED_FLOAT64, 1, &(size_t){LENGTH}, values, &array));
  free(values);
  return array;
}

Vectors *open_mirrored(MirroredContext *context) {
  Arrays *arrays = allocate(1, sizeof *arrays);
  arrays->base = (Vectors){apply, close_arrays};
  arrays->x = array_from(context, initial_x(0, LENGTH));
  arrays->y = array_from(context, initial_y(0, LENGTH));
  return &arrays->base;
}
