/* A private folder for one compilation or load. */
#ifndef HOST_SCRATCH_H
#define HOST_SCRATCH_H

#include <limits.h>

#include "base/error.h"

enum { MAX_FOLDER = PATH_MAX - 64 };

typedef struct {
  int descriptor;
  char folder[MAX_FOLDER];
  char source[PATH_MAX], object[PATH_MAX], usage[PATH_MAX], library[PATH_MAX], log[PATH_MAX];
} Scratch;

/* No other user can make the paths of its files lead anywhere else. */
MirroredStatus scratch_create(Scratch *scratch);

/* With whatever else a user's flags have made the compiler leave there. */
void scratch_remove(const Scratch *scratch);

/* UNAVAILABLE, with the reason that errno gives. */
MirroredStatus scratch_failure(const char *path);

#endif
