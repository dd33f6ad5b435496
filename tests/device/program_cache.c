/* Compiled programs are kept in memory and on disk. Each new context stands for a new process,
 * since contexts share nothing but the disk. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/constant.h"
#include "support/folders.h"
#include "support/harness.h"

/* One device for each compiler. */
enum { COMPILERS = HOST_ONLY | DRIVER_ONLY | ANY_CUDA };

static uint64_t builds_in_new_context(int value) {
  MirroredContext *context = test_open(NULL);
  ASSERT_OK(compute_constant(context, value));
  uint64_t builds = mirrored_context_counter(context, MIRRORED_KERNEL_BUILDS);
  ASSERT_OK(mirrored_context_destroy(context));
  return builds;
}

static size_t count_files(const char *folder) {
  glob_t found = {0};
  size_t count = glob(test_path(folder, "*"), 0, NULL, &found) == 0 ? found.gl_pathc : 0;
  globfree(&found);
  return count;
}

static const char *only_file(const char *folder) {
  glob_t found = {0};
  ck_assert_int_eq(glob(test_path(folder, "*"), 0, NULL, &found), 0);
  ck_assert_uint_eq(found.gl_pathc, 1);
  const char *path = test_path(folder, strrchr(found.gl_pathv[0], '/') + 1);
  globfree(&found);
  return path;
}

static long size_of(const char *path) {
  struct stat file;
  ck_assert_int_eq(stat(path, &file), 0);
  return (long)file.st_size;
}

static void flip_bit(const char *path, long at) {
  FILE *file = fopen(path, "r+b");
  ASSERT_THAT(file && fseek(file, at, SEEK_SET) == 0, "cannot open %s", path);
  int byte = fgetc(file);
  ck_assert(fseek(file, at, SEEK_SET) == 0 && fputc(byte ^ 1, file) != EOF && fclose(file) == 0);
}

/* ---- Hits and misses ---- */

TEST(a_warm_start_compiles_nothing, ANY_DEVICE) {
  use_empty_cache();
  ck_assert_uint_eq(builds_in_new_context(42), 1);
  ck_assert_uint_eq(builds_in_new_context(42), 0);
}

TEST(a_context_remembers_its_programs_without_the_disk, COMPILERS) {
  const char *folder = use_empty_cache();
  ASSERT_OK(compute_constant(test_context(), 42));
  ck_assert_int_eq(unlink(only_file(folder)), 0);
  ASSERT_OK(compute_constant(test_context(), 42));
  ck_assert_uint_eq(test_counter(MIRRORED_KERNEL_BUILDS), 1);
}

TEST(each_side_of_a_device_has_its_own_entry, DRIVER_ONLY | ANY_CUDA) {
  const char *folder = use_empty_cache();
  ASSERT_OK(compute_constant(test_context(), 42));
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ASSERT_OK(compute_constant(test_context(), 42));
  ck_assert_uint_eq(count_files(folder), 2);
}

TEST(another_compiler_command_is_another_entry, HOST_ONLY) {
  use_empty_cache();
  setenv("MIRRORED_CC", "cc", 1);
  ck_assert_uint_eq(builds_in_new_context(42), 1);
  setenv("MIRRORED_CC", "cc -fwrapv", 1);
  ck_assert_uint_eq(builds_in_new_context(42), 1);
  setenv("MIRRORED_CC", "cc", 1);
  ck_assert_uint_eq(builds_in_new_context(42), 0);
}

TEST(a_compiler_that_was_upgraded_in_place_builds_again, HOST_ONLY) {
  use_empty_cache();
  const char *compiler = test_path(test_folder(), "compiler");
  setenv("MIRRORED_CC", test_script(compiler, "exec cc \"$@\""), 1);
  ck_assert_uint_eq(builds_in_new_context(42), 1);
  ck_assert_uint_eq(builds_in_new_context(42), 0);
  test_script(compiler, "exec cc -fwrapv \"$@\"");
  ck_assert_uint_eq(builds_in_new_context(42), 1);
}

/* ---- Entries that cannot be trusted ---- */

TEST(a_damaged_entry_is_rebuilt_and_replaced, COMPILERS) {
  const char *folder = use_empty_cache();
  builds_in_new_context(42);
  const char *entry = only_file(folder);
  for (int damage = 0; damage < 6; damage++) {
    long size = size_of(entry);
    if (damage == 0) flip_bit(entry, 0);
    if (damage == 1) flip_bit(entry, 100);
    if (damage == 2) flip_bit(entry, size - 1000);
    if (damage == 3) ck_assert_int_eq(truncate(entry, size - 1), 0);
    if (damage == 4) ck_assert_int_eq(truncate(entry, size + 1), 0);
    if (damage == 5) ck_assert_int_eq(truncate(entry, 0), 0);
    ASSERT_THAT(builds_in_new_context(42) == 1, "damage %d went unnoticed", damage);
  }
  ck_assert_uint_eq(builds_in_new_context(42), 0);
  ck_assert_uint_eq(count_files(folder), 1);
}

