/* The operations that give numbers: each rank's on the active side, and then one collective. */
#include "array/ban.h"
#include "petsc/vec/formulas.h"

#define READS(vec) \
  { vec, MIRRORED_READ }
#define SUM(name) \
  { name, MIRRORED_REDUCE_SUM }
#define MAXIMUM(name) \
  { name, MIRRORED_REDUCE_MAX }

static bool is_sequential(Vec x) {
  return x->map->size == 1;
}

static PetscErrorCode combine(Vec x, void *values, PetscInt count, MPI_Datatype type, MPI_Op op) {
  PetscFunctionBegin;
  if (!is_sequential(x))
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, values, (PetscMPIInt)count, type, op,
                               PetscObjectComm((PetscObject)x)));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode reduce(MirroredReduction op, Vec x, MirroredScalar *result) {
  PetscFunctionBegin;
  Loans loans;
  PetscCall(loans_begin(&loans, x, USES(READS(x))));
  PetscCall(loans_end(&loans, mirrored_array_reduce(op, loans.arrays[0], result)));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Formulas with results, which stay on the active side until all can be read at once ---- */

static PetscErrorCode results_create(Vec x, MirroredType type, size_t count,
                                     MirroredArray **results) {
  PetscFunctionBegin;
  Mirror *mirror = NULL;
  PetscCall(mirror_get(x, &mirror));
  CALL_LOCAL(mirrored_array_create(mirror->context, type, 1, &count, results));
  mirrored_private_mark_internal(*results);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Reads the first few, unless code is a failure, which it raises. Destroys the results. */
static PetscErrorCode results_take(MirroredArray *results, PetscErrorCode code, size_t count,
                                   void *values) {
  PetscFunctionBegin;
  MirroredArray *wanted = NULL;
  const size_t bytes = count * mirrored_type_size(mirrored_array_type(results));
  MirroredStatus status = code ? MIRRORED_OK : mirrored_array_view(results, 0, count, &wanted);
  if (wanted) status = mirrored_array_read(wanted, bytes, values);
  mirrored_array_destroy(wanted);
  mirrored_array_destroy(results);
  PetscCall(code);
  CALL_LOCAL(status);
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* The first Vec is a VECMIRRORED. */
static PetscErrorCode run_into(MirroredArray *results, size_t first, const Formula *formula,
                               const PetscScalar *scalars, const Use *uses, size_t count) {
  PetscFunctionBegin;
  Loans loans;
  PetscCall(loans_begin(&loans, uses[0].vec, uses, count));
  PetscCall(loans_end(&loans, formula_run(formula, &loans, scalars, results, first)));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode evaluate(const Formula *formula, const PetscScalar *scalars,
                               MirroredType type, void *values, const Use *uses, size_t count) {
  PetscFunctionBegin;
  MirroredArray *results = NULL;
  size_t result_count = 0;
  while (formula->results[result_count].name) result_count++;
  PetscCall(results_create(uses[0].vec, type, result_count, &results));
  PetscCall(results_take(results, run_into(results, 0, formula, scalars, uses, count), result_count,
                         values));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Dot products ---- */

#define FOUR_DOTS(f) \
  "d0 = x * " f "(y0); d1 = x * " f "(y1); d2 = x * " f "(y2); d3 = x * " f "(y3);"
#define EIGHT_DOTS(f) \
  FOUR_DOTS(f) "d4 = x * " f "(y4); d5 = x * " f "(y5); d6 = x * " f "(y6); d7 = x * " f "(y7);"

#define DOT_FORMULAS(name, f)                                                                     \
  {                                                                                               \
    {name, FOUR_DOTS(f), .vecs = {"x", "y0", "y1", "y2", "y3"},                                   \
     .results = {SUM("d0"), SUM("d1"), SUM("d2"), SUM("d3")}},                                    \
        {name, EIGHT_DOTS(f), .vecs = {"x", "y0", "y1", "y2", "y3", "y4", "y5", "y6", "y7"},      \
         .results = {SUM("d0"), SUM("d1"), SUM("d2"), SUM("d3"), SUM("d4"), SUM("d5"), SUM("d6"), \
                     SUM("d7")}},                                                                 \
  }

/* Two kernels serve every count: a place that is left over repeats the last Vec. */
static PetscErrorCode run_dots(const Formula formulas[2], Vec x, PetscInt count, const Vec y[],
                               MirroredArray *results) {
  PetscFunctionBegin;
  for (PetscInt done = 0; done < count; done += MOST_FUSED) {
    const PetscInt taken = PetscMin(count - done, MOST_FUSED), width = taken > 4 ? 8 : 4;
    Use uses[MOST_USES] = {READS(x)};
    for (PetscInt i = 0; i < width; i++) uses[i + 1] = (Use)READS(y[done + PetscMin(i, taken - 1)]);
    PetscCall(
        run_into(results, (size_t)done, &formulas[width == 8], NULL, uses, (size_t)width + 1));
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode dots(const Formula formulas[2], Vec x, PetscInt count, const Vec y[],
                           PetscScalar *values) {
  PetscFunctionBegin;
  MirroredArray *results = NULL;
  PetscCall(results_create(x, SCALAR_TYPE, (size_t)count + MOST_FUSED, &results));
  PetscCall(results_take(results, run_dots(formulas, x, count, y, results), (size_t)count, values));
  PetscCall(PetscLogFlops(2.0 * (double)count * (double)x->map->n));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* PETSc conjugates the second Vec. */
static PetscErrorCode local_dot(Vec x, Vec y, PetscScalar *value) {
  PetscFunctionBegin;
  Loans loans;
  MirroredScalar result = {0};
  PetscCall(loans_begin(&loans, x, USES(READS(y), READS(x))));
  PetscCall(loans_end(&loans, mirrored_array_dot(loans.arrays[0], loans.arrays[1], &result)));
  *value = petsc_scalar_of(result);
  PetscCall(PetscLogFlops(2.0 * (double)x->map->n));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode local_mdot(Vec x, PetscInt count, const Vec y[], PetscScalar *values) {
  static const Formula formulas[] = DOT_FORMULAS("VecMDot", "CONJ");
  return count == 1 ? local_dot(x, y[0], values) : dots(formulas, x, count, y, values);
}

static PetscErrorCode local_mtdot(Vec x, PetscInt count, const Vec y[], PetscScalar *values) {
  static const Formula formulas[] = DOT_FORMULAS("VecMTDot", "");
  return PetscDefined(USE_COMPLEX) ? dots(formulas, x, count, y, values)
                                   : local_mdot(x, count, y, values);
}

static PetscErrorCode local_tdot(Vec x, Vec y, PetscScalar *value) {
  return local_mtdot(x, 1, &y, value);
}

static PetscErrorCode mdot(Vec x, PetscInt count, const Vec y[], PetscScalar *values) {
  PetscFunctionBegin;
  PetscCall(local_mdot(x, count, y, values));
  PetscCall(combine(x, values, count, MPIU_SCALAR, MPIU_SUM));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode mtdot(Vec x, PetscInt count, const Vec y[], PetscScalar *values) {
  PetscFunctionBegin;
  PetscCall(local_mtdot(x, count, y, values));
  PetscCall(combine(x, values, count, MPIU_SCALAR, MPIU_SUM));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode dot(Vec x, Vec y, PetscScalar *value) {
  return mdot(x, 1, &y, value);
}

static PetscErrorCode tdot(Vec x, Vec y, PetscScalar *value) {
  return mtdot(x, 1, &y, value);
}

static PetscErrorCode dot_and_square(Vec s, Vec t, PetscScalar *product, PetscScalar *square) {
  static const Formula formula = {"VecDotNorm2", "st = s * CONJ(t); tt = t * CONJ(t);",
                                  .vecs = {"s", "t"}, .results = {SUM("st"), SUM("tt")}};
  PetscFunctionBegin;
  PetscScalar values[2] = {0};
  PetscCall(evaluate(&formula, NULL, SCALAR_TYPE, values, USES(READS(s), READS(t))));
  PetscCall(combine(s, values, 2, MPIU_SCALAR, MPIU_SUM));
  *product = values[0];
  *square = values[1];
  PetscCall(PetscLogFlops(4.0 * (double)s->map->n));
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
  if (is_sequential(x)) PetscFunctionReturn(PETSC_SUCCESS);
  PetscReal *root = type == NORM_1_AND_2                       ? values + 1
                    : type == NORM_2 || type == NORM_FROBENIUS ? values
                                                               : NULL;
  if (root) *root *= *root;
  PetscCall(combine(x, values, type == NORM_1_AND_2 ? 2 : 1, MPIU_REAL,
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
  PetscCall(evaluate(&formulas[squares], scalars, REAL_TYPE, values,
                     USES(READS(u), READS(y), READS(e ? e : u), READS(atols ? atols : u),
                          READS(rtols ? rtols : u))));
  if (!squares) PetscCall(combine(u, values, 3, MPIU_REAL, MPIU_MAX));
  PetscCall(combine(u, squares ? values : values + 3, squares ? 6 : 3, MPIU_REAL, MPIU_SUM));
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
  PetscCall(combine(x, value, 1, MPIU_REAL, is_max ? MPIU_MAX : MPIU_MIN));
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
  PetscCall(evaluate(&formula, NULL, REAL_TYPE, value, USES(READS(x), READS(y))));
  *value = PetscMax(*value, 0);
  PetscCall(combine(x, value, 1, MPIU_REAL, MPIU_MAX));
  PetscCall(PetscLogFlops((double)x->map->n));
  PetscFunctionReturn(PETSC_SUCCESS);
}

void set_reduction_operations(VecOps ops) {
  ops->dot = dot;
  ops->tdot = tdot;
  ops->mdot = mdot;
  ops->mtdot = mtdot;
  ops->norm = norm;
  ops->dot_local = local_dot;
  ops->tdot_local = local_tdot;
  ops->mdot_local = local_mdot;
  ops->mtdot_local = local_mtdot;
  ops->norm_local = local_norm;
  ops->dotnorm2 = dot_and_square;
  ops->sum = local_sum;
  ops->max = maximum;
  ops->min = minimum;
  ops->maxpointwisedivide = greatest_quotient;
#if PETSC_VERSION_GE(3, 20, 0)
  ops->errorwnorm = error_norms;
#endif
}
