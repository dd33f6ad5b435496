/* Whole-file helpers that set errno and no message. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include <dirent.h>
#include <sys/stat.h>

#include "base/text.h"

/* False, with EFBIG, if writing a file of that size would end the process with SIGXFSZ. */
bool file_size_is_allowed(size_t bytes);

bool file_write_all(int file, const void *bytes, size_t length);

/* A new file that only the user can read. */
bool file_create(const char *path, const void *bytes, size_t length);

bool file_read(const char *path, Text *contents);

/* Like mkdir -p, with folders that only the user can enter. */
bool folder_create(const char *path);

/* Whether the user owns it, and nobody else may write it. */
bool file_is_private(const struct stat *facts);

/* A descriptor of the folder if that is private, else -1. Work through it stays in that folder,
 * whatever anyone then does to the parents and links of the path. */
int folder_open_private(const char *path);

/* For readdir and closedir, which leave the descriptor as it is; or NULL. */
DIR *folder_list(int folder);

#endif
