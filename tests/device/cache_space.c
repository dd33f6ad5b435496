/* The size of the program cache, and disks that let it down. Entries are made up here, so that few
 * tests compile. Wrapped calls play the disk and the other user, since root may write anything. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "device/disk_cache.h"
#include "support/constant.h"
#include "support/folders.h"
#include "support/harness.h"
#include "support/wrap.h"

static enum { SOUND, READ_ONLY, FULL, FATAL } disk;
static int entry_file = -1; /* the partial entry that was opened last */
static size_t room;         /* what it takes before a FULL disk refuses, or a FATAL one kills */
static size_t listings;
static bool is_stranger;

WRAP(int, openat64, int folder, const char *name, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  mode_t mode = flags & O_CREAT ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  if (disk == READ_ONLY && (flags & O_ACCMODE) != O_RDONLY) return errno = EROFS, -1;
  int file = __real_openat64(folder, name, flags, mode);
  entry_file = flags & O_EXCL ? file : -1;
  return file;
}

WRAP(ssize_t, write, int file, const void *bytes, size_t count) {
  if (disk < FULL || file != entry_file) return __real_write(file, bytes, count);
  if (!room && disk == FATAL) raise(SIGKILL);
  if (!room) return errno = ENOSPC, -1;
  if (count > room) count = room;
  room -= count;
  return __real_write(file, bytes, count);
}

WRAP(DIR *, fdopendir, int folder) {
  listings++;
  return __real_fdopendir(folder);
}

WRAP(uid_t, geteuid, void) {
  return __real_geteuid() + is_stranger;
}

/* ---- Entries of 1 KiB, each known by a number ---- */

enum { ENTRY = 1024, KEY = 8, BINARY = ENTRY - 32 - KEY, HOUR = 3600 };

static DiskCache cache = {.folder = -1};
static const char *folder;

static void reopen(const char *limit) {
  disk_cache_close(&cache);
  if (!folder) folder = use_empty_cache();
  setenv("MIRRORED_CACHE_SIZE", limit, 1);
  ASSERT_OK(disk_cache_open(&cache));
}

static void store(uint64_t number) {
  char binary[BINARY];
  memset(binary, (char)number, BINARY);
  disk_cache_write(&cache, &(Text){.data = (char *)&number, .length = KEY},
                   &(Text){.data = binary, .length = BINARY});
}

static bool has(uint64_t number) {
  Text binary = {0};
  bool found = disk_cache_read(&cache, &(Text){.data = (char *)&number, .length = KEY}, &binary);
  ASSERT_THAT(!found || binary.length == BINARY, "an entry of %zu bytes", binary.length);
  for (size_t i = 0; found && i < BINARY; i++)
    ASSERT_THAT(binary.data[i] == (char)number, "byte %zu is another entry's", i);
  text_free(&binary);
  return found;
}

static size_t count(const char *pattern) {
  glob_t found = {0};
  size_t files = glob(test_path(folder, pattern), 0, NULL, &found) == 0 ? found.gl_pathc : 0;
  globfree(&found);
  return files;
}

static void let_pass(time_t seconds) {
  DIR *listing = opendir(folder);
  ASSERT_THAT(listing, "cannot list %s", folder);
  for (const struct dirent *file = NULL; (file = readdir(listing));) {
    struct stat facts;
    if (fstatat(dirfd(listing), file->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0) continue;
    struct timespec times[2] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = facts.st_mtime - seconds}};
    if (strcmp(file->d_name, "..") != 0)
      utimensat(dirfd(listing), file->d_name, times, AT_SYMLINK_NOFOLLOW);
  }
  closedir(listing);
}

static void plant(const char *name, const char *contents) {
  ck_assert(file_create(test_path(folder, name), contents, strlen(contents)));
}

static uint64_t builds_in_new_context(void) {
  MirroredContext *context = test_open(NULL);
  TEST_DEFER(context);
  ASSERT_OK(compute_constant(context, 42));
  return mirrored_context_counter(context, MIRRORED_KERNEL_BUILDS);
}

/* ---- The limit ---- */

