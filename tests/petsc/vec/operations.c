#include "petsc/vec/operations.h"

#include "petsc/vec/line.h"

const char *operation_name(Operation operation) {
#define OPERATION_NAME(name) #name,
  static const char *const names[] = {EACH_OPERATION(OPERATION_NAME)};
  return names[operation];
}

/* Only the first rank adds, to the first entry and to the last. */
static void set_values(const Operands *o) {
  PetscInt total;
  PETSC_OK(VecGetSize(o->w, &total));
  if (my_rank == 0) PETSC_OK(VecSetValues(o->w, 2, (PetscInt[]){0, total - 1}, o->a, ADD_VALUES));
  PETSC_OK(VecAssemblyBegin(o->w));
  PETSC_OK(VecAssemblyEnd(o->w));
}

static void reduce_in_two_halves(Operands *o) {
  PetscReal norm;
  PetscInt count = PetscMin(o->count, MOST_OPERANDS - 3);
  PETSC_OK(VecDotBegin(o->w, o->x, &o->results[0]));
  PETSC_OK(VecTDotBegin(o->w, o->y, &o->results[1]));
  PETSC_OK(VecNormBegin(o->w, NORM_2, &norm));
  PETSC_OK(VecMDotBegin(o->w, count, o->many, &o->results[3]));
  PETSC_OK(VecDotEnd(o->w, o->x, &o->results[0]));
  PETSC_OK(VecTDotEnd(o->w, o->y, &o->results[1]));
  PETSC_OK(VecNormEnd(o->w, NORM_2, &norm));
  PETSC_OK(VecMDotEnd(o->w, count, o->many, &o->results[3]));
  o->results[2] = norm;
}

static void find_extremes(Operands *o) {
  PetscReal values[4];
  PetscInt places[2];
  PETSC_OK(VecMax(o->w, &places[0], &values[0]));
  PETSC_OK(VecMin(o->w, &places[1], &values[1]));
  PETSC_OK(VecMax(o->x, NULL, &values[2]));
  PETSC_OK(VecMin(o->x, NULL, &values[3]));
  for (int i = 0; i < 4; i++) o->results[i] = values[i];
  for (int i = 0; i < 2; i++) o->results[4 + i] = (PetscReal)places[i];
}

static void scale_local_vector(const Operands *o) {
  Vec local;
  PETSC_OK(VecCreateLocalVector(o->w, &local));
  PETSC_OK(VecGetLocalVector(o->w, local));
  PETSC_OK(VecScale(local, o->a[0]));
  PETSC_OK(VecRestoreLocalVector(o->w, local));
  PETSC_OK(VecDestroy(&local));
}

static void set_random(const Operands *o) {
  PetscRandom random;
  PETSC_OK(PetscRandomCreate(PETSC_COMM_WORLD, &random));
  PETSC_OK(PetscRandomSetType(random, PETSCRANDER48));
  PETSC_OK(VecSetRandom(o->w, random));
  PETSC_OK(PetscRandomDestroy(&random));
}

/* w += a x, through an array that stands in for w's own. */
static void add_placed(const Operands *o) {
  PetscInt rows;
  PetscScalar *entries;
  PETSC_OK(VecGetLocalSize(o->w, &rows));
  PetscScalar *mine = test_allocate((size_t)rows, sizeof *mine);
  if (o->w == o->x) return;
  PETSC_OK(VecPlaceArray(o->w, mine));
  PETSC_OK(VecAXPY(o->w, o->a[0], o->x));
  PETSC_OK(VecResetArray(o->w));
  PETSC_OK(VecGetArray(o->w, &entries));
  for (PetscInt i = 0; i < rows; i++) entries[i] += mine[i];
  PETSC_OK(VecRestoreArray(o->w, &entries));
}

static void take_logarithm(const Operands *o) {
  PETSC_OK(VecAbs(o->w));
  PETSC_OK(VecShift(o->w, NUMBER(1, 1)));
  PETSC_OK(VecLog(o->w));
}

#if PETSC_VERSION_GE(3, 20, 0)

static PetscErrorCode scale_and_add(Operands *o) {
  return VecMAXPBY(o->w, o->count, o->a, o->a[MOST_OPERANDS - 1], o->many);
}

