#include "stream/pairwise/model.h"

#include <math.h>
#include <stdio.h>

static const double SIGMA = 0.75, SCALE = 0.5, OFFSET = 0.25, PARAMETERS[] = {2, -0.5};

#define SKEW                                                               \
  KERNEL(void skew(real *k, const real *x, const real *y, const real *p) { \
    real sum = 0;                                                          \
    for (int i = 0; i < DIMENSIONS; i++) sum += x[i] * (y[i] + p[0]);      \
    *k = sum + p[1] * y[0];                                                \
  })

static double sigma_of(KernelName kernel, size_t axis) {
  const bool is_by_axis = kernel == GAUSSIAN_BY_AXIS || kernel == MATERN_5_2;
  return is_by_axis ? SIGMA + (double)(axis % 5) / 4 : SIGMA;
}

static double entry(const Model *model, size_t i, size_t j) {
  const size_t d = model->shape.d;
  const double *x = model->points[0] + i * d, *y = model->points[1] + j * d;
  double squares = 0, dot = 0, sum = 0;
  for (size_t k = 0; k < d; k++) {
    const double difference = (x[k] - y[k]) / sigma_of(model->shape.kernel, k);
    squares += difference * difference, dot += x[k] * y[k], sum += x[k];
  }
  const double r = sqrt(squares);
  switch (model->shape.kernel) {
  case LAPLACIAN:
  case MATERN_1_2: return exp(-r);
  case MATERN_3_2: return (1 + sqrt(3) * r) * exp(-sqrt(3) * r);
  case MATERN_5_2: return (1 + sqrt(5) * r + 5 * squares / 3) * exp(-sqrt(5) * r);
  case LINEAR: return SCALE * dot + OFFSET;
  case POLYNOMIAL: return pow(SCALE * dot + OFFSET, 3);
  case ASYMMETRIC: return dot + PARAMETERS[0] * sum + PARAMETERS[1] * y[0];
  default: return exp(-squares / 2);
  }
}

void model_set_kernel(Model *model, KernelName kernel) {
  MirroredPairwise *pairwise = model->pairwise;
  const size_t d = model->shape.d;
  double *sigmas = test_allocate(d + 1, sizeof *sigmas);
  for (size_t k = 0; k <= d; k++) sigmas[k] = sigma_of(kernel, k);
  const char *source =
      model->shape.is_single ? "typedef float real;" SKEW : "typedef double real;" SKEW;
  model->shape.kernel = kernel;
  ASSERT_OK(kernel == GAUSSIAN           ? mirrored_pairwise_set_gaussian(pairwise, 1, sigmas)
            : kernel == GAUSSIAN_BY_AXIS ? mirrored_pairwise_set_gaussian(pairwise, d, sigmas)
            : kernel == LAPLACIAN        ? mirrored_pairwise_set_laplacian(pairwise, 1, sigmas)
            : kernel == MATERN_1_2       ? mirrored_pairwise_set_matern(pairwise, 0.5, 1, sigmas)
            : kernel == MATERN_3_2       ? mirrored_pairwise_set_matern(pairwise, 1.5, 1, sigmas)
            : kernel == MATERN_5_2       ? mirrored_pairwise_set_matern(pairwise, 2.5, d, sigmas)
            : kernel == MATERN_INFINITY
                ? mirrored_pairwise_set_matern(pairwise, INFINITY, 1, sigmas)
            : kernel == LINEAR ? mirrored_pairwise_set_linear(pairwise, SCALE, OFFSET)
            : kernel == POLYNOMIAL
                ? mirrored_pairwise_set_polynomial(pairwise, SCALE, OFFSET, 3)
                : mirrored_pairwise_set_formula(pairwise, "skew", source, 2, PARAMETERS));
}

/* ---- Data ---- */

/* Either type holds these exactly. Two in three of sparse ones are zero, so some rows are empty. */
static double *draw(uint64_t *random, size_t count, Layout layout) {
  double *values = test_allocate(count + 1, sizeof *values);
  for (size_t i = 0; i < count; i++)
    if (layout < SPARSE || test_random(random, 3) == 0)
      values[i] = ((double)test_random(random, 2048) - 1023.5) / 1024;
  return values;
}

