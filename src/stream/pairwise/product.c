/* The two products: their checks, and which set of points the outer pass goes over. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "base/trace.h"
#include "stream/pairwise/nest.h"

/* The tiles may have this fraction of a device's room as scratch. */
enum { SCRATCH_SHARE = 8 };

/* Besides those for each dimension and column. */
enum { OPERATIONS_IN_A_PAIR = 12 };

typedef struct {
  MirroredPairwise *pairwise;
  bool is_normal;
  const Sheet *x1, *x2;
  Sheet v, w, out;
  Tally tally;
} Request;

/* ---- Checks ---- */

static MirroredStatus check_alike(const Sheet *a, const Sheet *b) {
  const MirroredContext *context = array_context(a->array), *other = array_context(b->array);
  if (context != other)
    return FAIL_ARGUMENT("\"%s\" is of one context (%s), but \"%s\" is of another (%s)", a->name,
                         context->resource, b->name, other->resource);
  if (a->array->type != b->array->type)
    return FAIL_ARGUMENT("\"%s\" is %s, but \"%s\" is %s", a->name, type_info(a->array->type)->name,
                         b->name, type_info(b->array->type)->name);
  return MIRRORED_OK;
}

static MirroredStatus check_points(MirroredPairwise *pairwise) {
  for (MirroredPoints which = MIRRORED_POINTS_X1; which <= MIRRORED_POINTS_X2; which++) {
    PointSet *set = &pairwise->sets[which];
    if (!set->array && !set->matrix)
      return FAIL_ARGUMENT("it has no points %s; see mirrored_pairwise_set_points",
                           points_parameter(which));
    TRY(points_refresh(set, points_parameter(which)));
  }
  const Sheet *x1 = &pairwise->sets[MIRRORED_POINTS_X1].sheet,
              *x2 = &pairwise->sets[MIRRORED_POINTS_X2].sheet;
  TRY(check_alike(x1, x2));
  if (x1->columns != x2->columns)
    return FAIL_ARGUMENT("the points of \"%s\" have %zu dimensions, but those of \"%s\" have %zu",
                         x1->name, x1->columns, x2->name, x2->columns);
  if (x1->rows && x2->rows > UINT64_MAX / 2 / x1->rows)
    return FAIL_ARGUMENT("the %zu points of \"%s\" and the %zu of \"%s\" make 2^63 pairs or more",
                         x1->rows, x1->name, x2->rows, x2->name);
  return MIRRORED_OK;
}

static MirroredStatus check_formula(const MirroredPairwise *pairwise, const Sheet *points) {
  if (!pairwise->has_formula)
    return FAIL_ARGUMENT("it has no kernel; see mirrored_pairwise_set_gaussian");
  const Formula *formula = &pairwise->formula;
  if (formula->kind == FORMULA_USER) return MIRRORED_OK;
  if (points->array->type == MIRRORED_FLOAT32 &&
      fmax(fabs(formula->scale), fabs(formula->offset)) > FLT_MAX)
    return FAIL_ARGUMENT("the scale %g or the offset %g is beyond float32, the type of \"%s\"",
                         formula->scale, formula->offset, points->name);
  if (formula->count > 1 && formula->count != points->columns)
    return FAIL_ARGUMENT("there are %zu sigmas, but the points of \"%s\" have %zu dimensions",
                         formula->count, points->name, points->columns);
  return MIRRORED_OK;
}

/* An array with a row for each of those points, or NULL. */
static MirroredStatus take_sheet(const MirroredArray *array, MirroredOrder order,
                                 const char *parameter, const Sheet *points, Sheet *sheet) {
  if (!array) return MIRRORED_OK;
  TRY(sheet_of(array, order, parameter, sheet));
  TRY(check_alike(sheet, points));
  if (sheet->rows == points->rows) return MIRRORED_OK;
  return FAIL_ARGUMENT("\"%s\" has %zu rows in %s order, but \"%s\" has %zu points", sheet->name,
                       sheet->rows, order == MIRRORED_ORDER_ROWS ? "row" : "column", points->name,
                       points->rows);
}

static MirroredStatus check_columns(const Sheet *a, const Sheet *b) {
  if (!a->array || !b->array || a->columns == b->columns) return MIRRORED_OK;
  return FAIL_ARGUMENT("\"%s\" has %zu columns, but \"%s\" has %zu", a->name, a->columns, b->name,
                       b->columns);
}

