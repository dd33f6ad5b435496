#include "streaming.h"

#include <math.h>
#include <mirrored/mirrored.h>
#include <stdlib.h>

#include "pairwise/gaussian.h"

enum { DIMENSIONS = 3, CHECKED_ROWS = 997 };
static const double SIGMA = 0.5;

static MirroredContext *open_with_budget(const Trial *trial) {
  return open_context(
      label("%s,memory=%zu", trial->resource, trial->bytes / DATA_OVER_BUDGET).text);
}

static void close_within_budget(const Trial *trial, MirroredContext *context) {
  if (mirrored_context_counter(context, MIRRORED_DEVICE_BYTES_PEAK) >
      trial->bytes / DATA_OVER_BUDGET)
    fail("the device's peak is over its budget");
  check(mirrored_context_destroy(context));
}

Label streamed_name(const Trial *trial, const char *what) {
  const double megabytes = (double)trial->bytes / (1 << 20);
  return label("%s, %.4g MB through %.4g", what, megabytes, megabytes / DATA_OVER_BUDGET);
}

/* Waits until the array is on the host. */
static void bring_home(MirroredArray *array) {
  MirroredPointer pointer;
  check(mirrored_array_acquire(array, MIRRORED_HOST, MIRRORED_READ, &pointer));
  check(mirrored_pointer_release(&pointer));
}

/* ---- A Gaussian product ---- */

typedef struct {
  MirroredContext *context;
  MirroredPairwise *pairwise;
  MirroredArray *v, *result;
  size_t n, m;
  bool is_streamed;
} Product;

static float value(uint64_t seed, size_t i) {
  return (float)random_fraction(seed << 40 | i);
}

static MirroredArray *random_floats(MirroredContext *context, size_t rows, size_t columns,
                                    uint64_t seed) {
  MirroredArray *array;
  MirroredPointer pointer;
  check(mirrored_array_create(context, MIRRORED_FLOAT32, 2, (size_t[]){rows, columns}, &array));
  check(mirrored_array_acquire(array, MIRRORED_HOST, MIRRORED_WRITE, &pointer));
  for (size_t i = 0; i < pointer.count; i++) ((float *)pointer.write)[i] = value(seed, i);
  check(mirrored_pointer_release(&pointer));
  return array;
}

static Product make_gaussian(MirroredContext *context, size_t n, size_t m, bool is_streamed) {
  Product made = {.context = context, .n = n, .m = m, .is_streamed = is_streamed};
  check(mirrored_pairwise_create(context, "gaussian", &made.pairwise));
  check(mirrored_pairwise_set_gaussian(made.pairwise, 1, &SIGMA));
  for (MirroredPoints which = MIRRORED_POINTS_X1; which <= MIRRORED_POINTS_X2; which++) {
    MirroredArray *points =
        random_floats(context, which == MIRRORED_POINTS_X1 ? n : m, DIMENSIONS, which);
    check(mirrored_pairwise_set_points(made.pairwise, which, points, MIRRORED_ORDER_ROWS));
    check(mirrored_array_destroy(points));
  }
  made.v = random_floats(context, m, 1, 2);
  check(mirrored_pairwise_multiply(made.pairwise, made.v, &made.result));
  check(mirrored_context_synchronize(context));
  return made;
}

static double run_gaussian(void *state) {
  Product *with = state;
  const uint64_t before = mirrored_context_counter(with->context, MIRRORED_BYTES_TO_DEVICE);
  check(mirrored_array_fill(mirrored_scalar_real(0), with->result));
  const double start = now();
  check(mirrored_pairwise_multiply(with->pairwise, with->v, &with->result));
  if (with->is_streamed) bring_home(with->result);
  check(mirrored_context_synchronize(with->context));
  const double seconds = now() - start;
  const uint64_t sent = mirrored_context_counter(with->context, MIRRORED_BYTES_TO_DEVICE) - before;
  if (sent != (with->is_streamed ? with->n * DIMENSIONS * sizeof(float) : 0))
    fail("only a streamed product may copy, and only X1, once");
  return seconds;
}

static double exact_sum(size_t row, size_t m) {
  double sum = 0;
  for (size_t j = 0; j < m; j++) {
    double squares = 0;
    for (size_t k = 0; k < DIMENSIONS; k++)
      squares += pow((double)value(0, row * DIMENSIONS + k) - value(1, j * DIMENSIONS + k), 2);
    sum += exp(-squares / (2 * SIGMA * SIGMA)) * value(2, j);
  }
  return sum;
}

