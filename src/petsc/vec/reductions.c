/* The norms, sums and extremes of a Vec: each rank's on the active side, then one collective. */
#include "petsc/vec/results.h"

static PetscErrorCode reduce(MirroredReduction op, Vec x, MirroredScalar *result) {
  PetscFunctionBegin;
  Loans loans;
  PetscCall(loans_begin(&loans, x, USES(READS(x))));
  PetscCall(loans_end(&loans, mirrored_array_reduce(op, loans.arrays[0], result)));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Norms ---- */

static PetscErrorCode local_norm(Vec x, NormType type, PetscReal *values) {
  PetscFunctionBegin;
  MirroredScalar result = {0};
  PetscCall(reduce(type == NORM_1 || type == NORM_1_AND_2 ? MIRRORED_REDUCE_NORM_1
                   : type == NORM_INFINITY                ? MIRRORED_REDUCE_NORM_INFINITY
                                                          : MIRRORED_REDUCE_NORM_2,
                   x, &result));
  values[0] = (PetscReal)result.real;
  if (type == NORM_1_AND_2) PetscCall(local_norm(x, NORM_2, values + 1));
  PetscCall(
      PetscLogFlops((type == NORM_2 || type == NORM_FROBENIUS ? 2.0 : 1.0) * (double)x->map->n));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode norm(Vec x, NormType type, PetscReal *values) {
  PetscFunctionBegin;
  PetscCall(local_norm(x, type, values));
  if (x->map->size == 1) PetscFunctionReturn(PETSC_SUCCESS);
  PetscReal *root = type == NORM_1_AND_2                       ? values + 1
                    : type == NORM_2 || type == NORM_FROBENIUS ? values
                                                               : NULL;
  if (root) *root *= *root;
  PetscCall(results_combine(x, values, type == NORM_1_AND_2 ? 2 : 1, MPIU_REAL,
                            type == NORM_INFINITY ? MPIU_MAX : MPIU_SUM));
  if (root) *root = PetscSqrtReal(*root);
  PetscFunctionReturn(PETSC_SUCCESS);
}

#if PETSC_VERSION_GE(3, 20, 0)

extern const char error_norms_text[];

#define ERROR_FORMULA(KIND)                                                          \
  {                                                                                  \
    "VecErrorWeightedNorms",                                                         \
        error_norms_text, .vecs = {"u", "y", "e", "atols", "rtols"},                 \
                          .scalars = {"has_e", "has_atols",     "has_rtols", "atol", \
                                      "rtol",  "ignored_below", "squares"},          \
                          .results = {                                               \
                            KIND("both_norm"),                                       \
                            KIND("absolute_norm"),                                   \
                            KIND("relative_norm"),                                   \
                            SUM("both_count"),                                       \
                            SUM("absolute_count"),                                   \
                            SUM("relative_count")                                    \
                          }                                                          \
  }

/* u stands in for a Vec that is absent. */
static PetscErrorCode error_norms(Vec u, Vec y, Vec e, NormType type, PetscReal atol, Vec atols,
                                  PetscReal rtol, Vec rtols, PetscReal ignored_below,
                                  PetscReal *both_norm, PetscInt *both_count,
                                  PetscReal *absolute_norm, PetscInt *absolute_count,
                                  PetscReal *relative_norm, PetscInt *relative_count) {
  static const Formula formulas[] = {ERROR_FORMULA(MAXIMUM), ERROR_FORMULA(SUM)};
  PetscFunctionBegin;
  const bool squares = type == NORM_2;
  const PetscScalar scalars[] = {!!e, !!atols, !!rtols, atol, rtol, ignored_below, squares};
  PetscReal values[6] = {0};
  PetscCall(results_evaluate(&formulas[squares], scalars, REAL_TYPE, values,
                             USES(READS(u), READS(y), READS(e ? e : u), READS(atols ? atols : u),
                                  READS(rtols ? rtols : u))));
  if (!squares) PetscCall(results_combine(u, values, 3, MPIU_REAL, MPIU_MAX));
  PetscCall(
      results_combine(u, squares ? values : values + 3, squares ? 6 : 3, MPIU_REAL, MPIU_SUM));
  PetscReal *const norms[] = {both_norm, absolute_norm, relative_norm};
  PetscInt *const counts[] = {both_count, absolute_count, relative_count};
  for (size_t i = 0; i < 3; i++) {
    *norms[i] = squares ? PetscSqrtReal(values[i]) : PetscMax(values[i], 0);
    *counts[i] = (PetscInt)values[3 + i];
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

#endif

/* ---- The rest ---- */

/* VecSum adds the ranks' parts itself. */
static PetscErrorCode local_sum(Vec x, PetscScalar *value) {
  PetscFunctionBegin;
  MirroredScalar result = {0};
  PetscCall(reduce(MIRRORED_REDUCE_SUM, x, &result));
  *value = petsc_scalar_of(result);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* The host looks for a place, or among real parts. */
static PetscErrorCode extreme(bool is_max, Vec x, PetscInt *place, PetscReal *value) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  PetscCall(mirror_get(x, &mirror));
  if (place || PetscDefined(USE_COMPLEX))
    PetscFunctionReturn((is_max ? mirror->host.max : mirror->host.min)(x, place, value));
  MirroredScalar result = {.real = is_max ? PETSC_MIN_REAL : PETSC_MAX_REAL};
  if (x->map->n) PetscCall(reduce(is_max ? MIRRORED_REDUCE_MAX : MIRRORED_REDUCE_MIN, x, &result));
  *value = (PetscReal)result.real;
  PetscCall(results_combine(x, value, 1, MPIU_REAL, is_max ? MPIU_MAX : MPIU_MIN));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode maximum(Vec x, PetscInt *place, PetscReal *value) {
  return extreme(true, x, place, value);
}

static PetscErrorCode minimum(Vec x, PetscInt *place, PetscReal *value) {
  return extreme(false, x, place, value);
}

static PetscErrorCode greatest_quotient(Vec x, Vec y, PetscReal *value) {
  static const Formula formula = {"VecMaxPointwiseDivide", "most = y != 0 ? ABS(x / y) : ABS(x);",
                                  .vecs = {"x", "y"}, .results = {MAXIMUM("most")}};
  PetscFunctionBegin;
  PetscCall(results_evaluate(&formula, NULL, REAL_TYPE, value, USES(READS(x), READS(y))));
  *value = PetscMax(*value, 0);
  PetscCall(results_combine(x, value, 1, MPIU_REAL, MPIU_MAX));
  PetscCall(PetscLogFlops((double)x->map->n));
  PetscFunctionReturn(PETSC_SUCCESS);
}

void set_reduction_operations(VecOps ops) {
  ops->norm = norm;
  ops->norm_local = local_norm;
  ops->sum = local_sum;
  ops->max = maximum;
  ops->min = minimum;
  ops->maxpointwisedivide = greatest_quotient;
#if PETSC_VERSION_GE(3, 20, 0)
  ops->errorwnorm = error_norms;
#endif
}
