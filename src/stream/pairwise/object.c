/* Making a MirroredPairwise, and its settings. One that is refused changes nothing. */
#include "stream/pairwise/object.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "algebra/builtin.h"
#include "device/census.h"
#include "launch/source_text.h"
#include "launch/tokens.h"
#include "sparse/matrix.h"

/* The body of a public function that changes the object. */
#define CHANGE(pairwise, call)                                     \
  do {                                                             \
    REQUIRE(pairwise);                                             \
    TRY(pairwise_status(pairwise, pairwise_check_idle(pairwise))); \
    TRY(pairwise_status(pairwise, call));                          \
  } while (0)

MirroredStatus pairwise_check_idle(const MirroredPairwise *pairwise) {
  if (!pairwise->is_running) return MIRRORED_OK;
  return FAIL(MIRRORED_ERROR_BUSY, "it is in the middle of a product");
}

/* ---- Points ---- */

static MirroredStatus check_order(MirroredOrder order) {
  if ((unsigned)order <= MIRRORED_ORDER_COLUMNS) return MIRRORED_OK;
  return FAIL_ARGUMENT("%d is not a MirroredOrder", (int)order);
}

static MirroredStatus check_points(const MirroredPairwise *pairwise, MirroredPoints which,
                                   const MirroredArray *values, const char *name) {
  if ((unsigned)which > MIRRORED_POINTS_X2)
    return FAIL_ARGUMENT("%d is neither MIRRORED_POINTS_X1 nor MIRRORED_POINTS_X2", (int)which);
  if (!name || !*name) name = points_parameter(which);
  if (array_context(values) != pairwise->context)
    return FAIL_ARGUMENT("it is of one context (%s), but the points \"%s\" are of another (%s)",
                         pairwise->context->resource, name, array_context(values)->resource);
  if (type_info(values->type)->kind != KIND_REAL)
    return FAIL_ARGUMENT("the points \"%s\" are %s, not float32 or float64", name,
                         type_info(values->type)->name);
  return MIRRORED_OK;
}

static MirroredStatus set_dense(MirroredPairwise *pairwise, MirroredPoints which,
                                const MirroredArray *points, MirroredOrder order) {
  TRY(check_points(pairwise, which, points, array_name(points)));
  TRY(check_order(order));
  PointSet set = {.order = order};
  TRY(sheet_of(points, order, points_parameter(which), &set.sheet));
  TRY(array_share(points, ARRAY_VIEW, &set.array));
  MirroredStatus status = points->name ? name_assign(&set.array->name, points->name) : MIRRORED_OK;
  points_free(status == MIRRORED_OK ? &pairwise->sets[which] : &set);
  if (status == MIRRORED_OK) pairwise->sets[which] = set;
  return status;
}

static MirroredStatus set_sparse(MirroredPairwise *pairwise, MirroredPoints which,
                                 MirroredMatrix *points) {
  TRY(check_points(pairwise, which, points->values, points->name));
  if (points->rows->transport)
    return FAIL_ARGUMENT("matrix \"%s\" is distributed, but points must be on serial sets",
                         matrix_label(points));
  references_add(&points->references);
  points_free(&pairwise->sets[which]);
  pairwise->sets[which].matrix = points;
  return MIRRORED_OK;
}

MirroredStatus mirrored_pairwise_set_points(MirroredPairwise *pairwise, MirroredPoints which,
                                            MirroredArray *points, MirroredOrder order) {
  REQUIRE(points);
  CHANGE(pairwise, set_dense(pairwise, which, points, order));
  return MIRRORED_OK;
}

MirroredStatus mirrored_pairwise_set_sparse_points(MirroredPairwise *pairwise, MirroredPoints which,
                                                   MirroredMatrix *points) {
  REQUIRE(points);
  CHANGE(pairwise, set_sparse(pairwise, which, points));
  return MIRRORED_OK;
}

/* ---- The kernel ---- */

static void free_formula(const Formula *formula) {
  free((void *)formula->numbers);
  free((void *)formula->function);
  free((void *)formula->source);
}

