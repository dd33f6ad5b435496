/* The program cache's reader. Two entries are stored, and one is damaged as the input says. It must
 * be accepted, with its own binary, exactly if its bytes are still the same. Nothing is loaded.
 *
 * Bytes are flipped or moved but never set: the checksum is against accidents, and a fuzzer that
 * sees comparisons would only copy in the right one. */
#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "device/disk_cache.h"
#include "fuzz.h"

typedef struct {
  Text identity, binary, file;
  char path[PATH_MAX + 256];
} Entry;

static bool are_equal(const Text *a, const Text *b) {
  return a->length == b->length && memcmp(text_string(a), text_string(b), a->length) == 0;
}

static void take_bytes(Input *input, Text *text) {
  for (size_t count = 1 + input_below(input, 40); count > 0; count--)
    text_append(text, &(char){(char)input_byte(input)}, 1);
}

/* Writes the entry, reads its file, and leaves the folder with no entries. */
static void store(const DiskCache *cache, const char *path, Entry *entry) {
  disk_cache_write(cache, &entry->identity, &entry->binary);
  DIR *folder = opendir(path);
  CHECK(folder, "cannot list %s", path);
  for (const struct dirent *file; (file = readdir(folder));)
    if (strstr(file->d_name, ".program"))
      snprintf(entry->path, sizeof entry->path, "%s/%s", path, file->d_name);
  closedir(folder);
  CHECK(file_read(entry->path, &entry->file) && unlink(entry->path) == 0, "no entry was written");
}

/* other is another entry's file, which may show through after a crash. */
static void damage(Input *input, Text *file, const Text *other) {
  const size_t at = input_below(input, file->length + 1);
  const size_t count = input_below(input, file->length - at + 1);
  const char *old = text_string(file);
  Text made = {0};
  text_append(&made, old, at);
  size_t resumed = at + count;
  switch (input_below(input, 6)) {
  case 0:
    for (size_t i = at; i < at + count; i++)
      text_append(&made, &(char){(char)(old[i] ^ input_byte(input))}, 1);
    break;
  case 1: resumed = file->length; break;
  case 2: break;
  case 3:
    text_append(&made, old + at, count);
    resumed = at;
    break;
  case 4:
    for (size_t i = 0; i < count; i++) text_append(&made, "", 1);
    if (input_chance(input, 2)) resumed = at;
    break;
  default:
    if (at < other->length) text_append(&made, other->data + at, other->length - at);
    resumed = file->length;
  }
  text_append(&made, old + resumed, file->length - resumed);
  text_free(file);
  *file = made;
}

static void check_reading(const DiskCache *cache, const Entry *entry, const Text *file) {
  CHECK(file_create(entry->path, text_string(file), file->length), "cannot write %s", entry->path);
  Text binary = {0};
  const bool is_found = disk_cache_read(cache, &entry->identity, &binary);
  CHECK(is_found == are_equal(file, &entry->file), "%s",
        is_found ? "a damaged entry was accepted" : "a whole entry was refused");
  CHECK(is_found ? are_equal(&binary, &entry->binary) : !binary.length, "another binary came back");
  text_free(&binary);
}

static void remove_folder(const char *path) {
  DIR *folder = opendir(path);
  CHECK(folder, "cannot list %s", path);
  for (const struct dirent *file; (file = readdir(folder));)
    unlinkat(dirfd(folder), file->d_name, 0);
  closedir(folder);
  CHECK(rmdir(path) == 0, "cannot remove %s", path);
}

void fuzz_cache(Input input) {
  const char *temporary = getenv("TMPDIR");
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/mirrored-fuzz-XXXXXX", temporary ? temporary : "/tmp");
  CHECK(mkdtemp(path), "cannot make %s", path);
  DiskCache cache = {.folder = open(path, O_RDONLY | O_DIRECTORY), .limit = 1 << 30};
  Entry entries[2] = {0};
  for (size_t i = 0; i < 2; i++) {
    take_bytes(&input, &entries[i].identity);
    take_bytes(&input, &entries[i].binary);
  }
  if (are_equal(&entries[0].identity, &entries[1].identity)) text_add(&entries[1].identity, "'");
  for (size_t i = 0; i < 2; i++) store(&cache, path, &entries[i]);

  Text file = {0};
  text_append(&file, entries[0].file.data, entries[0].file.length);
  for (size_t count = input_below(&input, 4); count > 0; count--)
    damage(&input, &file, &entries[1].file);
  check_reading(&cache, &entries[0], &file);
  disk_cache_close(&cache);
  remove_folder(path);

  text_free(&file);
  for (size_t i = 0; i < 2; i++) {
    text_free(&entries[i].identity);
    text_free(&entries[i].binary);
    text_free(&entries[i].file);
  }
}
