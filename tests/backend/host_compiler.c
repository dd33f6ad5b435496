/* How the host finds and starts the C compiler for its kernels. */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/constant.h"
#include "support/folders.h"
#include "support/harness.h"

static const char *write_script(const char *name, const char *commands) {
  return test_script(test_path(test_folder(), name), commands);
}

TEST(arrays_need_no_compiler_and_kernels_name_the_missing_one, HOST_ONLY | DEBUG_ONLY) {
  setenv("MIRRORED_CC", "/no/such/compiler", 1);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, TEST_DOUBLES(1, 2), 1, 2);
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, compute_constant(test_context(), 42), "no C compiler",
               "MIRRORED_CC", "/no/such/compiler");
  unsetenv("MIRRORED_CC");
  ASSERT_OK(compute_constant(test_context(), 42));
}

TEST(with_no_compiler_on_the_path_the_remedy_is_given, HOST_ONLY) {
  unsetenv("MIRRORED_CC");
  unsetenv("CC");
  setenv("PATH", test_folder(), 1);
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, compute_constant(test_context(), 42), "no C compiler",
               "PATH", "MIRRORED_CC");
}

TEST(a_device_needs_the_c_compiler_only_with_offloading_off, ANY_OPENCL) {
  setenv("MIRRORED_CC", "/no/such/compiler", 1);
  ASSERT_OK(compute_constant(test_context(), 42));
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, compute_constant(test_context(), 42), "no C compiler");
}

TEST(a_compilers_path_reaches_no_shell, HOST_ONLY) {
  use_empty_cache();
  const char *witness = test_path(test_folder(), "ran");
  setenv("WITNESS", witness, 1);
  setenv("MIRRORED_CC", write_script("it's my $cc (v2)", ": > \"$WITNESS\"; exec cc \"$@\""), 1);
  ASSERT_OK(compute_constant(test_context(), 42));
  ck_assert_int_eq(access(witness, F_OK), 0);
}

TEST(the_compiler_may_have_arguments, HOST_ONLY) {
  setenv("MIRRORED_CC", "cc  --no-such-flag", 1);
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, compute_constant(test_context(), 42), "--no-such-flag");
}

TEST(a_failing_compiler_gives_its_output, HOST_ONLY) {
  setenv("MIRRORED_CC", write_script("broken", "echo the licence has run out >&2; exit 1"), 1);
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, compute_constant(test_context(), 42), "\"constant\"",
               "the licence has run out");
}

TEST(a_compiler_that_makes_nothing_is_a_failure, HOST_ONLY) {
  setenv("MIRRORED_CC", write_script("idle", "exit 0"), 1);
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, compute_constant(test_context(), 42), "idle");
}

TEST(a_compiler_that_cannot_start_is_named, HOST_ONLY) {
  const char *path = write_script("empty", "");
  ck_assert_int_eq(truncate(path, 0), 0);
  setenv("MIRRORED_CC", path, 1);
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, compute_constant(test_context(), 42), "cannot start",
               path);
}

TEST(compiling_leaves_nothing_in_the_temporary_folder, HOST_ONLY) {
  use_empty_cache();
  const char *folder = test_path(test_folder(), "temporary files");
  ck_assert_int_eq(mkdir(folder, 0700), 0);
  setenv("TMPDIR", folder, 1);
  ASSERT_OK(compute_constant(test_context(), 42));
  ck_assert_int_eq(rmdir(folder), 0);
}

TEST(an_application_may_ignore_its_children, HOST_ONLY) {
  use_empty_cache();
  signal(SIGCHLD, SIG_IGN);
  ASSERT_OK(compute_constant(test_context(), 42));
  setenv("MIRRORED_CC", write_script("broken", "echo no room >&2; exit 1"), 1);
  MirroredContext *context = test_open(NULL);
  TEST_DEFER(context);
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, compute_constant(context, 42), "no room");
}
