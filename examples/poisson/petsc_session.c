#include "petsc_session.h"

#include <mirrored/petsc.h>

#include <stdio.h>
#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

static char message[512];

const char *petsc_message(void) {
  return message;
}

/* Stands in for the handler that prints a traceback. PETSc calls it once for each stack frame. */
static PetscErrorCode keep_message(MPI_Comm comm, int line, const char *function, const char *file,
                                   PetscErrorCode code, PetscErrorType type, const char *text,
                                   void *user) {
  (void)comm, (void)line, (void)function, (void)file, (void)user;
  if (type == PETSC_ERROR_INITIAL)
    snprintf(message, sizeof message, "%s",
             code == PETSC_ERR_MEM || !text ? "out of memory" : text);
  return code;
}

/* By Open MPI's mpiexec, or by a launcher such as Slurm's. */
static bool was_launched(void) {
  return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

static void configure_lone_open_mpi(void) {
  /* Without these it starts a daemon and probes for networks that one process never uses. */
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
  /* Lone processes would all share one scratch folder, and one that ends would remove it under one
   * that is starting. */
  setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
}

/* Open MPI leaks while it starts, from plugins that it unloads before a leak could be traced to
 * them, so no suppression could name them. */
static PetscErrorCode initialise(int count, char **words) {
#ifdef __SANITIZE_ADDRESS__
  __lsan_disable();
#endif
  PetscErrorCode code = PetscInitialize(&count, &words, NULL, NULL);
#ifdef __SANITIZE_ADDRESS__
  __lsan_enable();
#endif
  return code;
}

bool petsc_begin(const Options *options) {
  if (!was_launched()) configure_lone_open_mpi();
  /* MPI would load every OpenCL driver, only to list the devices. */
  setenv("HWLOC_PLUGINS_BLACKLIST", "hwloc_opencl", 0);
  /* With threads, PETSc's partitioner cuts the mesh differently in each run. */
  setenv("SCOTCH_PTHREAD_NUMBER", "1", 0);

  /* PETSc keeps this command line, and takes -skip_petscrc from nowhere else. */
  enum { OWN_WORDS = 5 };
  static char *words[OWN_WORDS + 2 * MOST_PETSC_OPTIONS + 1] = {
      PROGRAM, "-skip_petscrc", "-no_signal_handler", "-options_left", "0"};
  int count = OWN_WORDS;
  for (int i = 0; i < options->petsc_count; i++) {
    words[count++] = options->petsc[i].name;
    if (options->petsc[i].value) words[count++] = options->petsc[i].value;
  }
  if (initialise(count, words) || PetscPushErrorHandler(keep_message, NULL) ||
      PetscMirroredInitializePackage())
    return FAIL("PETSc could not start");
  return true;
}

PetscErrorCode petsc_check_options_were_used(const Options *options) {
  PetscFunctionBeginUser;
  int used[MOST_PETSC_OPTIONS] = {0};
  for (int i = 0; i < options->petsc_count; i++) {
    PetscBool here;
    PetscCall(PetscOptionsUsed(NULL, options->petsc[i].name + 1, &here));
    used[i] = here;
  }
  PetscCallMPI(
      MPI_Allreduce(MPI_IN_PLACE, used, MOST_PETSC_OPTIONS, MPI_INT, MPI_MAX, PETSC_COMM_WORLD));
  for (int i = 0; i < options->petsc_count; i++)
    PetscCheck(used[i], PETSC_COMM_WORLD, PETSC_ERR_USER_INPUT,
               "nothing used the option \"%s\": it is misspelt, or is for another solver",
               options->petsc[i].name);
  PetscFunctionReturn(0);
}

void petsc_end(void) {
#ifdef __SANITIZE_ADDRESS__
  __lsan_do_leak_check(); /* now instead of at exit, since Open MPI also leaks as it ends */
#endif
  PetscPopErrorHandler();
  PetscFinalize();
}
