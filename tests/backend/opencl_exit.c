/* A process that ends with its context open and a kernel still queued. */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/harness.h"

enum { UNSHARED = 77 };

static const char slow[] = "for (volatile int i = 0; i < 100000000; i++) continue; x = 42;";

static const int32_t *result;

/* Stands for a destructor that the driver registers once the kernel is queued. */
static void fail_if_unfinished(void) {
#ifdef __GLIBC__
  if (*result != 42) _exit(EXIT_FAILURE);
#endif
}

/* The kernel writes straight into *shared, so the parent sees whether it ended. */
static void queue_and_exit(int32_t *shared) {
  static MirroredContext *context; /* static, so that they are no leaks */
  static MirroredArray *x;
  static MirroredExpression *expression;
  if (mirrored_context_create(test_resource(NULL), &context) ||
      mirrored_array_wrap_host(context, MIRRORED_INT32, 0, NULL, shared, &x))
    exit(EXIT_FAILURE);
  if (mirrored_array_availability(x) != MIRRORED_ON_BOTH) exit(UNSHARED);
  result = shared;
  exit(mirrored_expression_create(context, "slow", slow, &expression) ||
       mirrored_expression_set_array(expression, "x", x, MIRRORED_WRITE) ||
       mirrored_expression_run(expression) || atexit(fail_if_unfinished));
}

TEST(exit_lets_the_kernels_of_a_cpu_device_end, DRIVER_ONLY) {
  int32_t *shared =
      mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  ck_assert(shared != MAP_FAILED);
  pid_t child = fork();
  if (child == 0) queue_and_exit(shared);
  int outcome = -1;
  ck_assert_int_eq(waitpid(child, &outcome, 0), child);
  ck_assert(WIFEXITED(outcome));
  if (WEXITSTATUS(outcome) == UNSHARED) return;
  ck_assert_int_eq(WEXITSTATUS(outcome), 0);
  ck_assert_int_eq(*shared, 42);
}