TEST(the_least_recently_used_entries_make_room, HOST_ONLY) {
  reopen(" 8 KiB");
  for (uint64_t i = 0; i < 8; i++) store(i), let_pass(100);
  ck_assert_uint_eq(count("*"), 8);
  ck_assert(has(0) && has(2));
  store(8);
  for (uint64_t i = 0; i <= 8; i++) ck_assert_int_eq(has(i), i != 1 && i != 3);
}

TEST(the_limit_holds_after_every_write_and_few_list_the_folder, HOST_ONLY) {
  reopen("40K");
  for (uint64_t i = 0; i < 140; i++) {
    store(i);
    ASSERT_THAT(has(i) && count("*") <= 40, "%zu files after entry %d", count("*"), (int)i);
  }
  ck_assert_uint_eq(listings, 1 + 100 / 10); /* the first write, then once for each quarter */
}

TEST(a_warm_start_lists_nothing_however_full_or_old_the_folder, HOST_ONLY) {
  reopen("8K");
  for (uint64_t i = 0; i < 8; i++) store(i);
  let_pass((time_t)100 * HOUR);
  listings = 0;
  reopen("2K");
  ck_assert(has(3));
  ck_assert_uint_eq(listings, 0);
  store(8);
  ck_assert(count("*") == 2 && has(3) && has(8));
}

TEST_LOOP(a_tally_that_is_lost_or_damaged_is_counted_again, HOST_ONLY, 3) {
  reopen("4K");
  for (uint64_t i = 0; i < 4; i++) store(i);
  const char *tally = test_path(folder, ".mirrored-tally");
  ck_assert_int_eq(unlink(tally), 0);
  if (_i == 1) plant(".mirrored-tally", "not a number");
  if (_i == 2) ck_assert_int_eq(mkdir(tally, 0700), 0);
  store(4);
  ck_assert(has(4) && count("*") == 4);
}

TEST(an_entry_beyond_the_limit_is_not_kept_and_removes_nothing, HOST_ONLY) {
  reopen("2K");
  store(0);
  ck_assert_uint_eq(builds_in_new_context(), 1);
  ck_assert(count("*") == 1 && has(0));
}

TEST(a_limit_of_zero_makes_no_folder, HOST_ONLY) {
  reopen("0");
  ck_assert(!disk_cache_is_open(&cache) && access(folder, F_OK) != 0);
}

TEST(a_setting_that_makes_no_sense_is_named, HOST_ONLY) {
  setenv("MIRRORED_CACHE_SIZE", "1,5G", 1);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, compute_constant(test_context(), 42), "MIRRORED_CACHE_SIZE",
               "\"1,5G\"", "decimal point");
  setenv("MIRRORED_CACHE_SIZE", " ", 1);
  setenv("MIRRORED_CACHE_WAIT", "30s", 1);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, compute_constant(test_context(), 42), "MIRRORED_CACHE_WAIT",
               "\"30s\"", "from 0 to 3600");
  setenv("MIRRORED_CACHE_WAIT", "30\r", 1);
  ASSERT_OK(compute_constant(test_context(), 42));
}

TEST(files_that_are_not_the_caches_are_neither_removed_nor_counted, HOST_ONLY) {
  reopen("2K");
  plant("thesis.program", "MIRROR1");
  plant("0123456789abcdef.program.old", "MIRROR1");
  plant("0123456789abcdef.program", "another tool's");
  plant("0123456789abcdef.lock", "1234");
  plant("0123456789abcdef.partial-1", "another tool's");
  ck_assert_int_eq(symlink("thesis.program", test_path(folder, "1111111111111111.lock")), 0);
  ck_assert_int_eq(mkfifo(test_path(folder, "2222222222222222.program"), 0600), 0);
  ck_assert_int_eq(mkdir(test_path(folder, "3333333333333333.program"), 0700), 0);
  for (uint64_t i = 0; i < 4; i++) let_pass((time_t)2 * HOUR), store(i);
  ck_assert(count("*") == 8 + 2 && has(2) && has(3));
}

