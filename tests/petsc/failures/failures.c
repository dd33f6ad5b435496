/* Runs beside the other tests, on one rank. When libmirrored-petsc calls PETSc, MPI or the core
 * from a place that has not been tried, the process forks, and in the child that call fails. The
 * test's own call to PETSc must then give an error too, and must neither crash nor hang. */
#include <dlfcn.h>
#include <execinfo.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "petsc/failures/stand_in.h"
#include "petsc/support.h"

enum {
  MOST_FRAMES = 64,
  PLACES = 1 << 14,
  PASSED = 100,        /* a child's exit code */
  MOST_LOOKS = 30,     /* up the stack, from one place in one test */
  CHILD_SECONDS = 100, /* only there to end a hang */
  LEAST_FAILURES = 500,
};

/* Where a call returns to. */
typedef struct {
  void *address;
  bool is_in_library, was_tried;
  size_t turn, looks;
} Place;

static Place places[PLACES];
static bool is_child;
static size_t turn, tried, lost;

static Dl_info describe(void *address) {
  Dl_info found = {0};
  dladdr(address, &found);
  return found;
}

static Place *find_place(void *address) {
  size_t i = (uintptr_t)address % PLACES;
  while (places[i].address && places[i].address != address) i = (i + 1) % PLACES;
  if (!places[i].address) {
    const char *file = describe(address).dli_fname;
    places[i].address = address;
    places[i].is_in_library = file && strstr(file, "/libmirrored-petsc.so");
  }
  return &places[i];
}

/* The error has to pass each of the library's frames, so any new one is worth a try. */
static bool take_new_places(void) {
  void *frames[MOST_FRAMES];
  bool has_new = false;
  for (int i = backtrace(frames, MOST_FRAMES); i-- > 0;) {
    Place *place = find_place(frames[i]);
    has_new |= place->is_in_library && !place->was_tried;
    place->was_tried = true;
  }
  return has_new;
}

static void judge(pid_t child, const char *name, void *site) {
  int outcome = 0;
  ASSERT_THAT(child > 0 && waitpid(child, &outcome, 0) == child, "there is no child");
  tried++;
  if (WIFEXITED(outcome) && WEXITSTATUS(outcome) == PASSED) return;
  lost++;
  fprintf(stderr, "a failure of %s, called at 0x%tx in the library, %s\n", name,
          (char *)site - 1 - (char *)describe(site).dli_fbase,
          WIFSIGNALED(outcome) ? strsignal(WTERMSIG(outcome)) : "is not reported");
}

static bool call_fails(const char *name, void *site) {
  if (is_child || !test_is_calling_petsc()) return false;
  Place *place = find_place(site);
  if (place->turn != turn) place->looks = 0;
  place->turn = turn;
  if (!place->is_in_library || ++place->looks > MOST_LOOKS || !take_new_places()) return false;
  pid_t child = fork();
  is_child = child == 0;
  if (is_child)
    alarm(CHILD_SECONDS);
  else
    judge(child, name, site);
  return is_child;
}

bool stand_in_fails(StandIn *stand_in, void *site) {
  if (!stand_in->real) {
    void *real = dlsym(RTLD_NEXT, stand_in->name);
    memcpy(&stand_in->real, &real, sizeof real);
  }
  if (!call_fails(stand_in->name, site)) return false;
  (void)mirrored_set_retain(NULL); /* so that the core has a message, as after any failure */
  return true;
}

/* There in a build by scripts/coverage, whose counts _exit() would lose. */
__attribute__((weak)) void __gcov_dump(void);

void test_after_petsc_call(PetscErrorCode code) {
  if (!is_child) return;
  if (__gcov_dump) __gcov_dump();
  _exit(code ? PASSED : EXIT_FAILURE);
}

void test_between_petsc_tests(void) {
  turn++;
}

/* PetscFree() calls through a pointer. */
static PetscErrorCode (*real_free)(void *, int, const char *, const char *);

static PetscErrorCode free_or_fail(void *memory, int line, const char *function, const char *file) {
  if (call_fails("PetscFree", __builtin_return_address(0))) return (PetscErrorCode)FOREIGN_FAILURE;
  return real_free(memory, line, function, file);
}

__attribute__((constructor)) static void stand_in_for_free(void) {
  real_free = PetscTrFree;
  PetscTrFree = free_or_fail;
}

__attribute__((destructor)) static void give_verdict(void) {
  ASSERT_THAT(lost == 0, "%zu of %zu failures did not reach the test", lost, tried);
  ASSERT_THAT(tried >= LEAST_FAILURES, "only %zu calls were made to fail", tried);
}
