/* The dot products of a Vec, with one other or with many. */
#include "petsc/vec/results.h"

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
    PetscCall(results_compute(results, (size_t)done, &formulas[width == 8], NULL, uses,
                              (size_t)width + 1));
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
  PetscCall(results_combine(x, values, count, MPIU_SCALAR, MPIU_SUM));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode mtdot(Vec x, PetscInt count, const Vec y[], PetscScalar *values) {
  PetscFunctionBegin;
  PetscCall(local_mtdot(x, count, y, values));
  PetscCall(results_combine(x, values, count, MPIU_SCALAR, MPIU_SUM));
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
  PetscCall(results_evaluate(&formula, NULL, SCALAR_TYPE, values, USES(READS(s), READS(t))));
  PetscCall(results_combine(s, values, 2, MPIU_SCALAR, MPIU_SUM));
  *product = values[0];
  *square = values[1];
  PetscCall(PetscLogFlops(4.0 * (double)s->map->n));
  PetscFunctionReturn(PETSC_SUCCESS);
}

void set_dot_operations(VecOps ops) {
  ops->dot = dot;
  ops->tdot = tdot;
  ops->mdot = mdot;
  ops->mtdot = mtdot;
  ops->dot_local = local_dot;
  ops->tdot_local = local_tdot;
  ops->mdot_local = local_mdot;
  ops->mtdot_local = local_mtdot;
  ops->dotnorm2 = dot_and_square;
}
