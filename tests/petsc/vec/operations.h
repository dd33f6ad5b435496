/* PETSc's operations on Vecs behind one call, for the model to draw from. */
#ifndef TESTS_PETSC_VEC_OPERATIONS_H
#define TESTS_PETSC_VEC_OPERATIONS_H

#include <petscvec.h>

/* From PRODUCTS on, the results of whole numbers need not be small whole numbers. */
// clang-format off
#define EACH_OPERATION(X)                                                                    \
  X(SET) X(COPY) X(SWAP) X(SCALE) X(SHIFT) X(CONJUGATE) X(AXPY) X(AYPX) X(AXPBY) X(WAXPY)    \
  X(AXPBYPCZ) X(MAXPY) X(MAXIMUM) X(MINIMUM) X(SET_VALUES) X(REAL_PART) X(DOT) X(TDOT)       \
  X(MDOT) X(MTDOT) X(DOT_NORM) X(NORMS) X(SPLIT_REDUCTIONS) X(EXTREMES) X(SUM) X(EQUAL)      \
  X(GREATEST_RATIO) X(LOCAL_VECTOR) X(MAXPBY) X(ERROR_NORMS) X(PLACED) X(PRODUCTS)           \
  X(QUOTIENTS) X(RECIPROCAL) X(ABS) X(MAXIMUM_ABS) X(SQRT_ABS) X(NORMALIZE) X(SQUARE)        \
  X(RANDOM) X(EXP) X(LOG)
// clang-format on

#define OPERATION_ENTRY(name) name,
typedef enum { EACH_OPERATION(OPERATION_ENTRY) OPERATIONS, FIRST_INEXACT = PRODUCTS } Operation;

enum { MOST_OPERANDS = 11 };

/* An operation writes w, if anything; SWAP writes x too. */
typedef struct {
  Vec w, x, y, many[MOST_OPERANDS];
  PetscInt count; /* of many */
  PetscScalar a[MOST_OPERANDS], results[MOST_OPERANDS];
} Operands;

const char *operation_name(Operation operation);
PetscErrorCode operation_apply(Operation operation, Operands *operands);

#endif
