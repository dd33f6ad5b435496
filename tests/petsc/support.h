/* Tests of libmirrored-petsc. They run on every rank as mpi/ranks.h says, between PetscInitialize
 * and PetscFinalize, with no options set. */
#ifndef TESTS_PETSC_SUPPORT_H
#define TESTS_PETSC_SUPPORT_H

#include <mirrored/petsc.h>

#include "mpi/ranks.h"

/* The message of PETSc's latest error. */
const char *test_petsc_error(void);

/* Around each call whose error code a test looks at. The second gives the code back. */
void test_begin_petsc_call(void);
PetscErrorCode test_end_petsc_call(PetscErrorCode code);
#define PETSC_CODE(call) (test_begin_petsc_call(), test_end_petsc_call(call))

/* For failures/, which alone defines the last two. */
bool test_is_calling_petsc(void);
__attribute__((weak)) void test_after_petsc_call(PetscErrorCode code);
__attribute__((weak)) void test_between_petsc_tests(void);

#define PETSC_OK(call) \
  ASSERT_THAT(PETSC_CODE(call) == 0, "%s failed: %s", #call, test_petsc_error())

/* The call fails, and the message has every one of the fragments that follow. */
#define PETSC_FAILS(call, ...)                                          \
  test_check_petsc_failure(__FILE__, __LINE__, #call, PETSC_CODE(call), \
                           (const char *[]){__VA_ARGS__, NULL})

void test_check_petsc_failure(const char *file, int line, const char *call, PetscErrorCode code,
                              const char *const *fragments);

/* Destroys any PetscObject after the test, in turn with those of TEST_DEFER. */
void test_defer_petsc(void *object);

/* Makes test_context() the one that types asked for by name use, until the test ends. */
void test_use_as_default_context(void);

#endif