/* Keeps a copy. */
static MirroredStatus set_formula(MirroredPairwise *pairwise, Formula given) {
  if (given.function && !is_identifier(given.function))
    return FAIL_ARGUMENT("the function's name \"%s\" is not a C identifier", given.function);
  if (given.count && !given.numbers)
    return FAIL_ARGUMENT("the count is %zu, but the numbers are NULL", given.count);
  char *source = NULL;
  TRY(source_text_assign(&source, name_or_empty(given.source)));
  double *numbers = new_zeros(given.count, sizeof *numbers);
  Formula copy = given;
  copy.numbers = numbers;
  copy.function = strdup(name_or_empty(given.function));
  copy.source = source;
  copy.label = copy.function;
  if (!numbers || !copy.function) {
    free_formula(&copy);
    return FAIL_HOST_MEMORY("a formula");
  }
  if (given.count) memcpy(numbers, given.numbers, given.count * sizeof *numbers);
  free_formula(&pairwise->formula);
  pairwise->formula = copy;
  pairwise->has_formula = true;
  return MIRRORED_OK;
}

static MirroredStatus set_radial(MirroredPairwise *pairwise, double nu, size_t count,
                                 const double *sigmas) {
  if (nu != 0.5 && nu != 1.5 && nu != 2.5 && nu != INFINITY)
    return FAIL_ARGUMENT("nu is %.17g, not 0.5, 1.5, 2.5 or INFINITY", nu);
  if (!count) return FAIL_ARGUMENT("there are no sigmas; give one, or one for each axis");
  for (size_t i = 0; sigmas && i < count; i++)
    if (!isfinite(sigmas[i]) || sigmas[i] <= 0)
      return FAIL_ARGUMENT("sigma %zu is %g, but must be positive and finite", i, sigmas[i]);
  static const FormulaKind kinds[] = {FORMULA_LAPLACIAN, FORMULA_MATERN_3_2, FORMULA_MATERN_5_2};
  const FormulaKind kind = nu == INFINITY ? FORMULA_GAUSSIAN : kinds[(size_t)nu];
  return set_formula(pairwise, (Formula){.kind = kind, .numbers = sigmas, .count = count});
}

static MirroredStatus set_polynomial(MirroredPairwise *pairwise, double scale, double offset,
                                     unsigned degree) {
  if (!isfinite(scale) || !isfinite(offset))
    return FAIL_ARGUMENT("the scale is %g and the offset %g, but both must be finite", scale,
                         offset);
  return set_formula(
      pairwise,
      (Formula){.kind = FORMULA_POLYNOMIAL, .scale = scale, .offset = offset, .degree = degree});
}

MirroredStatus mirrored_pairwise_set_gaussian(MirroredPairwise *pairwise, size_t count,
                                              const double *sigmas) {
  CHANGE(pairwise, set_radial(pairwise, INFINITY, count, sigmas));
  return MIRRORED_OK;
}

MirroredStatus mirrored_pairwise_set_laplacian(MirroredPairwise *pairwise, size_t count,
                                               const double *sigmas) {
  CHANGE(pairwise, set_radial(pairwise, 0.5, count, sigmas));
  return MIRRORED_OK;
}

MirroredStatus mirrored_pairwise_set_matern(MirroredPairwise *pairwise, double nu, size_t count,
                                            const double *sigmas) {
  CHANGE(pairwise, set_radial(pairwise, nu, count, sigmas));
  return MIRRORED_OK;
}

MirroredStatus mirrored_pairwise_set_linear(MirroredPairwise *pairwise, double scale,
                                            double offset) {
  CHANGE(pairwise, set_polynomial(pairwise, scale, offset, 1));
  return MIRRORED_OK;
}

MirroredStatus mirrored_pairwise_set_polynomial(MirroredPairwise *pairwise, double scale,
                                                double offset, unsigned degree) {
  CHANGE(pairwise, set_polynomial(pairwise, scale, offset, degree));
  return MIRRORED_OK;
}

