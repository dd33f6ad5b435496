#include "scratch.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

MirroredStatus scratch_failure(const char *path) {
  return FAIL(MIRRORED_ERROR_UNAVAILABLE,
              "cannot write \"%s\" (%s); set TMPDIR to a folder for the host's kernels", path,
              strerror(errno));
}

/* In a sticky folder, such as /tmp, nobody can rename what is another's. */
static bool keeps_names(const char *path) {
  struct stat facts;
  return lstat(path, &facts) == 0 && S_ISDIR(facts.st_mode) &&
         (facts.st_uid == 0 || facts.st_uid == geteuid()) &&
         ((facts.st_mode & S_ISVTX) || !(facts.st_mode & (S_IWGRP | S_IWOTH)));
}

/* Whether the path, which is absolute, is safe from other users all the way from the root. */
static bool is_guarded(const char *path) {
  char parent[PATH_MAX];
  for (const char *end = path; (end = strchr(end, '/')); end++) {
    (void)snprintf(parent, sizeof parent, "%.*s", end == path ? 1 : (int)(end - path), path);
    if (!keeps_names(parent)) return false;
  }
  return true;
}

static bool is_empty(int folder) {
  DIR *listing = folder_list(folder);
  if (!listing) return false;
  size_t count = 0;
  for (const struct dirent *entry = NULL; (entry = readdir(listing));)
    count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
  closedir(listing);
  return count == 0;
}

/* The compiler and dlopen take paths. Where another user could put a folder of theirs in the place
 * of ours, as under a project's shared folder, the path is that of the descriptor. */
static bool find_safe_path(const Scratch *scratch, char path[MAX_FOLDER]) {
  if (is_guarded(scratch->folder)) return memcpy(path, scratch->folder, MAX_FOLDER);
  char process[32] = {0}; /* getpid() may count in another namespace than /proc does */
  return is_empty(scratch->descriptor) && readlink("/proc/self", process, sizeof process - 1) > 0 &&
         snprintf(path, MAX_FOLDER, "/proc/%s/fd/%d", process, scratch->descriptor) > 0;
}

/* Sets errno if it fails. */
static bool make_folder(Scratch *scratch, const char *parent, char path[MAX_FOLDER]) {
  char resolved[PATH_MAX];
  if (!realpath(parent, resolved)) return false;
  errno = ENAMETOOLONG;
  if (snprintf(scratch->folder, MAX_FOLDER, "%s/mirrored-XXXXXX", resolved) >= MAX_FOLDER ||
      !mkdtemp(scratch->folder))
    return false;
  scratch->descriptor = folder_open_private(scratch->folder);
  if (scratch->descriptor >= 0 && find_safe_path(scratch, path)) return true;
  int error = scratch->descriptor < 0 ? errno : EPERM;
  if (scratch->descriptor >= 0) close(scratch->descriptor);
  rmdir(scratch->folder);
  errno = error;
  return false;
}

MirroredStatus scratch_create(Scratch *scratch) {
  static atomic_uint serial; /* dlopen takes a path that it has seen for the same library */
  char path[MAX_FOLDER];
  const char *parent = getenv("TMPDIR");
  if (!(parent && parent[0] == '/' && make_folder(scratch, parent, path)) &&
      !make_folder(scratch, "/tmp", path))
    return FAIL(
        MIRRORED_ERROR_UNAVAILABLE,
        "cannot make a private folder in TMPDIR or in /tmp (%s); set TMPDIR to a folder for "
        "the host's kernels",
        strerror(errno));
  (void)snprintf(scratch->source, PATH_MAX, "%s/kernel.c", path);
  (void)snprintf(scratch->object, PATH_MAX, "%s/kernel.o", path);
  (void)snprintf(scratch->usage, PATH_MAX, "%s/kernel.su", path);
  (void)snprintf(scratch->library, PATH_MAX, "%s/kernel-%u.so", path, serial++);
  (void)snprintf(scratch->log, PATH_MAX, "%s/log", path);
  return MIRRORED_OK;
}

void scratch_remove(const Scratch *scratch) {
  DIR *listing = folder_list(scratch->descriptor);
  for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));)
    unlinkat(scratch->descriptor, entry->d_name, 0);
  if (listing) closedir(listing);
  close(scratch->descriptor);
  rmdir(scratch->folder);
}