/* As if two sources had one hash. */
TEST(a_sound_entry_of_another_program_is_not_run, COMPILERS) {
  const char *elsewhere = use_empty_cache();
  builds_in_new_context(43);
  const char *folder = use_empty_cache();
  builds_in_new_context(42);
  ck_assert_int_eq(rename(only_file(elsewhere), only_file(folder)), 0);
  ck_assert_uint_eq(builds_in_new_context(42), 1);
}

TEST(an_entry_that_others_could_write_is_replaced, HOST_ONLY) {
  const char *folder = use_empty_cache();
  builds_in_new_context(42);
  ck_assert_int_eq(chmod(only_file(folder), 0660), 0);
  ck_assert_uint_eq(builds_in_new_context(42), 1);
  ck_assert_uint_eq(test_permissions(only_file(folder)), 0600);
}

TEST(a_folder_that_others_could_write_is_neither_read_nor_written, HOST_ONLY) {
  const char *folder = use_empty_cache();
  builds_in_new_context(42);
  ck_assert_int_eq(chmod(folder, 0777), 0);
  ck_assert_uint_eq(builds_in_new_context(42), 1);
  ck_assert_uint_eq(builds_in_new_context(43), 1);
  ck_assert_uint_eq(count_files(folder), 1);
}

/* ---- The folder ---- */

TEST(the_folder_is_created_by_the_first_build_and_is_private, HOST_ONLY) {
  umask(0);
  const char *parent = test_path(test_folder(), "a");
  const char *folder = test_path(parent, "b");
  setenv("MIRRORED_CACHE_DIR", folder, 1);
  ASSERT_VALUES(TEST_DOUBLES(1), 1);
  ck_assert_int_ne(access(parent, F_OK), 0);
  ASSERT_OK(compute_constant(test_context(), 42));
  ck_assert_uint_eq(test_permissions(parent), 0700);
  ck_assert_uint_eq(test_permissions(folder), 0700);
  ck_assert_uint_eq(test_permissions(only_file(folder)), 0600);
}

TEST(the_default_folder_is_in_the_xdg_cache, HOST_ONLY) {
  const char *home = test_folder();
  const char *xdg = test_folder();
  unsetenv("MIRRORED_CACHE_DIR");
  setenv("HOME", home, 1);
  setenv("XDG_CACHE_HOME", xdg, 1);
  builds_in_new_context(42);
  ck_assert_uint_eq(count_files(test_path(xdg, "mirrored")), 1);
  ck_assert_uint_eq(count_files(test_path(home, ".cache/mirrored")), 0);
  unsetenv("XDG_CACHE_HOME");
  builds_in_new_context(42);
  ck_assert_uint_eq(count_files(test_path(home, ".cache/mirrored")), 1);
}

TEST(a_tilde_that_no_shell_has_expanded_is_the_home_folder, HOST_ONLY) {
  const char *home = test_folder();
  setenv("HOME", home, 1);
  setenv("MIRRORED_CACHE_DIR", "~/mes données", 1);
  builds_in_new_context(42);
  ck_assert_uint_eq(count_files(test_path(home, "mes données")), 1);
  ck_assert_uint_eq(builds_in_new_context(42), 0);
}

TEST(kernels_run_where_no_folder_can_be_made, COMPILERS) {
  const char *file = test_script(test_path(test_folder(), "file"), "");
  setenv("MIRRORED_CACHE_DIR", test_path(file, "cache"), 1);
  ck_assert_uint_eq(builds_in_new_context(42), 1);
  ck_assert_uint_eq(builds_in_new_context(42), 1);
}

/* ---- Racing ---- */

/* Beyond the time limit of a test, so waiting in vain fails it. */
static void wait_long_for_others(void) {
  setenv("MIRRORED_CACHE_WAIT", "3600", 1);
}

static int exit_code_of(pid_t child) {
  int outcome = -1;
  ck_assert_int_eq(waitpid(child, &outcome, 0), child);
  ck_assert(WIFEXITED(outcome));
  return WEXITSTATUS(outcome);
}

enum { PROCESSES = 16 };

/* How many of the processes find it true. They are forked before this one opens a driver, whose
 * threads they would lack, and start together, when the pipe closes. */