MirroredStatus mirrored_pairwise_set_formula(MirroredPairwise *pairwise, const char *function,
                                             const char *source, size_t count,
                                             const double *parameters) {
  REQUIRE(function);
  REQUIRE(source);
  const Formula formula = {.kind = FORMULA_USER,
                           .numbers = parameters,
                           .count = count,
                           .function = function,
                           .source = source};
  CHANGE(pairwise, set_formula(pairwise, formula));
  return MIRRORED_OK;
}

/* ---- How it runs ---- */

static MirroredStatus check_summation(MirroredSummation summation) {
  if ((unsigned)summation <= MIRRORED_SUMMATION_WIDE) return MIRRORED_OK;
  return FAIL_ARGUMENT("%d is not a MirroredSummation", (int)summation);
}

MirroredStatus mirrored_pairwise_set_summation(MirroredPairwise *pairwise,
                                               MirroredSummation summation) {
  CHANGE(pairwise, check_summation(summation));
  pairwise->summation = summation;
  return MIRRORED_OK;
}

static void free_devices(MirroredPairwise *pairwise) {
  for (size_t i = 0; i < pairwise->devices.count; i++) tiles_free(pairwise->tiles[i]);
  free(pairwise->tiles);
  devices_free(&pairwise->devices);
}

static MirroredStatus set_devices(MirroredPairwise *pairwise, size_t count,
                                  MirroredContext *const *contexts) {
  Devices devices = {0};
  TRY(devices_assign(&devices, count, contexts));
  Tiles **tiles = new_zeros(count, sizeof(Tiles *));
  if (!tiles) {
    devices_free(&devices);
    return FAIL_HOST_MEMORY("a list of devices");
  }
  free_devices(pairwise);
  pairwise->devices = devices;
  pairwise->tiles = tiles;
  return MIRRORED_OK;
}

MirroredStatus mirrored_pairwise_set_devices(MirroredPairwise *pairwise, size_t count,
                                             MirroredContext *const *devices) {
  CHANGE(pairwise, set_devices(pairwise, count, devices));
  return MIRRORED_OK;
}

MirroredStatus mirrored_pairwise_set_progress(MirroredPairwise *pairwise, MirroredProgress progress,
                                              void *user) {
  CHANGE(pairwise, MIRRORED_OK);
  pairwise->progress = progress;
  pairwise->progress_user = user;
  return MIRRORED_OK;
}

MirroredStatus mirrored_pairwise_set_orders(MirroredPairwise *pairwise, MirroredOrder weights,
                                            MirroredOrder result) {
  CHANGE(pairwise, check_order(weights));
  CHANGE(pairwise, check_order(result));
  pairwise->weights_order = weights;
  pairwise->result_order = result;
  return MIRRORED_OK;
}

/* ---- Making and destroying ---- */

MirroredStatus mirrored_pairwise_create(MirroredContext *context, const char *name,
                                        MirroredPairwise **pairwise) {
  REQUIRE(pairwise);
  *pairwise = NULL;
  REQUIRE(context);
  REQUIRE(name);
  MirroredPairwise *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a pairwise product");
  *made = (MirroredPairwise){.references = 1, .context = context};
  references_add(&context->references);
  MirroredStatus status = name_assign(&made->name, name);
  if (status == MIRRORED_OK) status = set_devices(made, 1, &context);
  if (status == MIRRORED_OK) {
    census_add(context, "pairwise product", made, &made->name);
    *pairwise = made;
  } else {
    mirrored_pairwise_destroy(made);
  }
  return status;
}

MirroredStatus mirrored_pairwise_retain(MirroredPairwise *pairwise) {
  REQUIRE(pairwise);
  references_add(&pairwise->references);
  return MIRRORED_OK;
}

MirroredStatus mirrored_pairwise_destroy(MirroredPairwise *pairwise) {
  if (!pairwise || !references_drop(&pairwise->references)) return MIRRORED_OK;
  census_remove(pairwise->context, pairwise);
  free_devices(pairwise);
  points_free(&pairwise->sets[MIRRORED_POINTS_X1]);
  points_free(&pairwise->sets[MIRRORED_POINTS_X2]);
  free_formula(&pairwise->formula);
  mirrored_context_destroy(pairwise->context);
  free(pairwise->name);
  free(pairwise);
  return MIRRORED_OK;
}
