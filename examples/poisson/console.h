/* Everything that goes to standard error: the one line of a failure, and progress. */
#ifndef POISSON_CONSOLE_H
#define POISSON_CONSOLE_H

#include <stdbool.h>

#define PROGRAM "mirrored-poisson"

/* Keeps one line, whatever the arguments hold, until the ranks have agreed which of them prints. */
__attribute__((format(printf, 1, 2))) void note_failure(const char *format, ...);
void print_failure(void);

/* For `return FAIL(...)` in a function that says whether it succeeded. */
#define FAIL(...) (note_failure(__VA_ARGS__), false)

/* Replaces the progress line. Does nothing unless standard error is a terminal. */
__attribute__((format(printf, 1, 2))) void show_progress(const char *format, ...);
void clear_progress(void);

/* Seconds on a clock that never goes back. */
double seconds_now(void);

#endif
