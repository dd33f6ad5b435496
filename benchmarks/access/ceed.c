#include "harness/harness.h"
#include "peers.h"

#ifdef HAVE_CEED
#include <ceed.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static CeedVector vector_of_ones(void) {
  Ceed ceed;
  CeedVector vector;
  CHECK_PEER(CeedInit("/cpu/self", &ceed));
  CHECK_PEER(CeedVectorCreate(ceed, LENGTH, &vector));
  CHECK_PEER(CeedVectorSetValue(vector, 1));
  CHECK_PEER(CeedDestroy(&ceed));
  return vector;
}

static double run(void *state) {
  CeedVector vector = state;
  size_t ones = 0;
  double start = now();
  for (int i = 0; i < PAIRS; i++) {
    const CeedScalar *values;
    CHECK_PEER(CeedVectorGetArrayRead(vector, CEED_MEM_HOST, &values));
    ones += values[0] == 1;
    CHECK_PEER(CeedVectorRestoreArrayRead(vector, &values));
  }
  double seconds = now() - start;
  if (ones != PAIRS) fail("libCEED read a wrong value");
  return seconds / PAIRS;
}

/* The library in libCEED's wheel was compiled for AVX-512, so a child process tries it first. */
static bool suits_this_processor(void) {
  pid_t child = fork();
  if (child == 0) {
    run(vector_of_ones());
    _exit(0);
  }
  int outcome;
  if (child < 0 || waitpid(child, &outcome, 0) < 0) fail("cannot start a process");
  if (!WIFSIGNALED(outcome) || WTERMSIG(outcome) != SIGILL) return true;
  fprintf(stderr, "  this libCEED uses instructions that the processor lacks\n");
  return false;
}
#endif

Side ceed_open(void) {
  Side side = {.name = "libCEED"};
#ifdef HAVE_CEED
  if (suits_this_processor()) {
    side.run = run;
    side.state = vector_of_ones();
  }
#endif
  return side;
}

void ceed_close(const Side *side) {
  if (!side->run) return;
#ifdef HAVE_CEED
  CeedVector vector = side->state;
  CHECK_PEER(CeedVectorDestroy(&vector));
#endif
}