static MirroredType type_of(const Shape *shape) {
  return shape->is_single ? MIRRORED_FLOAT32 : MIRRORED_FLOAT64;
}

static MirroredOrder order_of(Layout layout) {
  return layout == COLUMNS ? MIRRORED_ORDER_COLUMNS : MIRRORED_ORDER_ROWS;
}

static MirroredArray *dense(const char *name, MirroredType type, size_t rows, size_t columns,
                            Layout layout, const double *values) {
  double *turned = test_allocate(rows * columns + 1, sizeof *turned);
  for (size_t i = 0; i < rows * columns; i++) turned[i % columns * rows + i / columns] = values[i];
  MirroredArray *array = layout == COLUMNS ? test_table(type, columns, rows, turned)
                                           : test_table(type, rows, columns, values);
  ASSERT_OK(mirrored_array_set_name(array, name));
  return array;
}

/* Each row's entries begin at another column, so they do not ascend. */
static MirroredMatrix *sparse(const char *name, MirroredType type, size_t rows, size_t columns,
                              Layout layout, const double *values) {
  double *starts = test_allocate(rows + 1, sizeof *starts);
  double *indices = test_allocate(rows * columns + 1, sizeof *indices);
  double *entries = test_allocate(rows * columns + 1, sizeof *entries);
  size_t count = 0;
  for (size_t i = 0; i < rows; i++) {
    for (size_t k = 0; k < columns; k++) {
      const size_t column = (i + k) % columns;
      if (values[i * columns + column] == 0) continue;
      indices[count] = (double)column;
      entries[count++] = values[i * columns + column];
    }
    starts[i + 1] = (double)count;
  }
  const MirroredType index = layout == SPARSE_WIDE ? MIRRORED_INT64 : MIRRORED_INT32;
  MirroredMatrix *matrix = NULL;
  ASSERT_OK(mirrored_matrix_create(
      test_set("points", rows), test_set("axes", columns), test_table(index, rows + 1, 1, starts),
      test_table(index, count, 1, indices), test_table(type, count, 1, entries), &matrix));
  TEST_DEFER(matrix);
  ASSERT_OK(mirrored_matrix_set_name(matrix, name));
  return matrix;
}

static MirroredStatus destroy_pairwise(void *pairwise) {
  return mirrored_pairwise_destroy(pairwise);
}

MirroredPairwise *test_pairwise(void) {
  MirroredPairwise *pairwise = NULL;
  ASSERT_OK(mirrored_pairwise_create(test_context(), "k", &pairwise));
  test_defer(pairwise, destroy_pairwise);
  return pairwise;
}

Model model_create(Shape shape) {
  Model model = {.shape = shape, .pairwise = test_pairwise()};
  const MirroredType type = type_of(&shape);
  uint64_t random = shape.n * 1000 + shape.m;
  for (MirroredPoints which = MIRRORED_POINTS_X1; which <= MIRRORED_POINTS_X2; which++) {
    const size_t rows = which ? shape.m : shape.n;
    const Layout layout = which ? shape.x2 : shape.x1;
    const char *name = which ? "right" : "left";
    model.points[which] = draw(&random, rows * shape.d, layout);
    if (layout >= SPARSE) {
      model.matrices[which] = sparse(name, type, rows, shape.d, layout, model.points[which]);
      model.x[which] = mirrored_matrix_values(model.matrices[which]);
      ASSERT_OK(mirrored_pairwise_set_sparse_points(model.pairwise, which, model.matrices[which]));
    } else {
      model.x[which] = dense(name, type, rows, shape.d, layout, model.points[which]);
      ASSERT_OK(
          mirrored_pairwise_set_points(model.pairwise, which, model.x[which], order_of(layout)));
    }
  }
  model.v_rows = draw(&random, shape.m * shape.t, ROWS);
  model.w_rows = draw(&random, shape.n * shape.t, ROWS);
  model.v = dense("v0", type, shape.m, shape.t, shape.weights, model.v_rows);
  model.w = dense("w0", type, shape.n, shape.t, shape.weights, model.w_rows);
  model_set_kernel(&model, shape.kernel);
  ASSERT_OK(mirrored_pairwise_set_summation(model.pairwise, shape.summation));
  ASSERT_OK(mirrored_pairwise_set_orders(model.pairwise, order_of(shape.weights),
                                         order_of(shape.result)));
  return model;
}

