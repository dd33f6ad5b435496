/* regression [POINTS CENTRES [RESOURCE...]]
 *
 * Learns a function from noisy samples, on devices that may each hold an eighth of them, and tries
 * it on points that it has not seen. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/objects.h"
#include "ridge.h"

enum { DATA_OVER_BUDGET = 8, HELD_OUT_SHARE = 10, MOST_DEVICES = 16 };
static const double NOISE = 0.1, SIGMA = 1.5, PENALTY = 1e-5;

typedef struct {
  MirroredArray *points, *targets;
} Samples;

typedef struct {
  size_t count;
  MirroredContext *contexts[MOST_DEVICES];
} Devices;

/* ---- Data ---- */

/* From -1 to 1. */
static double draw(uint64_t *state) {
  *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
  return (double)(*state >> 11) * 0x1p-52 - 1;
}

static double truth(const double *x) {
  return sin(2 * x[0]) + x[1] * x[2];
}

/* noise is a standard deviation. */
static Samples sample(MirroredContext *context, size_t count, double noise, uint64_t seed) {
  Samples samples;
  const size_t shape[] = {count, DIMENSIONS};
  must(mirrored_array_create(context, MIRRORED_FLOAT64, 2, shape, &samples.points));
  must(mirrored_array_create(context, MIRRORED_FLOAT64, 1, shape, &samples.targets));
  must(mirrored_array_set_name(samples.points, "points"));
  must(mirrored_array_set_name(samples.targets, "targets"));
  MirroredPointer points, targets;
  must(mirrored_array_acquire(samples.points, MIRRORED_HOST, MIRRORED_WRITE, &points));
  must(mirrored_array_acquire(samples.targets, MIRRORED_HOST, MIRRORED_WRITE, &targets));
  for (size_t i = 0; i < count; i++) {
    double *x = (double *)points.write + i * DIMENSIONS;
    for (size_t k = 0; k < DIMENSIONS; k++) x[k] = draw(&seed);
    ((double *)targets.write)[i] = truth(x) + noise * sqrt(3) * draw(&seed);
  }
  must(mirrored_pointer_release(&targets));
  must(mirrored_pointer_release(&points));
  return samples;
}

static void free_samples(Samples samples) {
  must(mirrored_array_destroy(samples.targets));
  must(mirrored_array_destroy(samples.points));
}

/* The root mean square. */
static double error_on(Samples samples, MirroredPairwise *kernel, MirroredArray *weights) {
  MirroredArray *predictions = NULL;
  must(mirrored_pairwise_set_points(kernel, MIRRORED_POINTS_X1, samples.points,
                                    MIRRORED_ORDER_ROWS));
  must(mirrored_pairwise_multiply(kernel, weights, &predictions));
  MirroredPointer got, expected;
  must(mirrored_array_acquire(predictions, MIRRORED_HOST, MIRRORED_READ, &got));
  must(mirrored_array_acquire(samples.targets, MIRRORED_HOST, MIRRORED_READ, &expected));
  double squares = 0;
  for (size_t i = 0; i < got.count; i++)
    squares += pow(((const double *)got.read)[i] - ((const double *)expected.read)[i], 2);
  const double error = sqrt(squares / (double)got.count);
  must(mirrored_pointer_release(&expected));
  must(mirrored_pointer_release(&got));
  must(mirrored_array_destroy(predictions));
  return error;
}

/* ---- Devices ---- */

static void open_device(Devices *devices, const char *name, size_t budget) {
  char resource[256];
  if (snprintf(resource, sizeof resource, "%s,memory=%zu", name, budget) >= (int)sizeof resource)
    stop("the name of a device is too long");
  must(mirrored_context_create(resource, &devices->contexts[devices->count++]));
}

static void print_device(const MirroredContext *device) {
  printf("%-14s peak of %" PRIu64 " bytes; copied %" PRIu64 " to it and %" PRIu64 " back\n",
         mirrored_context_resource(device),
         mirrored_context_counter(device, MIRRORED_DEVICE_BYTES_PEAK),
         mirrored_context_counter(device, MIRRORED_BYTES_TO_DEVICE),
         mirrored_context_counter(device, MIRRORED_BYTES_TO_HOST));
}

static size_t read_count(const char *what, const char *text, size_t least, size_t most) {
  const bool is_number = *text && strlen(text) < 12 && !text[strspn(text, "0123456789")];
  const size_t count = is_number ? strtoull(text, NULL, 10) : 0;
  if (count < least || count > most)
    stop("the %s must be a whole number from %zu to %zu", what, least, most);
  return count;
}

int main(int argc, char **argv) {
  program_name = "regression";
  if (argc == 2 || argc > 3 + MOST_DEVICES)
    stop("the arguments are [POINTS CENTRES [RESOURCE...]], with up to %d resources", MOST_DEVICES);
  const size_t n = argc > 1 ? read_count("points", argv[1], 256, 1000000000) : 500000;
  const size_t m = argc > 1 ? read_count("centres", argv[2], 1, n < 4096 ? n : 4096) : 200;
  const size_t bytes = n * (DIMENSIONS + 1) * sizeof(double), budget = bytes / DATA_OVER_BUDGET;
  Devices devices = {0};
  const char *usual = getenv("MIRRORED_DEVICE");
  if (argc < 4) open_device(&devices, usual && *usual ? usual : "auto", budget);
  for (int i = 3; i < argc; i++) open_device(&devices, argv[i], budget);

  /* The data's own context runs nothing, so any list of devices is used in the same way. */
  MirroredContext *host;
  must(mirrored_context_create("host", &host));
  const Samples training = sample(host, n, NOISE, 1);
  Ridge ridge = {.targets = training.targets, .sigma = SIGMA, .penalty = PENALTY};
  must(mirrored_array_view(training.points, 0, m, &ridge.centres));
  must(mirrored_array_set_name(ridge.centres, "centres"));
  must(mirrored_pairwise_create(host, "kernel", &ridge.kernel));
  must(mirrored_pairwise_set_devices(ridge.kernel, devices.count, devices.contexts));
  must(mirrored_pairwise_set_points(ridge.kernel, MIRRORED_POINTS_X1, training.points,
                                    MIRRORED_ORDER_ROWS));
  must(mirrored_pairwise_set_points(ridge.kernel, MIRRORED_POINTS_X2, ridge.centres,
                                    MIRRORED_ORDER_ROWS));
  must(mirrored_pairwise_set_gaussian(ridge.kernel, 1, &ridge.sigma));

  MirroredArray *weights;
  must(mirrored_array_create(host, MIRRORED_FLOAT64, 1, &m, &weights));
  must(mirrored_array_set_name(weights, "weights"));
  const int iterations = ridge_solve(&ridge, weights);
  const Samples held_out = sample(host, n / HELD_OUT_SHARE, 0, 2);
  const double error = error_on(held_out, ridge.kernel, weights);

  printf("data           %zu points in %zu bytes, with noise of %g\n", n, bytes, NOISE);
  printf("budget         %zu bytes\n", budget);
  printf("iterations     %d, with %zu centres\n", iterations, m);
  printf("held-out error %.6f\n", error);
  for (size_t i = 0; i < devices.count; i++) print_device(devices.contexts[i]);

  free_samples(held_out);
  free_samples(training);
  must(mirrored_array_destroy(weights));
  must(mirrored_array_destroy(ridge.centres));
  must(mirrored_pairwise_destroy(ridge.kernel));
  for (size_t i = 0; i < devices.count; i++) must(mirrored_context_destroy(devices.contexts[i]));
  must(mirrored_context_destroy(host));
}
