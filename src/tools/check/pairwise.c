/* Pairwise products, on each path. K^T (K v) has many rows and few terms, and then the reverse. */
#include <math.h>

#include "groups.h"

extern const char skewed_text[];

typedef enum { GAUSSIAN, LAPLACIAN, MATERN, CUBIC, SKEWED } Kind;

typedef enum { NEAR_ORIGIN, FAR_AWAY, TWO_CLUSTERS, SPARSE } Scatter;

typedef struct {
  const char *name;
  Kind kind;
  Scatter scatter;
  MirroredType type;
  MirroredSummation summation;
  size_t dimensions, columns;
  size_t divisor, others; /* X1 has trial_length() / divisor points, and X2 has `others` */
} Case;

static const Case cases[] = {
    {"Gaussian, far from the origin", GAUSSIAN, FAR_AWAY, MIRRORED_FLOAT32,
     MIRRORED_SUMMATION_PLAIN, 3, 1, 16, 141},
    {"Matern, compensated", MATERN, NEAR_ORIGIN, MIRRORED_FLOAT64, MIRRORED_SUMMATION_COMPENSATED,
     7, 3, 64, 37},
    {"Laplacian, two clusters, wide", LAPLACIAN, TWO_CLUSTERS, MIRRORED_FLOAT32,
     MIRRORED_SUMMATION_WIDE, 50, 2, 128, 37},
    {"polynomial", CUBIC, NEAR_ORIGIN, MIRRORED_FLOAT32, MIRRORED_SUMMATION_PLAIN, 50, 1, 128, 37},
    {"Gaussian, sparse", GAUSSIAN, SPARSE, MIRRORED_FLOAT32, MIRRORED_SUMMATION_PLAIN, 40, 1, 128,
     37},
    {"a formula in C", SKEWED, NEAR_ORIGIN, MIRRORED_FLOAT32, MIRRORED_SUMMATION_PLAIN, 2, 1, 64,
     37},
    {"a formula in C, sparse", SKEWED, SPARSE, MIRRORED_FLOAT32, MIRRORED_SUMMATION_PLAIN, 19, 1,
     128, 9},
};

/* All the numbers are exact in float32. */
typedef struct {
  const Case *test;
  size_t rows[2];
  double *points[2], *v, *sigmas;
} Model;

static double fraction(Trial *trial) {
  return (double)(trial_random(trial) % 1024) / 1024;
}

static double coordinate(Trial *trial, Scatter scatter, size_t row, size_t rows) {
  if (scatter == SPARSE && trial_random(trial) % 4) return 0;
  bool is_far = scatter == FAR_AWAY || (scatter == TWO_CLUSTERS && row >= rows / 2);
  return fraction(trial) + (is_far ? 4096 : 0);
}

/* The first points of the two sets coincide. */
static Model model_create(Trial *trial, const Case *test) {
  const size_t dimensions = test->dimensions;
  Model m = {.test = test,
             .rows = {trial_length(trial) / test->divisor, test->others},
             .v = trial_allocate(trial, test->others * test->columns, sizeof(double)),
             .sigmas = trial_allocate(trial, dimensions, sizeof(double))};
  for (size_t side = 0; side < 2; side++) {
    m.points[side] = trial_allocate(trial, m.rows[side] * dimensions, sizeof(double));
    for (size_t row = 0; row < m.rows[side]; row++)
      for (size_t d = 0; d < dimensions; d++)
        m.points[side][row * dimensions + d] =
            side && !row ? m.points[0][d] : coordinate(trial, test->scatter, row, m.rows[side]);
  }
  for (size_t i = 0; i < test->others * test->columns; i++) m.v[i] = fraction(trial);
  for (size_t d = 0; d < dimensions; d++)
    m.sigmas[d] = test->kind == MATERN ? 0.5 + fraction(trial) : dimensions < 8 ? 0.5 : 1.5;
  return m;
}

