/* The operations that write a Vec. As in PETSc's own, a coefficient of zero means that its Vec is
 * not read, so that no NaN there comes through. */
#include "petsc/vec/formulas.h"

/* flops is for each entry. */
static PetscErrorCode finish(Loans *loans, double flops, MirroredStatus outcome) {
  PetscFunctionBegin;
  PetscCall(loans_end(loans, outcome));
  PetscCall(PetscLogFlops(flops * (double)loans->owner->vec->map->n));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* The first Vec is a VECMIRRORED. */
static PetscErrorCode apply(const Formula *formula, double flops, const PetscScalar *scalars,
                            const Use *uses, size_t count) {
  PetscFunctionBegin;
  Loans loans;
  PetscCall(loans_begin(&loans, uses[0].vec, uses, count));
  PetscCall(finish(&loans, flops, formula_run(formula, &loans, scalars, NULL, 0)));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Moving values ---- */

static PetscErrorCode set(Vec x, PetscScalar value) {
  PetscFunctionBegin;
  Loans loans;
  PetscCall(loans_begin(&loans, x, USES(WRITES(x))));
  PetscCall(loans_end(&loans, mirrored_array_fill(scalar_of(value), loans.arrays[0])));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* Into a Vec that lives on the host, it is the host that copies. */
static PetscErrorCode copy(Vec x, Vec y) {
  PetscFunctionBegin;
  Mirror *from = NULL, *to = NULL;
  PetscCall(mirror_get(x, &from));
  PetscCall(mirror_find(y, &to));
  if (!to || to->context != from->context) PetscFunctionReturn(from->host.copy(x, y));
  Loans loans;
  PetscCall(loans_begin(&loans, x, USES(READS(x), WRITES(y))));
  PetscCall(loans_end(&loans, mirrored_array_copy(loans.arrays[0], loans.arrays[1])));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode swap(Vec x, Vec y) {
  static const Formula formula = {"VecSwap", "new_x = y; new_y = x;",
                                  .vecs = {"x", "y", "new_x", "new_y"}};
  if (x == y) return PETSC_SUCCESS;
  Mirror *first = NULL, *second = NULL;
  PetscFunctionBegin;
  PetscCall(mirror_get(x, &first));
  PetscCall(mirror_find(y, &second));
  if (!second || second->context != first->context) PetscFunctionReturn(first->host.swap(x, y));
  PetscCall(apply(&formula, 0, NULL, USES(READS(x), READS(y), WRITES(x), WRITES(y))));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- The axpy family ---- */

static PetscErrorCode scale(Vec x, PetscScalar a) {
  if (a == 0) return set(x, 0);
  PetscFunctionBegin;
  Loans loans;
  PetscCall(loans_begin(&loans, x, USES(UPDATES(x))));
  PetscCall(finish(&loans, 1, mirrored_array_scale(scalar_of(a), loans.arrays[0])));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* y = a x + b y */
static PetscErrorCode axpby(Vec y, PetscScalar a, PetscScalar b, Vec x) {
  if (a == 0) return b == 1 ? PETSC_SUCCESS : scale(y, b);
  PetscFunctionBegin;
  Loans loans;
  PetscCall(loans_begin(&loans, y, USES(READS(x), UPDATES(y))));
  MirroredArray **arrays = loans.arrays;
  PetscCall(finish(&loans,
                   b == 0             ? 1
                   : a == 1 || b == 1 ? 2
                                      : 3,
                   mirrored_array_axpby(scalar_of(a), arrays[0], scalar_of(b), arrays[1])));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode axpy(Vec y, PetscScalar a, Vec x) {
  return axpby(y, a, 1, x);
}

static PetscErrorCode aypx(Vec y, PetscScalar b, Vec x) {
  return axpby(y, 1, b, x);
}

/* z = a x + b y + c z */
static PetscErrorCode axpbypcz(Vec z, PetscScalar a, PetscScalar b, PetscScalar c, Vec x, Vec y) {
  PetscFunctionBegin;
  Loans loans;
  PetscCall(loans_begin(&loans, z, USES(READS(x), READS(y), UPDATES(z))));
  MirroredArray **arrays = loans.arrays;
  PetscCall(finish(&loans, c == 0 ? 3 - (b == 1) : 5,
                   mirrored_array_axpbypcz(scalar_of(a), arrays[0], scalar_of(b), arrays[1],
                                           scalar_of(c), arrays[2])));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* w = a x + y */
static PetscErrorCode waxpy(Vec w, PetscScalar a, Vec x, Vec y) {
  return a == 0 ? axpby(w, 1, 0, y) : axpbypcz(w, a, 1, 0, x, y);
}

/* Two kernels serve every count: a place that is left over repeats the last Vec, times zero. */
static PetscErrorCode maxpy(Vec y, PetscInt count, const PetscScalar *a, Vec *x) {
  static const Formula four = {"VecMAXPY", "y += a0 * x0 + a1 * x1 + a2 * x2 + a3 * x3;",
                               .vecs = {"y", "x0", "x1", "x2", "x3"},
                               .scalars = {"a0", "a1", "a2", "a3"}};
  static const Formula eight = {"VecMAXPY",
                                "y += a0 * x0 + a1 * x1 + a2 * x2 + a3 * x3;"
                                "y += a4 * x4 + a5 * x5 + a6 * x6 + a7 * x7;",
                                .vecs = {"y", "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7"},
                                .scalars = {"a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7"}};
  PetscFunctionBegin;
  for (PetscInt done = 0; done < count; done += MOST_FUSED) {
    const PetscInt taken = PetscMin(count - done, MOST_FUSED), width = taken > 4 ? 8 : 4;
    if (taken == 1) PetscFunctionReturn(axpy(y, a[done], x[done]));
    Use uses[MOST_USES] = {UPDATES(y)};
    PetscScalar scalars[MOST_FUSED];
    for (PetscInt i = 0; i < width; i++) {
      uses[i + 1] = (Use)READS(x[done + PetscMin(i, taken - 1)]);
      scalars[i] = i < taken ? a[done + i] : 0;
    }
    PetscCall(
        apply(width == 4 ? &four : &eight, 2.0 * (double)taken, scalars, uses, (size_t)width + 1));
  }
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- Pointwise ---- */

static PetscErrorCode multiply(Vec w, Vec x, Vec y) {
  PetscFunctionBegin;
  Loans loans;
  PetscCall(loans_begin(&loans, w, USES(READS(x), READS(y), WRITES(w))));
  MirroredArray **arrays = loans.arrays;
  PetscCall(finish(
      &loans, 1, mirrored_array_binary(MIRRORED_BINARY_MULTIPLY, arrays[0], arrays[1], arrays[2])));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* It is 0 in some versions of PETSc and 1 in others. */
static PetscErrorCode find_zero_over_zero(PetscScalar *quotient) {
  static PetscScalar known = -1;
  PetscFunctionBegin;
  if (known == -1) {
    Vec zero = NULL;
    PetscScalar value = 0;
    PetscCall(VecCreateSeqWithArray(PETSC_COMM_SELF, 1, 1, &value, &zero));
    PetscCall(zero->ops->pointwisedivide(zero, zero, zero));
    PetscCall(VecDestroy(&zero));
    known = value;
  }
  *quotient = known;
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode divide(Vec w, Vec x, Vec y) {
  static const Formula formula = {"VecPointwiseDivide",
                                  "if (y != 0) w = x / y; else if (x == 0) w = zero_over_zero;",
                                  .vecs = {"w", "x", "y"}, .scalars = {"zero_over_zero"}};
  PetscFunctionBegin;
  PetscScalar zero_over_zero = 0;
  PetscCall(find_zero_over_zero(&zero_over_zero));
  PetscCall(apply(&formula, 1, &zero_over_zero, USES(WRITES(w), READS(x), READS(y))));
  PetscFunctionReturn(PETSC_SUCCESS);
}

#define OF_TWO(function, name, statements)                                      \
  static PetscErrorCode function(Vec w, Vec x, Vec y) {                         \
    static const Formula formula = {name, statements, .vecs = {"w", "x", "y"}}; \
    return apply(&formula, 1, NULL, USES(WRITES(w), READS(x), READS(y)));       \
  }

OF_TWO(greater, "VecPointwiseMax", "w = REAL(x) < REAL(y) ? REAL(y) : REAL(x);")
OF_TWO(lesser, "VecPointwiseMin", "w = REAL(x) < REAL(y) ? REAL(x) : REAL(y);")
OF_TWO(greater_modulus, "VecPointwiseMaxAbs", "w = ABS(x) < ABS(y) ? ABS(y) : ABS(x);")

#define OF_ONE(function, name, statements)                            \
  static PetscErrorCode function(Vec x) {                             \
    static const Formula formula = {name, statements, .vecs = {"x"}}; \
    return apply(&formula, 1, NULL, USES(UPDATES(x)));                \
  }

OF_ONE(reciprocal, "VecReciprocal", "if (x != 0) x = 1 / x;")
OF_ONE(root_of_modulus, "VecSqrtAbs", "x = sqrt(ABS(x));")

static PetscErrorCode shift(Vec x, PetscScalar a) {
  static const Formula formula = {"VecShift", "x += a;", .vecs = {"x"}, .scalars = {"a"}};
  return apply(&formula, 1, &a, USES(UPDATES(x)));
}

static PetscErrorCode unary(MirroredUnary op, Vec x) {
  PetscFunctionBegin;
  Loans loans;
  PetscCall(loans_begin(&loans, x, USES(UPDATES(x))));
  PetscCall(loans_end(&loans, mirrored_array_unary(op, loans.arrays[0], loans.arrays[0])));
  PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode modulus(Vec x) {
  return unary(MIRRORED_UNARY_ABS, x);
}

static PetscErrorCode exponential(Vec x) {
  return unary(MIRRORED_UNARY_EXP, x);
}

static PetscErrorCode logarithm(Vec x) {
  return unary(MIRRORED_UNARY_LOG, x);
}

static PetscErrorCode conjugate(Vec x) {
  return PetscDefined(USE_COMPLEX) ? unary(MIRRORED_UNARY_CONJUGATE, x) : PETSC_SUCCESS;
}

void set_update_operations(VecOps ops) {
  ops->set = set;
  ops->copy = copy;
  ops->swap = swap;
  ops->scale = scale;
  ops->axpy = axpy;
  ops->aypx = aypx;
  ops->axpby = axpby;
  ops->waxpy = waxpy;
  ops->axpbypcz = axpbypcz;
  ops->maxpy = maxpy;
#if PETSC_VERSION_GE(3, 20, 0)
  ops->maxpby = NULL; /* so it is a scaling and a VecMAXPY */
#endif
  ops->pointwisemult = multiply;
  ops->pointwisedivide = divide;
  ops->pointwisemax = greater;
  ops->pointwisemin = lesser;
  ops->pointwisemaxabs = greater_modulus;
  ops->reciprocal = reciprocal;
  ops->sqrt = root_of_modulus;
  ops->shift = shift;
  ops->abs = modulus;
  ops->exp = exponential;
  ops->log = logarithm;
  ops->conjugate = conjugate;
}
