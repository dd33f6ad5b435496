#include "gaussian.h"

#include <math.h>
#include <stdlib.h>

#include "harness/harness.h"

enum { CHECKED_ROWS = 61 };

static float *random_floats(size_t count, uint64_t stream) {
  float *values = allocate(count, sizeof *values);
  for (size_t i = 0; i < count; i++) values[i] = (float)random_fraction(3 * i + stream);
  return values;
}

/* sigma grows with the cube's diagonal, so that the values spread alike in any dimension. */
Gaussian gaussian_create(size_t rows, size_t others, size_t dimensions) {
  return (Gaussian){.rows = rows,
                    .others = others,
                    .dimensions = dimensions,
                    .x = random_floats(rows * dimensions, 0),
                    .y = random_floats(others * dimensions, 1),
                    .v = random_floats(others, 2),
                    .sigma = sqrt((double)dimensions) / 6};
}

void gaussian_destroy(const Gaussian *gaussian) {
  free(gaussian->x);
  free(gaussian->y);
  free(gaussian->v);
}

void gaussian_check(const Gaussian *gaussian, const char *side, const float *result) {
  const size_t dimensions = gaussian->dimensions;
  for (size_t sample = 0; sample < CHECKED_ROWS; sample++) {
    const size_t i = sample * (gaussian->rows - 1) / (CHECKED_ROWS - 1);
    double sum = 0;
    for (size_t j = 0; j < gaussian->others; j++) {
      double squared = 0;
      for (size_t d = 0; d < dimensions; d++) {
        double apart = (double)gaussian->x[i * dimensions + d] - gaussian->y[j * dimensions + d];
        squared += apart * apart;
      }
      sum += exp(-squared / (2 * gaussian->sigma * gaussian->sigma)) * gaussian->v[j];
    }
    check_close(label("%s, row %zu", side, i).text, result[i], sum, 1e-5);
  }
}

static MirroredArray *matrix(MirroredContext *context, size_t rows, size_t columns,
                             const float *values) {
  MirroredArray *array = NULL;
  check(mirrored_array_create_from(context, MIRRORED_FLOAT32, 2, (size_t[]){rows, columns}, values,
                                   &array));
  return array;
}

Ours ours_create(MirroredContext *context, const Gaussian *gaussian) {
  Ours ours = {.context = context,
               .x = matrix(context, gaussian->rows, gaussian->dimensions, gaussian->x),
               .y = matrix(context, gaussian->others, gaussian->dimensions, gaussian->y),
               .v = matrix(context, gaussian->others, 1, gaussian->v)};
  check(mirrored_pairwise_create(context, "gaussian", &ours.pairwise));
  check(
      mirrored_pairwise_set_points(ours.pairwise, MIRRORED_POINTS_X1, ours.x, MIRRORED_ORDER_ROWS));
  check(
      mirrored_pairwise_set_points(ours.pairwise, MIRRORED_POINTS_X2, ours.y, MIRRORED_ORDER_ROWS));
  check(mirrored_pairwise_set_gaussian(ours.pairwise, 1, &gaussian->sigma));
  return ours;
}

double ours_run(void *state) {
  Ours *ours = state;
  double start = now();
  check(mirrored_pairwise_multiply(ours->pairwise, ours->v, &ours->result));
  check(mirrored_context_synchronize(ours->context));
  return now() - start;
}

void ours_check_and_destroy(const Ours *ours, const Gaussian *gaussian) {
  MirroredPointer result;
  check(mirrored_array_acquire(ours->result, MIRRORED_HOST, MIRRORED_READ, &result));
  gaussian_check(gaussian, mirrored_context_resource(ours->context), result.read);
  check(mirrored_pointer_release(&result));
  check(mirrored_pairwise_destroy(ours->pairwise));
  MirroredArray *const arrays[] = {ours->x, ours->y, ours->v, ours->result};
  for (size_t i = 0; i < COUNT_OF(arrays); i++) check(mirrored_array_destroy(arrays[i]));
}