static double entry(const Model *m, size_t i, size_t j) {
  const size_t dimensions = m->test->dimensions;
  const double *x = m->points[0] + i * dimensions, *y = m->points[1] + j * dimensions;
  double squared = 0, dot = 0;
  for (size_t d = 0; d < dimensions; d++) {
    squared += (x[d] - y[d]) * (x[d] - y[d]) / (m->sigmas[d] * m->sigmas[d]);
    dot += x[d] * y[d];
  }
  const double r = sqrt(squared);
  switch (m->test->kind) {
  case GAUSSIAN: return exp(-squared / 2);
  case LAPLACIAN: return exp(-r);
  case MATERN: return (1 + sqrt(5) * r + 5 * squared / 3) * exp(-sqrt(5) * r);
  case CUBIC: return pow(dot / 16 + 1, 3);
  default: return (1 + x[0]) * exp(-squared);
  }
}

/* ---- The same for the library ---- */

static MirroredArray *array_of(Trial *trial, MirroredType type, int ndim, const size_t *shape,
                               const void *values) {
  MirroredArray *array = NULL;
  must(trial, mirrored_array_create_from(trial_context(trial), type, ndim, shape, values, &array));
  return trial_own(trial, OWNED_ARRAY, array);
}

static MirroredArray *reals(Trial *trial, MirroredType type, size_t rows, size_t columns,
                            const double *values) {
  float *floats = trial_allocate(trial, rows * columns, sizeof *floats);
  for (size_t i = 0; i < rows * columns; i++) floats[i] = (float)values[i];
  return array_of(trial, type, 2, (size_t[]){rows, columns},
                  type == MIRRORED_FLOAT32 ? (const void *)floats : values);
}

static MirroredSet *set_of(Trial *trial, size_t size) {
  MirroredSet *set = NULL;
  must(trial, mirrored_set_create(trial_context(trial), size, &set));
  return trial_own(trial, OWNED_SET, set);
}

/* In float32, and each row descends. */
static MirroredMatrix *compress(Trial *trial, size_t rows, size_t columns, const double *dense) {
  int32_t *starts = trial_allocate(trial, rows + 1, sizeof *starts);
  int32_t *indices = trial_allocate(trial, rows * columns, sizeof *indices);
  float *values = trial_allocate(trial, rows * columns, sizeof *values);
  size_t entries = 0;
  for (size_t row = 0; row < rows; row++) {
    for (size_t d = columns; d-- > 0;) {
      indices[entries] = (int32_t)d;
      values[entries] = (float)dense[row * columns + d];
      entries += values[entries] != 0;
    }
    starts[row + 1] = (int32_t)entries;
  }
  MirroredMatrix *matrix = NULL;
  must(trial,
       mirrored_matrix_create(set_of(trial, rows), set_of(trial, columns),
                              array_of(trial, MIRRORED_INT32, 1, &(size_t){rows + 1}, starts),
                              array_of(trial, MIRRORED_INT32, 1, &entries, indices),
                              array_of(trial, MIRRORED_FLOAT32, 1, &entries, values), &matrix));
  return trial_own(trial, OWNED_MATRIX, matrix);
}

static MirroredStatus set_kernel(MirroredPairwise *pairwise, const Model *m) {
  switch (m->test->kind) {
  case GAUSSIAN: return mirrored_pairwise_set_gaussian(pairwise, 1, m->sigmas);
  case LAPLACIAN: return mirrored_pairwise_set_laplacian(pairwise, 1, m->sigmas);
  case MATERN: return mirrored_pairwise_set_matern(pairwise, 2.5, m->test->dimensions, m->sigmas);
  case CUBIC: return mirrored_pairwise_set_polynomial(pairwise, 1.0 / 16, 1, 3);
  default: return mirrored_pairwise_set_formula(pairwise, "skewed", skewed_text, 1, m->sigmas);
  }
}

