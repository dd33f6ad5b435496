/* How the host finds and starts the C compiler for its kernels. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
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
  setenv("MIRRORED_CC", write_script("it's my $cc (é 2)", ": > \"$WITNESS\"; exec cc \"$@\""), 1);
  ASSERT_OK(compute_constant(test_context(), 42));
  ck_assert_int_eq(access(witness, F_OK), 0);
}

TEST(the_compiler_may_have_arguments, HOST_ONLY) {
  setenv("MIRRORED_CC", " cc  --no-such-flag\r", 1);
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, compute_constant(test_context(), 42), "--no-such-flag");
  ck_assert_ptr_null(strchr(mirrored_last_error(), '\r'));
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
  const char *folder = test_path(test_folder(), "fichiers éphémères");
  ck_assert_int_eq(mkdir(folder, 0700), 0);
  setenv("TMPDIR", folder, 1);
  ASSERT_OK(compute_constant(test_context(), 42));
  ck_assert_int_eq(rmdir(folder), 0);
}

/* The compiler plays a user who may write to the parent of TMPDIR: when it has linked, it moves
 * TMPDIR away, and leaves a copy whose library is not ours. */
TEST(a_temporary_folder_that_is_replaced_is_not_loaded_from, HOST_ONLY) {
  setenv("MIRRORED_CACHE_SIZE", "0", 1);
  const char *parent = test_folder();
  const char *folder = test_path(parent, "tmp");
  ck_assert(chmod(parent, 0777) == 0 && mkdir(folder, 0700) == 0);
  setenv("TMPDIR", folder, 1);
  setenv("MIRRORED_CC",
         write_script("swapping",
                      "cc \"$@\" || exit; case $* in *-shared*)\n"
                      "  mv \"$TMPDIR\" \"$TMPDIR.old\" && cp -R \"$TMPDIR.old\" \"$TMPDIR\" &&\n"
                      "  for file in \"$TMPDIR\"/*/*.so; do echo other > \"$file\"; done\n"
                      "esac"),
         1);
  ASSERT_OK(compute_constant(test_context(), 42));
  ck_assert_int_eq(access(test_path(parent, "tmp.old"), F_OK), 0);
}

TEST(a_temporary_folder_that_is_missing_gives_way_to_tmp, HOST_ONLY) {
  setenv("TMPDIR", test_path(test_folder(), "missing"), 1);
  ASSERT_OK(compute_constant(test_context(), 42));
}

TEST(a_limit_on_the_size_of_files_is_an_error_and_not_a_signal, HOST_ONLY) {
  use_empty_cache();
  MirroredContext *first = test_open(NULL);
  TEST_DEFER(first);
  ASSERT_OK(compute_constant(first, 42));
  struct rlimit usual;
  ASSERT_THAT(getrlimit(RLIMIT_FSIZE, &usual) == 0 &&
                  setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max}) == 0,
              "cannot set the limit");
  MirroredStatus status = compute_constant(test_context(), 42);
  setrlimit(RLIMIT_FSIZE, &usual);
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, status, "cannot write", "too large");
  ASSERT_OK(compute_constant(test_context(), 42));
}

TEST(an_application_may_ignore_its_children, HOST_ONLY) {
  setenv("MIRRORED_CC", "cc", 1); /* ccache cannot run so */
  use_empty_cache();
  signal(SIGCHLD, SIG_IGN);
  ASSERT_OK(compute_constant(test_context(), 42));
  setenv("MIRRORED_CC", write_script("broken", "echo no room >&2; exit 1"), 1);
  MirroredContext *context = test_open(NULL);
  TEST_DEFER(context);
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, compute_constant(context, 42), "no room");
}
