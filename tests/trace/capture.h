/* Turning on a log, and reading what it prints. */
#ifndef TRACE_CAPTURE_H
#define TRACE_CAPTURE_H

#include <string.h>

#include "support/harness.h"

#define TWO_BUFFERS (DEBUG_ONLY | ANY_OPENCL | ANY_CUDA)

/* Sets MIRRORED_LOG for later contexts, and sends standard error to a file until the test ends. */
void capture_log(const char *setting);

/* What has been printed since the last call. It lasts until the end of the test. */
const char *captured(void);

/* All of a file, likewise. */
const char *contents_of(const char *path);

size_t count_in(const char *text, const char *fragment);

#define ASSERT_HAS(text, fragment) \
  ASSERT_THAT(strstr(text, fragment), "there is no `%s` in:\n%.3000s", fragment, text)
#define ASSERT_LACKS(text, fragment) \
  ASSERT_THAT(!strstr(text, fragment), "there is `%s` in:\n%.3000s", fragment, text)

/* The lines since the last call of captured() are exactly these, after "mirrored (DEVICE): ". */
#define ASSERT_LOGGED(...) check_logged(__FILE__, __LINE__, (const char *[]){__VA_ARGS__, NULL})
void check_logged(const char *file, int line, const char *const *lines);

/* Doubles that are all 1, on the host. The caller destroys the array. */
MirroredArray *named_ones(MirroredContext *context, const char *name, size_t count);

/* Acquires a pointer and releases it, with no change to the values. */
void touch(MirroredArray *array, MirroredSide side, MirroredAccess access);
void touch_rows(MirroredArray *array, size_t first, size_t rows, MirroredSide side,
                MirroredAccess access);

/* y += x, by a kernel that other tests compile too. */
void add_to(MirroredArray *y, MirroredArray *x);

#endif