/* Each process may find an entry or not, but never a wrong one. */
TEST(processes_that_trim_together_read_only_whole_entries, HOST_ONLY) {
  enum { PROCESSES = 4, LIMIT = 8 };
  reopen("8K");
  for (uint64_t seed = 0; seed < PROCESSES; seed++) {
    pid_t child = check_fork();
    ck_assert_int_ge(child, 0);
    if (child > 0) continue;
    for (int i = 0; i < 200; i++) {
      uint64_t number = test_random(&seed, (size_t)3 * LIMIT);
      if (!has(number)) store(number);
    }
    _exit(0);
  }
  for (int i = 0, outcome = 0; i < PROCESSES; i++) ck_assert(wait(&outcome) > 0 && outcome == 0);
  for (uint64_t i = 0; i < LIMIT; i++) store(100 + i);
  ck_assert_uint_le(count("*"), LIMIT);
  ck_assert_uint_eq(count("*"), count("*.program"));
}

/* ---- Disks that fail ---- */

TEST(a_kill_in_mid_write_keeps_the_old_entry_and_its_litter_goes_in_time, HOST_ONLY) {
  static const size_t places[] = {0, 3, 36, ENTRY - 1};
  reopen("1M");
  store(0);
  for (uint64_t i = 0; i < LENGTH(places); i++) {
    int outcome = 0;
    pid_t child = check_fork();
    if (child == 0) {
      disk = FATAL, room = places[i];
      disk_cache_lock(&cache, &(Text){.data = (char *)&i, .length = KEY});
      store(i);
      _exit(0);
    }
    ck_assert(waitpid(child, &outcome, 0) == child && WIFSIGNALED(outcome));
    ck_assert_int_eq(has(i), i == 0);
  }
  store(1); /* for all it knows, they are still writing */
  ck_assert(count("*.partial-*") == 4 && count("*.lock") == 4);
  let_pass((time_t)2 * HOUR);
  store(2);
  ck_assert(count("*") == 3 && has(0) && has(1) && has(2));
}

TEST(a_full_disk_leaves_nothing_and_kernels_run, HOST_ONLY) {
  reopen("1M");
  disk = FULL, room = 100;
  ck_assert_uint_eq(builds_in_new_context(), 1);
  ck_assert(room == 0 && count("*") == 0);
  disk = SOUND;
  store(0);
  ck_assert(has(0));
}

TEST(a_limit_on_the_size_of_files_raises_no_signal, HOST_ONLY) {
  reopen("1M");
  struct rlimit usual;
  ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
  for (rlim_t most = ENTRY - 1; most <= ENTRY; most++) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){most, usual.rlim_max});
    store(0);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert_uint_eq(count("*"), most == ENTRY);
  }
}

TEST(a_read_only_disk_answers_what_it_has_and_kernels_run, HOST_ONLY) {
  reopen("1M");
  store(0);
  disk = READ_ONLY, listings = 0;
  store(1);
  ck_assert(has(0) && !has(1) && listings == 0);
  ck_assert_uint_eq(builds_in_new_context(), 1);
  ck_assert_uint_eq(count("*"), 1);
}

/* ---- Other users ---- */

TEST(another_users_entries_and_folder_are_left_alone, HOST_ONLY) {
  reopen("1K");
  store(0);
  is_stranger = true;
  ck_assert(!has(0));
  store(1);
  ck_assert_uint_eq(count("*"), 2);
  reopen("1K");
  ck_assert(!disk_cache_is_open(&cache));
}

TEST(a_link_counts_as_the_folder_that_it_leads_to, HOST_ONLY) {
  reopen("1M");
  store(0);
  const char *link = test_path(test_folder(), "link");
  ck_assert_int_eq(symlink(folder, link), 0);
  setenv("MIRRORED_CACHE_DIR", link, 1);
  reopen("1M");
  ck_assert(has(0));
  ck_assert_int_eq(chmod(folder, 01777), 0);
  reopen("1M");
  ck_assert(!disk_cache_is_open(&cache));
}

/* As a user who may write to the parent could. */
TEST(a_folder_that_takes_the_place_of_the_checked_one_is_not_used, HOST_ONLY) {
  reopen("1M");
  const char *ours = folder;
  folder = NULL;
  reopen("1M");
  store(0);
  setenv("MIRRORED_CACHE_DIR", ours, 1);
  reopen("1M");
  ck_assert(chmod(folder, 0777) == 0 && rename(ours, test_path(test_folder(), "moved")) == 0 &&
            symlink(folder, ours) == 0);
  store(1);
  ck_assert(!has(0) && has(1) && count("*") == 1);
}
