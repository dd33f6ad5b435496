/* A JSON list in a file of this process's own. It is complete after each append, so a run that is
 * killed leaves all but its last moments. In a pipe, the list ends when it is closed. */
#ifndef BASE_LIST_FILE_H
#define BASE_LIST_FILE_H

#include <sys/types.h>

#include "base/text.h"

typedef struct {
  int descriptor;
  bool is_regular;
  off_t length; /* without the end of the list */
} ListFile;

/* With a rank, "trace.json" becomes "trace.RANK.json". If another process is writing that file,
 * this one's id goes in likewise. */
MirroredStatus list_file_open(ListFile *file, const char *path, const size_t *rank);

/* Each of the items starts with a comma. A failure is printed, and the file keeps what it had. */
bool list_file_append(ListFile *file, const Text *items);

void list_file_close(ListFile *file);

/* In a forked child, which must leave its parent's file alone. */
void list_file_abandon(ListFile *file);

#endif
