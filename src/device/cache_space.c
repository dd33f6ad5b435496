#include "device/cache_space.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/numbers.h"

/* The bytes that the last trim left, and those reserved since, so that few builds list the folder.
 * Processes that add at the same moment may lose an addition, which the next trim corrects. */
static const char tally_name[] = ".mirrored-tally";

enum { DIGITS = 16, TOUCH_SECONDS = 60, ABANDONED_SECONDS = 3600 };

/* Either way, since the clock of a file server may be ahead. */
static bool is_older_than(const struct stat *facts, time_t seconds) {
  time_t now = time(NULL);
  return facts->st_mtime < now - seconds || facts->st_mtime > now + seconds;
}

/* Not at each use, or every rank of a job would write to the file server as it starts. */
void cache_space_touch(int file, const struct stat *facts) {
  if (is_older_than(facts, TOUCH_SECONDS)) (void)futimens(file, NULL);
}

/* ---- Which files are the cache's. The folder may be one that the user keeps other things in. */

static const char *suffix_of(const char *name) {
  return strspn(name, "0123456789abcdef") == DIGITS ? name + DIGITS : "";
}

/* Whether it is the user's plain file, and starts with the mark as far as it goes. */
static bool is_marked(int folder, const char *name, struct stat *facts) {
  int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return false;
  char start[sizeof CACHE_MARK] = CACHE_MARK;
  bool marked = fstat(file, facts) == 0 && S_ISREG(facts->st_mode) && facts->st_uid == geteuid() &&
                read(file, start, sizeof start) >= 0 &&
                memcmp(start, CACHE_MARK, sizeof start) == 0;
  close(file);
  return marked;
}

static bool is_litter(int folder, const char *name) {
  const char *suffix = suffix_of(name);
  struct stat facts;
  return (strcmp(suffix, CACHE_LOCK) == 0 ||
          strncmp(suffix, CACHE_PARTIAL, strlen(CACHE_PARTIAL)) == 0) &&
         is_marked(folder, name, &facts) && is_older_than(&facts, ABANDONED_SECONDS);
}

typedef struct {
  char name[DIGITS + sizeof CACHE_ENTRY];
  struct timespec used;
  size_t bytes;
} Entry;

/* Removes the litter. Unless entries is NULL, it gets an Entry for each. */
static bool survey(int folder, Text *entries) {
  DIR *listing = folder_list(folder);
  if (!listing) return false;
  for (const struct dirent *found = NULL; (found = readdir(listing));) {
    const char *name = found->d_name;
    struct stat facts;
    if (is_litter(folder, name)) {
      unlinkat(folder, name, 0);
    } else if (entries && strcmp(suffix_of(name), CACHE_ENTRY) == 0 &&
               is_marked(folder, name, &facts)) {
      Entry entry = {.used = facts.st_mtim, .bytes = (size_t)facts.st_size};
      memcpy(entry.name, name, sizeof entry.name);
      text_append(entries, (const char *)&entry, sizeof entry);
    }
  }
  closedir(listing);
  return !entries || !entries->failed;
}

/* ---- Making room ---- */

static int compare_use(const void *first, const void *second) {
  struct timespec a = ((const Entry *)first)->used;
  struct timespec b = ((const Entry *)second)->used;
  if (a.tv_sec != b.tv_sec) return a.tv_sec < b.tv_sec ? -1 : 1;
  return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

/* Returns the bytes that are left. An entry that another process has just removed is gone too. */
static size_t remove_oldest(int folder, Entry *entries, size_t count, size_t goal) {
  size_t held = 0;
  for (size_t i = 0; i < count; i++) held += entries[i].bytes;
  if (held > goal) qsort(entries, count, sizeof *entries, compare_use);
  for (size_t i = 0; i < count && held > goal; i++)
    if (unlinkat(folder, entries[i].name, 0) == 0 || errno == ENOENT) held -= entries[i].bytes;
  return held;
}

/* Frees a quarter of the limit at least, so that the next trim is far off. */
static bool trim(int folder, size_t bytes, size_t limit, size_t *held) {
  Text entries = {0};
  bool is_listed = survey(folder, &entries);
  if (is_listed)
    *held = remove_oldest(folder, (Entry *)(void *)entries.data, entries.length / sizeof(Entry),
                          limit - size_max(bytes, limit / 4));
  text_free(&entries);
  return is_listed;
}

bool cache_space_reserve(int folder, size_t bytes, size_t limit) {
  if (bytes > limit) return false;
  int tally = openat(folder, tally_name, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK,
                     S_IRUSR | S_IWUSR);
  if (tally < 0 && (errno == EROFS || errno == EACCES)) return false;
  size_t held = 0;
  struct stat facts;
  bool has_room = tally >= 0 && fstat(tally, &facts) == 0 &&
                  pread(tally, &held, sizeof held, 0) == sizeof held && held <= limit - bytes;
  if (!has_room) {
    has_room = trim(folder, bytes, limit, &held);
  } else if (is_older_than(&facts, ABANDONED_SECONDS)) {
    survey(folder, NULL);
  }
  held += bytes;
  if (tally >= 0 && has_room) file_write_all(tally, &held, sizeof held);
  if (tally >= 0) close(tally);
  return has_room;
}