static int count_in_processes(bool (*is_true)(void)) {
  enum { YES = 10, NO = 11 };
  int gate[2];
  ck_assert_int_eq(pipe(gate), 0);
  pid_t children[PROCESSES];
  for (size_t i = 0; i < PROCESSES; i++) {
    children[i] = check_fork();
    ck_assert_int_ge(children[i], 0);
    if (children[i] != 0) continue;
    close(gate[1]);
    ck_assert_int_eq(read(gate[0], &(char){0}, 1), 0);
    _exit(is_true() ? YES : NO);
  }
  close(gate[0]);
  close(gate[1]);
  int count = 0;
  for (size_t i = 0; i < PROCESSES; i++) {
    int code = exit_code_of(children[i]);
    ck_assert(code == YES || code == NO);
    count += code == YES;
  }
  return count;
}

static bool has_to_build(void) {
  uint64_t builds = builds_in_new_context(42);
  ck_assert_uint_eq(builds_in_new_context(42), 0);
  return builds > 0;
}

TEST(one_of_sixteen_processes_builds_for_all, COMPILERS) {
  const char *folder = use_empty_cache();
  wait_long_for_others();
  ck_assert_int_eq(count_in_processes(has_to_build), 1);
  ck_assert_uint_eq(count_files(folder), 1);
  ck_assert_uint_eq(builds_in_new_context(42), 0);
}

TEST(sixteen_processes_that_do_not_wait_fill_one_empty_cache, COMPILERS) {
  const char *folder = use_empty_cache();
  setenv("MIRRORED_CACHE_WAIT", "0", 1);
  ck_assert_int_ge(count_in_processes(has_to_build), 1);
  ck_assert_uint_eq(count_files(folder), 1);
  ck_assert_uint_eq(builds_in_new_context(42), 0);
}

static bool gets_the_compilers_log(void) {
  return compute_constant(test_context(), 42) == MIRRORED_ERROR_COMPILE &&
         strstr(mirrored_last_error(), "not today");
}

TEST(a_build_that_fails_gives_every_process_the_log_and_leaves_no_lock, HOST_ONLY) {
  const char *folder = use_empty_cache();
  wait_long_for_others();
  const char *compiler = test_path(test_folder(), "compiler");
  setenv("MIRRORED_CC", test_script(compiler, "sleep 0.2; echo not today >&2; exit 1"), 1);
  ck_assert_int_eq(count_in_processes(gets_the_compilers_log), PROCESSES);
  ck_assert_uint_eq(count_files(folder), 0);
}

/* A child that has been stopped, by its own compiler, in the middle of building 42. */
static pid_t start_stalled_build(const char *folder) {
  const char *compiler = test_path(test_folder(), "compiler");
  test_script(compiler, "if [ -n \"$STALL\" ]; then kill -STOP $PPID; exit 1; fi; exec cc \"$@\"");
  setenv("MIRRORED_CC", compiler, 1);
  setenv("TMPDIR", test_folder(), 1);
  pid_t child = check_fork();
  ck_assert_int_ge(child, 0);
  if (child == 0) {
    setenv("STALL", "1", 1);
    _exit(compute_constant(test_context(), 42) == MIRRORED_ERROR_COMPILE ? 0 : 1);
  }
  int outcome = 0;
  ck_assert(waitpid(child, &outcome, WUNTRACED) == child && WIFSTOPPED(outcome));
  ck_assert_ptr_nonnull(strstr(only_file(folder), ".lock"));
  return child;
}

static void resume(pid_t child) {
  ck_assert_int_eq(kill(child, SIGCONT), 0);
  ck_assert_int_eq(exit_code_of(child), 0);
}

TEST(a_build_that_hangs_holds_others_up_for_a_limited_time, HOST_ONLY) {
  const char *folder = use_empty_cache();
  pid_t child = start_stalled_build(folder);
  setenv("MIRRORED_CACHE_WAIT", "1", 1);
  ck_assert_uint_eq(builds_in_new_context(42), 1);
  wait_long_for_others();
  ck_assert_uint_eq(builds_in_new_context(42), 0);
  resume(child);
  ck_assert_uint_eq(count_files(folder), 1);
}

TEST(a_build_holds_up_no_other_program, HOST_ONLY) {
  wait_long_for_others();
  pid_t child = start_stalled_build(use_empty_cache());
  ck_assert_uint_eq(builds_in_new_context(43), 1);
  resume(child);
}

TEST(one_process_takes_over_from_a_builder_that_was_killed, HOST_ONLY) {
  const char *folder = use_empty_cache();
  wait_long_for_others();
  pid_t child = start_stalled_build(folder);
  ck_assert(kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
  ck_assert_int_eq(count_in_processes(has_to_build), 1);
  ck_assert_uint_eq(count_files(folder), 1);
}
