/* A fork leaves the host's worker threads behind. */
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/harness.h"

enum { COUNT = 100000, CHILD_SECONDS = 30 };

static bool doubles_and_closes(MirroredContext *context, MirroredArray *x) {
  MirroredScalar sum;
  return mirrored_array_scale(mirrored_scalar_real(2), x) == MIRRORED_OK &&
         mirrored_array_reduce(MIRRORED_REDUCE_SUM, x, &sum) == MIRRORED_OK &&
         sum.real == 2 * COUNT && mirrored_array_destroy(x) == MIRRORED_OK &&
         mirrored_context_destroy(context) == MIRRORED_OK;
}

TEST(a_forked_child_can_use_and_destroy_a_context_that_has_threads, HOST_ONLY) {
  MirroredContext *context = test_open("threads=3");
  MirroredArray *x = NULL;
  ASSERT_OK(mirrored_array_create(context, MIRRORED_FLOAT64, 1, (size_t[]){COUNT}, &x));
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(1), x));
  usleep(50000); /* so that the threads have stopped spinning, and wait on their condition */
  pid_t child = fork();
  if (child == 0) {
    (void)signal(SIGALRM, SIG_DFL);
    alarm(CHILD_SECONDS);
    _exit(!doubles_and_closes(context, x));
  }
  int outcome = -1;
  ck_assert_int_eq(waitpid(child, &outcome, 0), child);
  ck_assert_int_eq(outcome, 0);
  ck_assert(doubles_and_closes(context, x));
}
