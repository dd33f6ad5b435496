/* A side that runs in another process, and answers with numbers on its standard output. */
#ifndef HARNESS_CHILD_H
#define HARNESS_CHILD_H

#include <stdio.h>
#include <sys/types.h>

typedef struct {
  const char *program;
  pid_t process;
  FILE *input, *output; /* the child's */
} Child;

/* words is the program's path, its arguments, then NULL. */
Child child_start(const char *const *words);

/* Reads a line that holds one number. */
double child_read_number(const Child *child);

/* Ends its input and waits for it to succeed. */
void child_finish(const Child *child);

#endif