static MirroredStatus check_apart(const Request *request) {
  Feed inputs[2 * POINTS_FEEDS + 2] = {sheet_feed(&request->v, MIRRORED_READ),
                                       sheet_feed(&request->w, MIRRORED_READ)};
  points_feeds(&request->pairwise->sets[MIRRORED_POINTS_X1], inputs + 2);
  points_feeds(&request->pairwise->sets[MIRRORED_POINTS_X2], inputs + 2 + POINTS_FEEDS);
  for (size_t i = 0; i < COUNT_OF(inputs); i++)
    if (spans_overlap(sheet_span(&request->out), inputs[i].span))
      return FAIL_ARGUMENT("the output \"%s\" overlaps the input \"%s\"", request->out.name,
                           inputs[i].name);
  return MIRRORED_OK;
}

/* Makes *result if it is NULL, with as many dimensions as the weights have. */
static MirroredStatus take_operands(Request *request, const MirroredArray *v,
                                    const MirroredArray *w, MirroredArray **result) {
  const MirroredPairwise *pairwise = request->pairwise;
  TRY(take_sheet(v, pairwise->weights_order, "v", request->x2, &request->v));
  TRY(take_sheet(w, pairwise->weights_order, "w", request->x1, &request->w));
  TRY(check_columns(&request->v, &request->w));
  const Sheet *weights = v ? &request->v : &request->w;
  if (!weights->array) return FAIL_ARGUMENT("v and w are both NULL");
  const Sheet *points = request->is_normal ? request->x2 : request->x1;
  if (!*result) {
    const int ndim = weights->array->ndim;
    const bool is_turned = ndim == 2 && pairwise->result_order == MIRRORED_ORDER_COLUMNS;
    size_t shape[2];
    shape[is_turned] = points->rows, shape[!is_turned] = weights->columns;
    TRY(mirrored_array_create(pairwise->context, points->array->type, ndim, shape, result));
  }
  TRY(take_sheet(*result, pairwise->result_order, "result", points, &request->out));
  TRY(check_columns(&request->out, weights));
  return check_apart(request);
}

/* ---- Running ---- */

static MirroredStatus prepare_tiles(const Request *request) {
  const MirroredPairwise *pairwise = request->pairwise;
  const PairProblem problem = {
      .formula = pairwise->formula,
      .type = request->x1->array->type,
      .summation = pairwise->summation,
      .dimensions = request->x1->columns,
      .columns = request->out.columns,
      .rows = {request->x1->rows, request->x2->rows},
      .is_sparse = {pairwise->sets[0].matrix != NULL, pairwise->sets[1].matrix != NULL},
      .is_by_columns = {request->x1->is_by_columns, request->x2->is_by_columns},
      .transposes = request->is_normal};
  for (size_t i = 0; i < pairwise->devices.count; i++) {
    MirroredContext *context = pairwise->devices.lanes[i].context;
    const size_t allowance = size_min(lane_room(context) / SCRATCH_SHARE, TILES_AMPLE_SCRATCH);
    TRY_IN(tiles_prepare(&pairwise->tiles[i], context, &problem, allowance), "on %s",
           context->resource);
  }
  return MIRRORED_OK;
}

/* Every device needs all the inner points, so X1 is better there if it is the smaller set and each
 * can keep it. On one device the choice changes no copy. */
static bool goes_over_x2(const Request *request) {
  const MirroredPairwise *pairwise = request->pairwise;
  const size_t row = sheet_bytes(&request->out) / request->out.rows;
  if (pairwise->devices.count == 1 ||
      points_bytes(&pairwise->sets[MIRRORED_POINTS_X1]) + request->x1->rows * row >=
          points_bytes(&pairwise->sets[MIRRORED_POINTS_X2]) + request->x2->rows * row)
    return false;
  /* Only the size of a row of these sheets counts. */
  const Nest nest = {.outer = MIRRORED_POINTS_X2,
                     .outer_weights = request->out,
                     .scatters = true,
                     .out = request->out};
  for (size_t i = 0; i < pairwise->devices.count; i++)
    if (!nest_shares(pairwise, &nest, i).keeps_rest) return false;
  return true;
}

static MirroredStatus run_over_x1(Request *request) {
  const Nest nest = {.outer = MIRRORED_POINTS_X1,
                     .inner_weights = request->v,
                     .outer_weights = request->w,
                     .scatters = request->is_normal,
                     .out = request->out};
  return nest_run(request->pairwise, &nest, &request->tally);
}

