#include "device/disk_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/hash.h"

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
