/* Our Mats against PETSc's AIJ. All that is made here is destroyed after the test. */
#ifndef TESTS_PETSC_MAT_COMPARE_H
#define TESTS_PETSC_MAT_COMPARE_H

#include "petsc/support.h"

/* The imaginary part is dropped where PetscScalar is real. */
static inline PetscScalar number(PetscReal real, PetscReal imaginary) {
#if defined(PETSC_USE_COMPLEX)
  return PetscCMPLX(real, imaginary);
#else
  (void)imaginary;
  return real;
#endif
}

/* From MatCreateVecs. Their values are written on the host, and depend on the seed and the row. */
Vec right_vec(Mat mat, int seed);
Vec left_vec(Mat mat, int seed);

void finish_assembly(Mat mat);
PetscObjectState state_of(Mat mat);

#define ASSERT_SAME_VEC(found, expected) check_same_vec(__FILE__, __LINE__, found, expected, 1)

/* After a solve, which leaves larger errors. */
#define ASSERT_NEAR_VEC(found, expected) check_same_vec(__FILE__, __LINE__, found, expected, 1e3)

/* They have the same sizes and block sizes, the same product and, if square, the same diagonal. */
#define ASSERT_SAME_MAT(found, expected) check_same_mat(__FILE__, __LINE__, found, expected)

void check_same_vec(const char *file, int line, Vec found, Vec expected, double slack);
void check_same_mat(const char *file, int line, Mat found, Mat expected);

#endif
