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
