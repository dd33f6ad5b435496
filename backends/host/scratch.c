#include "scratch.h"

#include <dirent.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

MirroredStatus scratch_failure(const char *path) {
  return FAIL(MIRRORED_ERROR_UNAVAILABLE,
              "cannot write \"%s\" (%s); set TMPDIR to a folder for the host's kernels", path,
              strerror(errno));
}

MirroredStatus scratch_create(Scratch *scratch) {
  static atomic_uint serial; /* dlopen takes a path that it has seen for the same library */
  const char *parent = getenv("TMPDIR");
  if (!parent || parent[0] != '/' || access(parent, W_OK) != 0) parent = "/tmp";
  (void)snprintf(scratch->folder, sizeof scratch->folder, "%s/mirrored-XXXXXX", parent);
  if (!mkdtemp(scratch->folder)) return scratch_failure(parent);
  (void)snprintf(scratch->source, PATH_MAX, "%s/kernel.c", scratch->folder);
  (void)snprintf(scratch->object, PATH_MAX, "%s/kernel.o", scratch->folder);
  (void)snprintf(scratch->usage, PATH_MAX, "%s/kernel.su", scratch->folder);
  (void)snprintf(scratch->library, PATH_MAX, "%s/kernel-%u.so", scratch->folder, serial++);
  (void)snprintf(scratch->log, PATH_MAX, "%s/log", scratch->folder);
  return MIRRORED_OK;
}

void scratch_remove(const Scratch *scratch) {
  DIR *folder = opendir(scratch->folder);
  for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));)
    unlinkat(dirfd(folder), entry->d_name, 0);
  if (folder) closedir(folder);
  rmdir(scratch->folder);
}
