#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

bool file_size_is_allowed(size_t bytes) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) != 0 || bytes <= limit.rlim_cur) return true;
  errno = EFBIG;
  return false;
}

bool file_write_all(int file, const void *bytes, size_t length) {
  for (size_t done = 0; done < length;) {
    ssize_t put = write(file, (const char *)bytes + done, length - done);
    if (put < 0 && errno != EINTR) return false;
    if (put > 0) done += (size_t)put;
  }
  return true;
}

bool file_create(const char *path, const void *bytes, size_t length) {
  if (!file_size_is_allowed(length)) return false;
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (file < 0) return false;
  bool written = file_write_all(file, bytes, length);
  return close(file) == 0 && written;
}

bool file_read(const char *path, Text *contents) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  bool complete = text_read(contents, file);
  close(file);
  return complete;
}

bool folder_create(const char *path) {
  char parent[PATH_MAX];
  size_t length = strlen(path);
  if (length >= sizeof parent) return false;
  memcpy(parent, path, length + 1);
  for (size_t i = 1; i < length; i++) {
    if (parent[i] != '/') continue;
    parent[i] = '\0';
    mkdir(parent, S_IRWXU); /* if this matters and fails, so does the last one */
    parent[i] = '/';
  }
  return mkdir(path, S_IRWXU) == 0 || errno == EEXIST;
}

bool file_is_private(const struct stat *facts) {
  return facts->st_uid == geteuid() && !(facts->st_mode & (S_IWGRP | S_IWOTH));
}

int folder_open_private(const char *path) {
  int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  struct stat facts;
  if (folder < 0 || (fstat(folder, &facts) == 0 && file_is_private(&facts))) return folder;
  close(folder);
  errno = EPERM;
  return -1;
}

DIR *folder_list(int folder) {
  int again = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (again < 0) return NULL;
  DIR *listing = fdopendir(again);
  if (!listing) close(again);
  return listing;
}