/* Some rows against exact sums, and all of them against the other side's. */
static void check_gaussians(const Product sides[2]) {
  MirroredPointer results[2];
  for (int i = 0; i < 2; i++)
    check(mirrored_array_acquire(sides[i].result, MIRRORED_HOST, MIRRORED_READ, &results[i]));
  const float *streamed = results[0].read, *resident = results[1].read;
  for (size_t i = 0; i < sides->n; i++) {
    check_close("the streamed product", streamed[i], resident[i], 1e-5);
    if (i % (sides->n / CHECKED_ROWS + 1) == 0)
      check_close("the resident product", resident[i], exact_sum(i, sides->m), 1e-5);
  }
  for (int i = 0; i < 2; i++) check(mirrored_pointer_release(&results[i]));
}

void compare_streamed_product(const Trial *trial, size_t centres) {
  const size_t n = trial->bytes / ((DIMENSIONS + 1) * sizeof(float));
  const Label name = streamed_name(trial, label("Gaussian product, %zu centres", centres).text);
  if (!is_wanted(name.text, trial->resource)) return;
  Product with[] = {make_gaussian(open_with_budget(trial), n, centres, true),
                    make_gaussian(open_context(trial->resource), n, centres, false)};
  Side sides[] = {{.name = "streamed", .run = run_gaussian, .state = &with[0]},
                  {.name = "all resident", .run = run_gaussian, .state = &with[1]}};
  race(name.text, trial->schedule, sides, COUNT_OF(sides));
  check_gaussians(with);
  for (int i = 0; i < 2; i++) {
    check(mirrored_array_destroy(with[i].result));
    check(mirrored_array_destroy(with[i].v));
    check(mirrored_pairwise_destroy(with[i].pairwise));
  }
  close_within_budget(trial, with[0].context);
  check(mirrored_context_destroy(with[1].context));
  report_speed(on_device(gaussian_work(name.text, n, centres, DIMENSIONS), trial->resource),
               &sides[0], &sides[1], 0.9);
}

/* ---- axpy ---- */

typedef struct {
  MirroredContext *context;
  MirroredArray *x, *y;
  size_t runs;
} Axpy;

static double run_axpy(void *state) {
  Axpy *with = state;
  const double start = now();
  check(mirrored_array_axpy(mirrored_scalar_real(0.5), with->x, with->y));
  bring_home(with->y);
  with->runs++;
  return now() - start;
}

static void check_axpy(const Axpy *with) {
  MirroredPointer y;
  check(mirrored_array_acquire(with->y, MIRRORED_HOST, MIRRORED_READ, &y));
  for (size_t i = 0; i < y.count; i++)
    check_close("the streamed axpy", ((const float *)y.read)[i],
                value(1, i) + 0.5 * (double)with->runs * value(0, i), 1e-5);
  const uint64_t bytes = with->runs * y.count * sizeof(float);
  check(mirrored_pointer_release(&y));
  if (mirrored_context_counter(with->context, MIRRORED_BYTES_TO_DEVICE) != 2 * bytes ||
      mirrored_context_counter(with->context, MIRRORED_BYTES_TO_HOST) != bytes)
    fail("each axpy must send x and y once, and bring y back once");
}

void compare_streamed_axpy(const Trial *trial, Side raw_copies) {
  const size_t count = trial->bytes / (2 * sizeof(float));
  Axpy with = {.context = open_with_budget(trial)};
  with.x = random_floats(with.context, count, 1, 0);
  with.y = random_floats(with.context, count, 1, 1);
  Side sides[] = {{.name = "streamed", .run = run_axpy, .state = &with}, raw_copies};
  const Label name = streamed_name(trial, "axpy");
  race(name.text, trial->schedule, sides, COUNT_OF(sides));
  check_axpy(&with);
  check(mirrored_array_destroy(with.x));
  check(mirrored_array_destroy(with.y));
  close_within_budget(trial, with.context);
  const Work work = {
      .name = name.text, .device = trial->resource, .bytes = 1.5 * (double)trial->bytes};
  report_speed(work, &sides[0], &sides[1], 0.8);
}
