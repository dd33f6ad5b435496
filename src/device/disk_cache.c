#include "device/disk_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "base/hash.h"
#include "base/numbers.h"

/* A file is this header, the whole identity, and the binary. The checksum matters because some
 * drivers abort on a damaged binary. */
typedef struct {
  char magic[8];
  uint64_t identity_bytes, binary_bytes, checksum;
} Header;

static Header header_for(const Text *identity, const char *binary, size_t bytes) {
  return (Header){"MIRROR1", identity->length, bytes, hash_bytes(0, binary, bytes)};
}

static bool only_user_can_write(const struct stat *file) {
  return file->st_uid == geteuid() && !(file->st_mode & (S_IWGRP | S_IWOTH));
}

static bool choose_folder(DiskCache *cache) {
  const char *own = getenv("MIRRORED_CACHE_DIR");
  const char *xdg = getenv("XDG_CACHE_HOME");
  const char *home = getenv("HOME");
  int length = 0;
  if (own && own[0]) {
    length = snprintf(cache->folder, sizeof cache->folder, "%s", own);
  } else if (xdg && xdg[0] == '/') {
    length = snprintf(cache->folder, sizeof cache->folder, "%s/mirrored", xdg);
  } else if (home && home[0]) {
    length = snprintf(cache->folder, sizeof cache->folder, "%s/.cache/mirrored", home);
  }
  return length > 0 && (size_t)length < sizeof cache->folder;
}

bool disk_cache_find(DiskCache *cache) {
  struct stat folder;
  if (!choose_folder(cache)) return false;
  if (stat(cache->folder, &folder) != 0 &&
      (!folder_create(cache->folder) || stat(cache->folder, &folder) != 0))
    return false;
  return S_ISDIR(folder.st_mode) && only_user_can_write(&folder);
}

static void entry_path(const DiskCache *cache, const Text *identity, const char *suffix,
                       char path[PATH_MAX]) {
  (void)snprintf(path, PATH_MAX, "%s/%016" PRIx64 "%s", cache->folder,
                 hash_bytes(0, identity->data, identity->length), suffix);
}

static bool unpack(const Text *contents, const Text *identity, Text *binary) {
  size_t start = sizeof(Header) + identity->length;
  if (contents->length <= start) return false;
  Header expected = header_for(identity, contents->data + start, contents->length - start);
  if (memcmp(contents->data, &expected, sizeof expected) != 0 ||
      memcmp(contents->data + sizeof expected, identity->data, identity->length) != 0)
    return false;
  text_append(binary, contents->data + start, contents->length - start);
  return !binary->failed;
}

bool disk_cache_read(const DiskCache *cache, const Text *identity, Text *binary) {
  char path[PATH_MAX];
  entry_path(cache, identity, ".program", path);
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return false;
  struct stat facts;
  Text contents = {0};
  bool found = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && only_user_can_write(&facts) &&
               text_read(&contents, file) && unpack(&contents, identity, binary);
  close(file);
  text_free(&contents);
  return found;
}

/* The rename makes the entry appear whole or not at all. */
void disk_cache_write(const DiskCache *cache, const Text *identity, const Text *binary) {
  char path[PATH_MAX];
  char partial[PATH_MAX];
  entry_path(cache, identity, ".program", path);
  entry_path(cache, identity, ".XXXXXX", partial);
  int file = mkostemp(partial, O_CLOEXEC);
  if (file < 0) return;
  Header header = header_for(identity, binary->data, binary->length);
  bool written = file_write_all(file, &header, sizeof header) &&
                 file_write_all(file, identity->data, identity->length) &&
                 file_write_all(file, binary->data, binary->length);
  if (close(file) != 0 || !written || rename(partial, path) != 0) unlink(partial);
}

/* ---- Taking turns. The lock is flock's, which ends with its process. A holder that finishes
 * removes the file, so one that is unlocked and still there has had no holder, or a dead one. ----
 */

enum { NO_LOCK = -1, USUAL_WAIT_SECONDS = 30, MAX_WAIT_SECONDS = 3600, MAX_NAP_MILLISECONDS = 500 };

static size_t wait_milliseconds(void) {
  const char *text = getenv("MIRRORED_CACHE_WAIT");
  char *end = NULL;
  long seconds = text ? strtol(text, &end, 10) : -1;
  if (seconds < 0 || end == text || *end) seconds = USUAL_WAIT_SECONDS;
  return 1000 * size_min((size_t)seconds, MAX_WAIT_SECONDS);
}

static uint64_t milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000 + (uint64_t)now.tv_nsec / 1000000;
}

static bool is_at(int file, const char *path) {
  struct stat opened;
  struct stat named;
  return fstat(file, &opened) == 0 && lstat(path, &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

/* Once a holder has finished, no waiter takes over: if its build failed, all would fail one after
 * another. The naps grow, since thousands of ranks may be asking one file server. */
static bool await_turn(int file, const char *path) {
  size_t limit = wait_milliseconds();
  uint64_t start = milliseconds();
  while (flock(file, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) return true; /* no locks here, so no holder */
    size_t waited = (size_t)(milliseconds() - start);
    if (waited >= limit || !is_at(file, path)) return false;
    long nap = (long)size_min(2 + waited / 8, MAX_NAP_MILLISECONDS);
    nanosleep(&(struct timespec){.tv_nsec = nap * 1000000}, NULL);
  }
  return is_at(file, path);
}

int disk_cache_lock(const DiskCache *cache, const Text *identity) {
  char path[PATH_MAX];
  entry_path(cache, identity, ".lock", path);
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
  if (file < 0) return NO_LOCK;
  if (await_turn(file, path)) return file;
  close(file);
  return NO_LOCK;
}

void disk_cache_unlock(const DiskCache *cache, const Text *identity, int lock) {
  if (lock == NO_LOCK) return;
  char path[PATH_MAX];
  entry_path(cache, identity, ".lock", path);
  if (is_at(lock, path)) unlink(path);
  close(lock);
}