static MirroredPairwise *pairwise_of(Trial *trial, const Model *m) {
  const Case *test = m->test;
  MirroredPairwise *pairwise = NULL;
  must(trial, mirrored_pairwise_create(trial_context(trial), "K", &pairwise));
  trial_own(trial, OWNED_PAIRWISE, pairwise);
  for (MirroredPoints side = MIRRORED_POINTS_X1; side <= MIRRORED_POINTS_X2; side++) {
    const size_t rows = m->rows[side];
    must(trial, test->scatter == SPARSE
                    ? mirrored_pairwise_set_sparse_points(
                          pairwise, side, compress(trial, rows, test->dimensions, m->points[side]))
                    : mirrored_pairwise_set_points(
                          pairwise, side,
                          reals(trial, test->type, rows, test->dimensions, m->points[side]),
                          MIRRORED_ORDER_ROWS));
  }
  must(trial, set_kernel(pairwise, m));
  must(trial, mirrored_pairwise_set_summation(pairwise, test->summation));
  return pairwise;
}

/* ---- Comparing ---- */

/* No term is negative, so each sum has a small relative error. */
static void expect_sums(Trial *trial, MirroredArray *result, const Case *test, size_t rows,
                        const long double *sums) {
  const bool is_single = test->type == MIRRORED_FLOAT32;
  MirroredPointer pointer;
  must(trial, mirrored_array_acquire(result, MIRRORED_HOST, MIRRORED_READ, &pointer));
  size_t i = 0;
  double value = 0;
  for (; i < rows * test->columns; i++) {
    value = is_single ? ((const float *)pointer.read)[i] : ((const double *)pointer.read)[i];
    if (!(fabsl(value - sums[i]) <= (is_single ? 1e-5 : 1e-13) * sums[i])) break;
  }
  must(trial, mirrored_pointer_release(&pointer));
  if (i < rows * test->columns)
    trial_fail(trial, "the result[%zu] is %.17g, expected %.17Lg", i, value, sums[i]);
}

static void run_case(Trial *trial, const void *data) {
  const Model m = model_create(trial, data);
  const size_t columns = m.test->columns;
  long double *product = trial_allocate(trial, m.rows[0] * columns, sizeof *product);
  long double *normal = trial_allocate(trial, m.rows[1] * columns, sizeof *normal);
  double *row = trial_allocate(trial, m.rows[1], sizeof *row);
  for (size_t i = 0; i < m.rows[0]; i++) {
    for (size_t j = 0; j < m.rows[1]; j++) row[j] = entry(&m, i, j);
    for (size_t t = 0; t < columns; t++) {
      long double *sum = &product[i * columns + t];
      for (size_t j = 0; j < m.rows[1]; j++) *sum += row[j] * m.v[j * columns + t];
      for (size_t j = 0; j < m.rows[1]; j++) normal[j * columns + t] += row[j] * *sum;
    }
  }

  MirroredPairwise *pairwise = pairwise_of(trial, &m);
  MirroredArray *v = reals(trial, m.test->type, m.rows[1], columns, m.v), *result = NULL;
  trial_step(trial, "K v");
  must(trial, mirrored_pairwise_multiply(pairwise, v, &result));
  expect_sums(trial, trial_own(trial, OWNED_ARRAY, result), m.test, m.rows[0], product);
  trial_step(trial, "K' K v");
  result = NULL;
  must(trial, mirrored_pairwise_multiply_normal(pairwise, v, NULL, &result));
  expect_sums(trial, trial_own(trial, OWNED_ARRAY, result), m.test, m.rows[1], normal);
}

void check_pairwise(Session *session) {
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Case test = cases[i];
    test.type = usable_type(session->context, test.type);
    trial_run(session, run_case, &test, "pairwise: %s, %zu dimensions, %s", test.name,
              test.dimensions, mirrored_type_name(test.type));
  }
}
