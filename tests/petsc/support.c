#include "petsc/support.h"

#include <stdio.h>
#include <string.h>

static char message[2048];

static PetscErrorCode keep_message(MPI_Comm comm, int line, const char *function, const char *file,
                                   PetscErrorCode code, PetscErrorType type, const char *text,
                                   void *user) {
  (void)comm, (void)line, (void)file, (void)user;
  if (type == PETSC_ERROR_INITIAL) snprintf(message, sizeof message, "%s (in %s)", text, function);
  return code;
}

const char *test_petsc_error(void) {
  return message;
}

static int open_calls;

void test_begin_petsc_call(void) {
  open_calls++;
}

PetscErrorCode test_end_petsc_call(PetscErrorCode code) {
  open_calls--;
  if (test_after_petsc_call) test_after_petsc_call(code);
  return code;
}

bool test_is_calling_petsc(void) {
  return open_calls > 0;
}

void test_check_petsc_failure(const char *file, int line, const char *call, PetscErrorCode code,
                              const char *const *fragments) {
  if (code == 0) test_fail(file, line, "%s did not fail", call);
  for (; *fragments; fragments++)
    if (!strstr(message, *fragments))
      test_fail(file, line, "the message \"%s\" lacks \"%s\"", message, *fragments);
}

static MirroredStatus destroy_object(void *handle) {
  PetscObject object = handle;
  PETSC_OK(PetscObjectDestroy(&object));
  return MIRRORED_OK;
}

void test_defer_petsc(void *object) {
  test_defer(object, destroy_object);
}

static MirroredStatus forget_default_context(void *unused) {
  (void)unused;
  PETSC_OK(PetscMirroredSetContext(NULL));
  return MIRRORED_OK;
}

void test_use_as_default_context(void) {
  PETSC_OK(PetscMirroredSetContext(test_context()));
  test_defer(NULL, forget_default_context);
}

/* ---- For mpi/runner.c ---- */

/* A debug build's stack is left deeper by each error, and would then complain of it. */
void test_start_mpi(void) {
  PETSC_OK(PetscOptionsSetValue(NULL, "-checkstack", "0"));
  PETSC_OK(PetscInitializeNoArguments());
  PETSC_OK(PetscPopSignalHandler());
  PETSC_OK(PetscPushErrorHandler(keep_message, NULL));
  PETSC_OK(PetscMirroredInitializePackage());
}

void test_before_each(void) {
  if (test_between_petsc_tests) test_between_petsc_tests();
  message[0] = '\0';
  PETSC_OK(PetscOptionsClear(NULL));
}

/* The package's own context is still open. */
void test_the_end_of_mpi(void) {
  MirroredContext *context = NULL;
  PETSC_OK(PetscOptionsSetValue(NULL, "-mirrored_device", "debug"));
  PETSC_OK(PetscMirroredGetContext(&context));
  ASSERT_THAT(strncmp(mirrored_context_resource(context), "debug", 5) == 0, "it is %s",
              mirrored_context_resource(context));
  PETSC_OK(PetscPopErrorHandler());
  PETSC_OK(PetscFinalize());
}
