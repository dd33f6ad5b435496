/* Takes the place of support/main.c in a program that mpiexec starts. */
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ranks.h"
#include "support/fixture.h"

/* Only there to end a hang; no test measures time. */
enum { TIMEOUT_SECONDS = 120 };

int my_rank, rank_count;

static TestEntry *entries, **last_entry = &entries;
static char running[256];
static bool skipped;

void test_register(TestEntry *entry) {
  *last_entry = entry;
  last_entry = &entry->next;
}

void test_skip(void) {
  skipped = true;
}

/* mpiexec ends the other ranks when this one fails. */
static void time_out(int signal) {
  static const char reason[] = "the time limit has passed\n";
  (void)signal;
  (void)!write(STDERR_FILENO, running, strlen(running));
  (void)!write(STDERR_FILENO, reason, sizeof reason - 1);
  _exit(EXIT_FAILURE);
}

/* Every failure of the harness arrives here. */
__attribute__((format(printf, 4, 5))) void __wrap__ck_assert_failed(const char *file, int line,
                                                                    const char *expression,
                                                                    const char *format, ...);
void __wrap__ck_assert_failed(const char *file, int line, const char *expression,
                              const char *format, ...) {
  (void)file, (void)line, (void)expression;
  char message[4096];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s%s\n", running, message);
  _exit(EXIT_FAILURE);
}

static bool is_picked(const TestEntry *entry) {
  const char *name = getenv("CK_RUN_CASE"), *suite = getenv("CK_RUN_SUITE");
  const char *file = strrchr(entry->test->file, '/');
  return test_runs_on(entry->where) && (!name || strcmp(name, entry->test->name) == 0) &&
         (!suite || (file && strncmp(file + 1, suite, strlen(suite)) == 0));
}

static void begin(const char *name, int turn) {
  snprintf(running, sizeof running, "%s:%d on rank %d of %d: ", name, turn, my_rank, rank_count);
  alarm(TIMEOUT_SECONDS);
  fixture_set_up();
  test_before_each();
}

/* Returns whether it counts. */
static bool run(const TTest *test, int turn) {
  begin(test->name, turn);
  skipped = false;
  test->fn(turn);
  fixture_tear_down();
  PMPI_Barrier(MPI_COMM_WORLD);
  return !skipped;
}

/* Open MPI loses memory in MPI_Init, and in modules that MPI_Finalize unloads, where no suppression
 * can name it. So LeakSanitizer, if it is there, ignores the first and looks before the second. */
__attribute__((weak)) void __lsan_do_leak_check(void);

int main(void) {
  fixture_choose_device();
  signal(SIGALRM, time_out);
  alarm(TIMEOUT_SECONDS);
  if (__lsan_disable) __lsan_disable();
  test_start_mpi();
  if (__lsan_enable) __lsan_enable();
  MPI_Comm_rank(MPI_COMM_WORLD, &my_rank);
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  ASSERT_THAT(rank_count <= MAX_RANKS, "there are more than %d ranks", MAX_RANKS);
  int ran = 0;
  fixture_hold_driver();
  for (const TestEntry *entry = entries; entry; entry = entry->next)
    for (int turn = 0; turn < entry->count && is_picked(entry); turn++)
      ran += run(entry->test, turn);
  ASSERT_THAT(ran > 0, "no test ran on \"%s\"", test_resource(NULL));
  fixture_release_driver();
  if (__lsan_do_leak_check) __lsan_do_leak_check();
  begin("the_end_of_mpi", 0);
  test_the_end_of_mpi();
  fixture_tear_down();
  /* In Check's words, for those who add up the totals. */
  if (my_rank == 0) printf("100%%: Checks: %d, Failures: 0, Errors: 0\n", ran + 1);
  return EXIT_SUCCESS;
}
