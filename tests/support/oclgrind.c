#include "support/oclgrind.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/harness.h"

/* A pipe, because each new context would empty a file. */
static int log_ends[2] = {-1, -1};

/* The check for uninitialised values stays off: it reports falsely after a fill. */
void oclgrind_select(void) {
  setenv("OCL_ICD_VENDORS", TEST_BUILD_FOLDER, 1);
  unsetenv("OCL_ICD_FILENAMES");
  setenv("OCLGRIND_DATA_RACES", "1", 1);
  setenv("OCLGRIND_MAX_ERRORS", "8", 1); /* so that the pipe never fills */
}

void oclgrind_open_log(void) {
  if (log_ends[0] >= 0) return;
  ck_assert_int_eq(pipe(log_ends), 0);
  ck_assert_int_eq(fcntl(log_ends[0], F_SETFL, O_NONBLOCK), 0);
  char path[32];
  snprintf(path, sizeof path, "/dev/fd/%d", log_ends[1]);
  setenv("OCLGRIND_LOG", path, 1);
}

const char *oclgrind_take_findings(void) {
  static char findings[2048];
  char rest[4096];
  ssize_t length = read(log_ends[0], findings, sizeof findings - 1);
  findings[length > 0 ? length : 0] = '\0';
  while (length > 0) length = read(log_ends[0], rest, sizeof rest);
  return findings;
}