/* ---- Products ---- */

MirroredStatus model_try(const Model *model, Form form, MirroredArray **result) {
  if (form == K_V) return mirrored_pairwise_multiply(model->pairwise, model->v, result);
  return mirrored_pairwise_multiply_normal(model->pairwise, form == KT_W ? NULL : model->v,
                                           form == KT_K_V ? NULL : model->w, result);
}

MirroredArray *model_run(const Model *model, Form form) {
  MirroredArray *result = NULL;
  ASSERT_OK(model_try(model, form, &result));
  TEST_DEFER(result);
  return result;
}

static double *reference(const Model *model, Form form) {
  const size_t n = model->shape.n, m = model->shape.m, t = model->shape.t;
  double *k = test_allocate(n * m + 1, sizeof *k);
  double *there = test_allocate(n * t + 1, sizeof *there);
  double *back = test_allocate(m * t + 1, sizeof *back);
  for (size_t p = 0; p < n * m; p++) k[p] = entry(model, p / m, p % m);
  for (size_t p = 0; p < n * t; p++) {
    if (form >= KT_W) there[p] = model->w_rows[p];
    for (size_t j = 0; form != KT_W && j < m; j++)
      there[p] += k[p / t * m + j] * model->v_rows[j * t + p % t];
  }
  for (size_t p = 0; p < m * t; p++)
    for (size_t i = 0; i < n; i++) back[p] += k[i * m + p / t] * there[i * t + p % t];
  return form == K_V ? there : back;
}

void model_check(const Model *model, Form form, MirroredArray *result) {
  const Shape *shape = &model->shape;
  const size_t rows = form == K_V ? shape->n : shape->m, t = shape->t;
  const bool is_turned = shape->result == COLUMNS;
  ck_assert_int_eq(mirrored_array_type(result), type_of(shape));
  ck_assert_uint_eq(mirrored_array_shape(result)[is_turned], rows);
  ck_assert_uint_eq(mirrored_array_shape(result)[!is_turned], t);
  const double *expected = reference(model, form), *got = test_read_numbers(result);
  double largest = 0;
  for (size_t p = 0; p < rows * t; p++) largest = fmax(largest, fabs(expected[p]));
  for (size_t p = 0; p < rows * t; p++) {
    const double value = got[is_turned ? p % t * rows + p / t : p];
    ASSERT_THAT(fabs(value - expected[p]) <= (shape->is_single ? 1e-5 : 1e-13) * largest,
                "kernel %d, form %d, %zu by %zu: row %zu, column %zu is %.17g, not %.17g",
                shape->kernel, form, shape->n, shape->m, p / t, p % t, value, expected[p]);
  }
}

void model_check_all(const Model *model) {
  for (Form form = K_V; form < FORMS; form++) model_check(model, form, model_run(model, form));
}

uint64_t model_pairs(const Model *model, Form form) {
  return model->shape.n * model->shape.m * (form == K_V || form == KT_W ? 1 : 2);
}

/* ---- Arrays and devices ---- */

MirroredArray *test_constant_table(MirroredType type, size_t rows, size_t columns, double value) {
  double *values = test_allocate(rows * columns + 1, sizeof *values);
  for (size_t i = 0; i < rows * columns; i++) values[i] = value;
  return test_table(type, rows, columns, values);
}

void use_budget(size_t budget) {
  char option[48];
  snprintf(option, sizeof option, "memory=%zu", budget);
  test_use_options(option);
}

MirroredContext *open_device(const char *resource, size_t budget) {
  char text[256];
  snprintf(text, sizeof text, budget ? "%s,memory=%zu" : "%s",
           resource ? resource : test_resource(NULL), budget);
  MirroredContext *context = NULL;
  ASSERT_OK(mirrored_context_create(text, &context));
  TEST_DEFER(context);
  return context;
}

bool has_own_memory(const MirroredContext *context) {
  return !mirrored_context_property(context, MIRRORED_PROPERTY_ONE_BUFFER);
}
