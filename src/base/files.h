/* Whole-file helpers that set errno and no message. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/text.h"

bool file_write_all(int file, const void *bytes, size_t length);

/* A new file that only the user can read. */
bool file_create(const char *path, const void *bytes, size_t length);

bool file_read(const char *path, Text *contents);

/* Like mkdir -p, with folders that only the user can enter. */
bool folder_create(const char *path);

#endif