static MirroredStatus run_over_x2(Request *request) {
  MirroredPairwise *pairwise = request->pairwise;
  Nest there = {.outer = MIRRORED_POINTS_X2,
                .outer_weights = request->v,
                .scatters = true,
                .addend = request->w,
                .out = request->out};
  Nest back = {.outer = MIRRORED_POINTS_X2, .inner_weights = request->w, .out = request->out};
  if (!request->is_normal) return nest_run(pairwise, &there, &request->tally);
  if (!request->v.array) return nest_run(pairwise, &back, &request->tally);
  TRY(sheet_create(pairwise->context, request->out.array->type, request->x1->rows,
                   request->out.columns, "K v + w", &there.out));
  back.inner_weights = there.out;
  MirroredStatus status = nest_run(pairwise, &there, &request->tally);
  if (status == MIRRORED_OK) status = nest_run(pairwise, &back, &request->tally);
  sheet_free(&there.out);
  return status;
}

static MirroredStatus run(Request *request) {
  const MirroredPairwise *pairwise = request->pairwise;
  const Sheet *x1 = request->x1, *x2 = request->x2, *out = &request->out;
  const uint64_t visits = (request->v.array != NULL) + request->is_normal;
  const uint64_t total = out->columns ? visits * x1->rows * x2->rows : 0;
  const size_t stored = divide_up(x1->array->count + x2->array->count, x1->rows + x2->rows + 1);
  Tally *tally = &request->tally;
  *tally = tally_of(pairwise->progress, pairwise->progress_user, total,
                    stored + out->columns + OPERATIONS_IN_A_PAIR);
  if (!total) {
    TRY(array_status(out->array, span_zero(out->array->span)));
    if (!tally->progress || tally_add(tally, 0)) return MIRRORED_OK;
    return FAIL(MIRRORED_ERROR_CANCELLED, "the progress function cancelled it");
  }
  MirroredStatus status = prepare_tiles(request);
  if (status == MIRRORED_OK)
    status = goes_over_x2(request) ? run_over_x2(request) : run_over_x1(request);
  for (size_t i = 0; i < pairwise->devices.count; i++) tiles_rest(pairwise->tiles[i]);
  if (!tally->is_cancelled) return status;
  return FAIL(MIRRORED_ERROR_CANCELLED,
              "the progress function cancelled it after %" PRIu64 " of %" PRIu64
              " pairs, so \"%s\" is unspecified",
              tally->done, total, out->name);
}

static MirroredStatus check_and_run(Request *request, const MirroredArray *v,
                                    const MirroredArray *w, MirroredArray **result) {
  TRY(check_points(request->pairwise));
  TRY(check_formula(request->pairwise, request->x1));
  TRY(take_operands(request, v, w, result));
  return TRACED(OPERATION, "pairwise product", request->pairwise->name, run(request));
}

static MirroredStatus multiply(MirroredPairwise *pairwise, bool is_normal, const MirroredArray *v,
                               const MirroredArray *w, MirroredArray **result) {
  TRY(pairwise_status(pairwise, pairwise_check_idle(pairwise)));
  Request request = {.pairwise = pairwise,
                     .is_normal = is_normal,
                     .x1 = &pairwise->sets[MIRRORED_POINTS_X1].sheet,
                     .x2 = &pairwise->sets[MIRRORED_POINTS_X2].sheet};
  MirroredArray *out = *result;
  references_add(&pairwise->references); /* a progress function may destroy it */
  pairwise->is_running = true;
  MirroredStatus status = pairwise_status(pairwise, check_and_run(&request, v, w, &out));
  pairwise->is_running = false;
  mirrored_pairwise_destroy(pairwise);
  if (status == MIRRORED_OK) *result = out;
  if (out != *result) mirrored_array_destroy(out);
  return status;
}

MirroredStatus mirrored_pairwise_multiply(MirroredPairwise *pairwise, MirroredArray *v,
                                          MirroredArray **result) {
  REQUIRE(pairwise);
  REQUIRE(v);
  REQUIRE(result);
  return multiply(pairwise, false, v, NULL, result);
}

MirroredStatus mirrored_pairwise_multiply_normal(MirroredPairwise *pairwise, MirroredArray *v,
                                                 MirroredArray *w, MirroredArray **result) {
  REQUIRE(pairwise);
  REQUIRE(result);
  return multiply(pairwise, true, v, w, result);
}
