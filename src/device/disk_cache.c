#include "device/disk_cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "base/options.h"
#include "device/cache_space.h"

/* A file is this header, the whole identity, and the binary. The checksum matters because some
 * drivers abort on a damaged binary. */
typedef struct {
  char magic[8];
  uint64_t identity_bytes, binary_bytes, checksum;
} Header;

static Header header_for(const Text *identity, const char *binary, size_t bytes) {
  return (Header){CACHE_MARK, identity->length, bytes, hash_bytes(0, binary, bytes)};
}

/* ---- The folder ---- */

enum { USUAL_LIMIT = 1 << 30, USUAL_WAIT_SECONDS = 30, MAX_WAIT_SECONDS = 3600 };

/* No shell has expanded a ~ that comes from quotes or from a file of settings. */
static bool choose_folder(char path[PATH_MAX]) {
  const char *own = getenv("MIRRORED_CACHE_DIR");
  const char *xdg = getenv("XDG_CACHE_HOME");
  const char *home = getenv("HOME");
  bool has_home = home && home[0];
  int length = 0;
  if (own && strncmp(own, "~/", 2) == 0) {
    if (has_home) length = snprintf(path, PATH_MAX, "%s%s", home, own + 1);
  } else if (own && own[0]) {
    length = snprintf(path, PATH_MAX, "%s", own);
  } else if (xdg && xdg[0] == '/') {
    length = snprintf(path, PATH_MAX, "%s/mirrored", xdg);
  } else if (has_home) {
    length = snprintf(path, PATH_MAX, "%s/.cache/mirrored", home);
  }
  return length > 0 && length < PATH_MAX;
}

MirroredStatus disk_cache_open(DiskCache *cache) {
  *cache = (DiskCache){.folder = -1, .limit = USUAL_LIMIT, .wait_seconds = USUAL_WAIT_SECONDS};
  TRY(environment_size("MIRRORED_CACHE_SIZE", &cache->limit));
  TRY(environment_count("MIRRORED_CACHE_WAIT", MAX_WAIT_SECONDS, &cache->wait_seconds));
  char path[PATH_MAX];
  if (!cache->limit || !choose_folder(path)) return MIRRORED_OK;
  cache->folder = folder_open_private(path);
  if (cache->folder < 0 && errno == ENOENT && folder_create(path))
    cache->folder = folder_open_private(path);
  return MIRRORED_OK;
}

void disk_cache_close(DiskCache *cache) {
  if (disk_cache_is_open(cache)) close(cache->folder);
  cache->folder = -1;
}

/* ---- Entries ---- */

typedef struct {
  char text[64];
} Name;

static Name name_for(const Text *identity, const char *suffix) {
  Name name;
  (void)snprintf(name.text, sizeof name.text, "%016" PRIx64 "%.40s",
                 hash_bytes(0, identity->data, identity->length), suffix);
  return name;
}

/* Processes on different machines may have the same number. */
static Name unique_partial_name(const Text *identity) {
  char suffix[40];
  (void)snprintf(suffix, sizeof suffix, CACHE_PARTIAL "%016" PRIx64,
                 hash_mix((uint64_t)clock_now()) + (uint64_t)getpid());
  return name_for(identity, suffix);
}

/* The file's next bytes must be these. */
static bool reads_as(int file, const char *expected, size_t bytes) {
  char piece[8192];
  for (ssize_t got = 0; bytes; expected += got, bytes -= (size_t)got) {
    got = read(file, piece, size_min(bytes, sizeof piece));
    if (got <= 0 || memcmp(piece, expected, (size_t)got) != 0) return false;
  }
  return true;
}

static bool unpack(int file, const Text *identity, Text *binary) {
  Header found;
  if (read(file, &found, sizeof found) != sizeof found ||
      !reads_as(file, identity->data, identity->length) || !text_read(binary, file))
    return false;
  const Header expected = header_for(identity, binary->data, binary->length);
  return binary->length && memcmp(&found, &expected, sizeof expected) == 0;
}

bool disk_cache_read(const DiskCache *cache, const Text *identity, Text *binary) {
  int file = openat(cache->folder, name_for(identity, CACHE_ENTRY).text,
                    O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  if (file < 0) return false;
  struct stat facts;
  bool found = fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && file_is_private(&facts) &&
               (uintmax_t)facts.st_size <= cache->limit && unpack(file, identity, binary);
  if (found) cache_space_touch(file, &facts);
  close(file);
  if (!found) text_free(binary);
  return found;
}

/* The rename makes the entry appear whole or not at all. */
void disk_cache_write(const DiskCache *cache, const Text *identity, const Text *binary) {
  const int folder = cache->folder;
  const size_t bytes = sizeof(Header) + identity->length + binary->length;
  if (!file_size_is_allowed(bytes) || !cache_space_reserve(folder, bytes, cache->limit)) return;
  const Name partial = unique_partial_name(identity);
  int file = openat(folder, partial.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return;
  Header header = header_for(identity, binary->data, binary->length);
  bool written = file_write_all(file, &header, sizeof header) &&
                 file_write_all(file, identity->data, identity->length) &&
                 file_write_all(file, binary->data, binary->length);
  if (close(file) != 0 || !written ||
      renameat(folder, partial.text, folder, name_for(identity, CACHE_ENTRY).text) != 0)
    unlinkat(folder, partial.text, 0);
}

/* ---- Taking turns. The lock is flock's, which ends with its process. A holder that finishes
 * removes the file, so one that is unlocked and still there has had no holder, or a dead one. ----
 */

enum { NO_LOCK = -1, MAX_NAP_MILLISECONDS = 500 };

static bool is_at(int file, const DiskCache *cache, const Name *name) {
  struct stat opened;
  struct stat named;
  return fstat(file, &opened) == 0 &&
         fstatat(cache->folder, name->text, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

/* Once a holder has finished, no waiter takes over: if its build failed, all would fail one after
 * another. The naps grow, since thousands of ranks may be asking one file server. */
static bool await_turn(int file, const DiskCache *cache, const Name *name) {
  Nanoseconds start = clock_now();
  while (flock(file, LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) return true; /* no locks here, so no holder */
    size_t milliseconds = (size_t)((clock_now() - start) / MILLISECOND);
    if (milliseconds >= 1000 * cache->wait_seconds || !is_at(file, cache, name)) return false;
    long nap = (long)size_min(2 + milliseconds / 8, MAX_NAP_MILLISECONDS);
    nanosleep(&(struct timespec){.tv_nsec = nap * MILLISECOND}, NULL);
  }
  return is_at(file, cache, name);
}

int disk_cache_lock(const DiskCache *cache, const Text *identity) {
  const Name name = name_for(identity, CACHE_LOCK);
  int file = openat(cache->folder, name.text,
                    O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
  if (file < 0) return NO_LOCK;
  if (await_turn(file, cache, &name)) return file;
  close(file);
  return NO_LOCK;
}

void disk_cache_unlock(const DiskCache *cache, const Text *identity, int lock) {
  if (lock == NO_LOCK) return;
  const Name name = name_for(identity, CACHE_LOCK);
  if (is_at(lock, cache, &name)) unlinkat(cache->folder, name.text, 0);
  close(lock);
}
