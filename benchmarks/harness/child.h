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

/* The same for a peer with OpenMP threads, which are each bound to a core. */
Child child_start_threads(const char *const *words);

/* Starts a program that takes turns as turns.h says, and waits until it is ready. mpiexec does not
 * start from a process that has started MPI. */
Child child_start_ranks(const char *mpiexec, const char *program, int ranks);

/* Reads a line that holds one number. */
double child_read_number(const Child *child);

/* The processor time so far of the child that was started last, or 0 once it has finished. Its
 * threads may still be spinning when it has answered. */
double child_busy_seconds(void);

/* Ends its input and waits for it to succeed. */
void child_finish(const Child *child);

#endif
