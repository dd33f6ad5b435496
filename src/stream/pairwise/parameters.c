#include "stream/pairwise/parameters.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void parameters_free(Parameters *parameters) {
  storage_release(parameters->storage);
  free(parameters->values);
  *parameters = (Parameters){0};
}

/* Finite, so that coincident points are at no distance whatever sigma is; and not zero. */
static double scale_of(double sigma, MirroredType type) {
  if (type == MIRRORED_FLOAT32) return fmax(fmin(1 / sigma, FLT_MAX), FLT_TRUE_MIN);
  return fmin(1 / sigma, DBL_MAX);
}

static MirroredStatus store(Parameters *made, MirroredContext *context) {
  TRY(storage_create(context, made->bytes, &made->storage));
  HostAccess access;
  TRY(host_access_begin(&access, storage_span(made->storage), MIRRORED_WRITE));
  memcpy(access.data, made->values, made->bytes);
  host_access_end(&access);
  return MIRRORED_OK;
}

static MirroredStatus keep(Parameters *parameters, MirroredContext *context,
                           const PairProblem *problem, size_t count) {
  Parameters made = {.bytes = count * type_info(problem->type)->size};
  if (count && !(made.values = malloc(made.bytes))) return FAIL_HOST_MEMORY("a formula's numbers");
  for (size_t i = 0; i < count; i++) {
    double number = problem->formula.numbers[i];
    if (problem->formula.kind != FORMULA_USER) number = scale_of(number, problem->type);
    if (problem->type == MIRRORED_FLOAT32) {
      ((float *)made.values)[i] = (float)number;
    } else {
      ((double *)made.values)[i] = number;
    }
  }
  bool is_new = made.bytes != parameters->bytes ||
                (count && memcmp(made.values, parameters->values, made.bytes) != 0);
  MirroredStatus status = is_new && count ? store(&made, context) : MIRRORED_OK;
  if (is_new && status == MIRRORED_OK) {
    parameters_free(parameters);
    *parameters = made;
  } else {
    parameters_free(&made);
  }
  return status;
}

/* One sigma goes into the rate and costs nothing, unless the squares of unscaled differences could
 * leave the type's range while they still matter. */
static void set_decay(const PairProblem *problem, Call *call) {
  const Formula *formula = &problem->formula;
  double unit = 1; /* the length that stands for sigma in a measure */
  if (formula->count != 1) {
    call->number_count = formula->count;
    call->is_special = true;
  } else if (formula->numbers[0] < 0x1p-30 || formula->numbers[0] > 0x1p30) {
    call->factor = scale_of(formula->numbers[0], problem->type);
    call->is_special = true;
  } else {
    unit = formula->numbers[0];
  }
  double twice_nu = formula->kind == FORMULA_MATERN_5_2   ? 5
                    : formula->kind == FORMULA_MATERN_3_2 ? 3
                                                          : 1;
  call->rate = formula->kind == FORMULA_GAUSSIAN ? M_LOG2E / (2 * unit * unit)
                                                 : M_LOG2E * sqrt(twice_nu) / unit;
  call->reach =
      (problem->type == MIRRORED_FLOAT32 ? FLT_MAX_EXP - 1 : DBL_MAX_EXP - 1) / call->rate;
  call->near = formula->kind == FORMULA_LAPLACIAN ? 0 : 2 * unit * unit / twice_nu;
}

static void set_polynomial(const Formula *formula, Call *call) {
  call->rate = formula->scale;
  call->offset = formula->offset;
  call->degree = call->top_bit = formula->degree;
  while (call->top_bit & (call->top_bit - 1)) call->top_bit &= call->top_bit - 1;
}

MirroredStatus parameters_set(Parameters *parameters, MirroredContext *context,
                              const PairProblem *problem, Call *call) {
  call->factor = 1;
  switch (problem->formula.kind) {
  case FORMULA_USER: call->number_count = problem->formula.count; break;
  case FORMULA_POLYNOMIAL: set_polynomial(&problem->formula, call); break;
  default: set_decay(problem, call);
  }
  TRY(keep(parameters, context, problem, call->number_count));
  if (parameters->storage)
    call->numbers = (Use){storage_span(parameters->storage), MIRRORED_READ, "parameters"};
  return MIRRORED_OK;
}
