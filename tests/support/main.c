/* Runs the tests that have registered for this run's device. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/fixture.h"
#include "support/harness.h"

/* Only there to end a hang; no test measures time. */
enum { TIMEOUT_SECONDS = 240 };

enum { EXIT_SKIPPED = 77 };

static TestEntry *entries;

/* Sorted by file and line. */
void test_register(TestEntry *entry) {
  TestEntry **place = &entries;
  for (; *place; place = &(*place)->next) {
    int order = strcmp((*place)->test->file, entry->test->file);
    if (order > 0 || (order == 0 && (*place)->test->line > entry->test->line)) break;
  }
  entry->next = *place;
  *place = entry;
}

/* Check keeps the address of a suite's name. */
static Suite *suite_for_file(const char *path) {
  static char names[64][64];
  static size_t count;
  if (count == LENGTH(names)) abort();
  const char *slash = strrchr(path, '/');
  const char *file = slash ? slash + 1 : path;
  snprintf(names[count], sizeof names[count], "%.*s", (int)strcspn(file, "."), file);
  return suite_create(names[count++]);
}

static TCase *case_for_entry(const TestEntry *entry) {
  TCase *tcase = tcase_create(entry->test->name);
  tcase_set_timeout(tcase, TIMEOUT_SECONDS);
  tcase_add_checked_fixture(tcase, fixture_set_up, fixture_tear_down);
  tcase_add_loop_test_raise_signal(tcase, entry->test, entry->signal, 0, entry->count);
  return tcase;
}

int main(void) {
  fixture_choose_device();
  SRunner *runner = srunner_create(NULL);
  Suite *suite = NULL;
  const char *file = "";
  bool needs_double = false;
  for (const TestEntry *entry = entries; entry; entry = entry->next) {
    needs_double |= (entry->where & ANY_CUDA) == CUDA_DOUBLE_ONLY;
    if (!test_runs_on(entry->where)) continue;
    if (strcmp(file, entry->test->file) != 0) {
      file = entry->test->file;
      suite = suite_for_file(file);
      srunner_add_suite(runner, suite);
    }
    suite_add_tcase(suite, case_for_entry(entry));
  }
  if (srunner_fork_status(runner) == CK_NOFORK) fixture_hold_driver();
  srunner_run_all(runner, CK_ENV);
  fixture_release_driver();
  int ran = srunner_ntests_run(runner);
  int failed = srunner_ntests_failed(runner);
  srunner_free(runner);
  if (ran == 0 && needs_double && test_runs_on(CUDA_GPU_ONLY)) return EXIT_SKIPPED;
  if (ran == 0) fprintf(stderr, "no test ran on \"%s\"\n", test_resource(NULL));
  return ran > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* LeakSanitizer asks for this. It names the compilers inside the OpenCL drivers and not the drivers
 * themselves, so a buffer that is never released still counts. PoCL's compiler also
 * leaks an LLVM pass manager from a frame with no name; the library's C never calls `new`. */
const char *__lsan_default_suppressions(void);
const char *__lsan_default_suppressions(void) {
  return "leak:libLLVM\nleak:libclang-cpp\nleak:operator new\n";
}

/* Some tests ask for more memory than there is. And GCC 12's runtime now and then misreads the
 * thread-local block of a library from dlopen(), which crashes the leak check. */
const char *__asan_default_options(void);
const char *__asan_default_options(void) {
  return "allocator_may_return_null=1:intercept_tls_get_addr=0";
}

const char *__lsan_default_options(void);
const char *__lsan_default_options(void) {
  return "print_suppressions=0";
}
