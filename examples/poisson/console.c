#include "console.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static int progress_width; /* characters now on the progress line */
static char failure[8192];

void clear_progress(void) {
  if (progress_width > 0) fprintf(stderr, "\r%*s\r", progress_width, "");
  progress_width = 0;
}

void show_progress(const char *format, ...) {
  if (!isatty(STDERR_FILENO)) return;
  clear_progress();
  va_list arguments;
  va_start(arguments, format);
  progress_width = vfprintf(stderr, format, arguments);
  va_end(arguments);
}

void note_failure(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(failure, sizeof failure, format, arguments);
  va_end(arguments);
  for (char *c = failure; *c; c++)
    if (iscntrl((unsigned char)*c)) *c = ' ';
}

void print_failure(void) {
  clear_progress();
  fprintf(stderr, PROGRAM ": %s\n", failure);
}

double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
