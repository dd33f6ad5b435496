#include "support/folders.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/harness.h"

static char *join(const char *folder, const char *name) {
  size_t size = strlen(folder) + strlen(name) + 2;
  char *path = test_allocate(size, 1);
  snprintf(path, size, "%s/%s", folder, name);
  return path;
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk) {
  (void)file, (void)kind, (void)walk;
  return remove(path);
}

static MirroredStatus remove_folder(void *path) {
  ASSERT_THAT(nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0, "cannot remove %s",
              (char *)path);
  return MIRRORED_OK;
}

const char *test_folder(void) {
  char *path = join(TEST_BUILD_FOLDER, "scratch-XXXXXX");
  ASSERT_THAT(mkdtemp(path), "cannot create %s", path);
  test_defer(path, remove_folder);
  return path;
}

const char *test_path(const char *folder, const char *name) {
  return join(folder, name);
}

const char *test_script(const char *path, const char *commands) {
  FILE *file = fopen(path, "w");
  ASSERT_THAT(file, "cannot write %s", path);
  fprintf(file, "#!/bin/sh\n%s\n", commands);
  ASSERT_THAT(fclose(file) == 0 && chmod(path, 0700) == 0, "cannot write %s", path);
  return path;
}

unsigned test_permissions(const char *path) {
  struct stat file;
  ASSERT_THAT(stat(path, &file) == 0, "there is no %s", path);
  return file.st_mode & 07777;
}