/* The scalars choose the norm, and which Vecs are given. */
static PetscErrorCode weigh_errors(Operands *o) {
  bool choices[5];
  for (int i = 0; i < 5; i++) choices[i] = PetscRealPart(o->a[i]) > 0;
  PetscReal norms[3];
  PetscInt counts[3];
  PetscErrorCode code = VecErrorWeightedNorms(
      o->w, o->x, choices[0] ? o->y : NULL, choices[1] ? NORM_2 : NORM_INFINITY, 0.5,
      choices[2] ? o->many[0] : NULL, 0.25, choices[3] ? o->many[1] : NULL, choices[4] ? 1.5 : -1,
      &norms[0], &counts[0], &norms[1], &counts[1], &norms[2], &counts[2]);
  for (int i = 0; !code && i < 3; i++)
    o->results[i] = norms[i], o->results[3 + i] = (PetscReal)counts[i];
  return code;
}

#else

static PetscErrorCode scale_and_add(Operands *o) {
  PETSC_OK(VecScale(o->w, o->a[MOST_OPERANDS - 1]));
  return VecMAXPY(o->w, o->count, o->a, o->many);
}

/* Until then it is no operation of a Vec. */
static PetscErrorCode weigh_errors(Operands *o) {
  (void)o;
  return 0;
}

#endif

static PetscErrorCode apply(Operation operation, Operands *o, PetscReal *reals, PetscBool *flag) {
  switch (operation) {
  case SET: return VecSet(o->w, o->a[0]);
  case COPY: return VecCopy(o->x, o->w);
  case SWAP: return VecSwap(o->w, o->x);
  case SCALE: return VecScale(o->w, o->a[0]);
  case SHIFT: return VecShift(o->w, o->a[0]);
  case CONJUGATE: return VecConjugate(o->w);
  case AXPY: return VecAXPY(o->w, o->a[0], o->x);
  case AYPX: return VecAYPX(o->w, o->a[0], o->x);
  case AXPBY: return VecAXPBY(o->w, o->a[0], o->a[1], o->x);
  case WAXPY: return VecWAXPY(o->w, o->a[0], o->x, o->y);
  case AXPBYPCZ: return VecAXPBYPCZ(o->w, o->a[0], o->a[1], o->a[2], o->x, o->y);
  case MAXPY: return VecMAXPY(o->w, o->count, o->a, o->many);
  case MAXIMUM: return VecPointwiseMax(o->w, o->x, o->y);
  case MINIMUM: return VecPointwiseMin(o->w, o->x, o->y);
  case REAL_PART: return VecRealPart(o->w);
  case DOT: return VecDot(o->w, o->x, o->results);
  case TDOT: return VecTDot(o->w, o->x, o->results);
  case MDOT: return VecMDot(o->w, o->count, o->many, o->results);
  case MTDOT: return VecMTDot(o->w, o->count, o->many, o->results);
  case DOT_NORM: return VecDotNorm2(o->w, o->x, o->results, reals);
  case NORMS: return VecNorm(o->w, NORM_1_AND_2, reals);
  case SUM: return VecSum(o->w, o->results);
  case EQUAL: return VecEqual(o->w, o->x, flag);
  case GREATEST_RATIO: return VecMaxPointwiseDivide(o->w, o->x, reals);
  case PRODUCTS: return VecPointwiseMult(o->w, o->x, o->y);
  case QUOTIENTS: return VecPointwiseDivide(o->w, o->x, o->y);
  case RECIPROCAL: return VecReciprocal(o->w);
  case ABS: return VecAbs(o->w);
  case MAXIMUM_ABS: return VecPointwiseMaxAbs(o->w, o->x, o->y);
  case SQRT_ABS: return VecSqrtAbs(o->w);
  case NORMALIZE: return VecNormalize(o->w, reals);
  case SQUARE: return VecPow(o->w, 2);
  case EXP: return VecExp(o->w);
  case MAXPBY: return scale_and_add(o);
  case ERROR_NORMS: return weigh_errors(o);
  case LOG: take_logarithm(o); break;
  case PLACED: add_placed(o); break;
  case SET_VALUES: set_values(o); break;
  case SPLIT_REDUCTIONS: reduce_in_two_halves(o); break;
  case EXTREMES: find_extremes(o); break;
  case LOCAL_VECTOR: scale_local_vector(o); break;
  case RANDOM: set_random(o); break;
  case OPERATIONS: test_fail(__FILE__, __LINE__, "that is no operation");
  }
  return 0;
}

PetscErrorCode operation_apply(Operation operation, Operands *operands) {
  PetscReal reals[2] = {0, 0};
  PetscBool flag = PETSC_FALSE;
  PetscErrorCode code = apply(operation, operands, reals, &flag);
  operands->results[1] += reals[0];
  operands->results[2] += reals[1];
  operands->results[3] += flag ? 1 : 0;
  return code;
}
