/* Temporary folders. What these return lasts until the end of the test. */
#ifndef SUPPORT_FOLDERS_H
#define SUPPORT_FOLDERS_H

/* A new empty folder, which is removed with its contents after the test. */
const char *test_folder(void);

/* "folder/name" */
const char *test_path(const char *folder, const char *name);

/* Writes a shell script at path, and returns path. */
const char *test_script(const char *path, const char *commands);

/* Such as 0700. */
unsigned test_permissions(const char *path);

#endif
