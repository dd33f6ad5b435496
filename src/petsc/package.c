/* Registering with PETSc, and what lasts until PetscFinalize. */
#include "petsc/package.h"

#include <pthread.h>

#include "base/trace.h"
#include "petsc/errors.h"
#include "petsc/mat/mat.h"
#include "petsc/vec/formulas.h"

static bool is_initialized;
static MirroredContext *default_context;
static bool is_chosen; /* by PetscMirroredSetContext */

/* ---- Events ---- */

/* Events are matched across ranks by their order, so there is none for each loop's name. */
static const char *const names[] = {
    [MIRRORED_ACTIVITY_COPY_TO_DEVICE] = "MirroredToDevice",
    [MIRRORED_ACTIVITY_COPY_TO_HOST] = "MirroredToHost",
    [MIRRORED_ACTIVITY_LOOP] = "MirroredLoop",
    [MIRRORED_ACTIVITY_HALO_START] = "MirroredHaloBeg",
    [MIRRORED_ACTIVITY_HALO_FINISH] = "MirroredHaloEnd",
    [MIRRORED_ACTIVITY_BUILD] = "MirroredCompile",
};
enum { ACTIVITIES = sizeof names / sizeof names[0] };

static PetscLogEvent events[ACTIVITIES];
static pthread_t petsc_thread; /* PETSc's log is for one thread */

static void log_activity(MirroredActivity activity, bool begins, const char *name, size_t bytes,
                         void *user) {
  (void)user, (void)name, (void)bytes;
  if ((size_t)activity >= ACTIVITIES || !names[activity]) return;
  if (!pthread_equal(pthread_self(), petsc_thread)) return;
  PetscLogEvent event = events[activity];
  PetscErrorCode ignored =
      begins ? PetscLogEventBegin(event, 0, 0, 0, 0) : PetscLogEventEnd(event, 0, 0, 0, 0);
  (void)ignored, (void)event;
}

static PetscErrorCode register_events(void) {
  PetscFunctionBegin;
  PetscClassId class;
  PetscCall(PetscClassIdRegister("Mirrored", &class));
  for (size_t i = 0; i < ACTIVITIES; i++) {
    if (!names[i]) continue;
    PetscCall(PetscLogEventRegister(names[i], class, &events[i]));
    PetscCall(PetscLogEventSetCollective(events[i], PETSC_FALSE));
  }
  petsc_thread = pthread_self();
  CALL_LOCAL(mirrored_trace_add_listener(log_activity, NULL));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* ---- The package ---- */

static PetscErrorCode finalize(void) {
  PetscFunctionBegin;
  (void)mirrored_trace_remove_listener(log_activity, NULL);
  MirroredContext *context = default_context;
  default_context = NULL;
  is_initialized = is_chosen = false;
  CALL_LOCAL(mirrored_context_destroy(context));
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode PetscMirroredInitializePackage(void) {
  if (is_initialized) return PETSC_SUCCESS;
  PetscFunctionBegin;
  is_initialized = true;
  PetscCall(PetscRegisterFinalize(finalize));
  PetscCall(register_events());
  PetscCall(vec_register());
  PetscCall(mat_register());
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode PetscDLLibraryRegister_mirrored_petsc(void) {
  return PetscMirroredInitializePackage();
}

PetscErrorCode PetscMirroredGetContext(MirroredContext **context) {
  PetscFunctionBegin;
  CHECK_NOT_NULL(context);
  *context = NULL;
  PetscCall(PetscMirroredInitializePackage());
  if (!default_context) {
    char resource[PETSC_MAX_PATH_LEN] = "";
    PetscBool is_given = PETSC_FALSE;
    PetscCall(PetscOptionsGetString(NULL, NULL, "-mirrored_device", resource, sizeof resource,
                                    &is_given));
    PetscCheck(!is_given || *resource, PETSC_COMM_SELF, PETSC_ERR_USER_INPUT,
               "-mirrored_device needs a resource, such as opencl:0");
    CALL_LOCAL(mirrored_context_create(is_given ? resource : NULL, &default_context));
  }
  *context = default_context;
  PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode PetscMirroredSetContext(MirroredContext *context) {
  PetscFunctionBegin;
  PetscCall(PetscMirroredInitializePackage());
  if (context) CALL_LOCAL(mirrored_context_retain(context));
  MirroredContext *old = default_context;
  default_context = context;
  is_chosen = context != NULL;
  CALL_LOCAL(mirrored_context_destroy(old));
  PetscFunctionReturn(PETSC_SUCCESS);
}

/* A solver makes some of its work Vecs by name, and on another context they would cost copies. */
PetscErrorCode package_context_for_type(MirroredContext **context) {
  PetscFunctionBegin;
  PetscBool has_option = PETSC_FALSE;
  PetscCall(PetscOptionsHasName(NULL, NULL, "-mirrored_device", &has_option));
  *context = is_chosen || has_option ? NULL : formulas_latest_context();
  if (!*context) PetscCall(PetscMirroredGetContext(context));
  PetscFunctionReturn(PETSC_SUCCESS);
}
