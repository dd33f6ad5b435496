/* How much stack a kernel needs, and threads that have it. */
#ifndef HOST_STACK_H
#define HOST_STACK_H

#include <pthread.h>

#include "base/error.h"

/* For what no compiler can measure: arrays of variable length, or the application's function. */
enum { UNMEASURED_STACK_BYTES = 4 << 20 };

/* Of a program's functions. */
typedef struct {
  uint64_t largest; /* the kernel's own, since it has the others inlined */
  uint64_t total;   /* enough for any chain of calls that does not recurse */
} Frames;

/* usage is what -fstack-usage wrote, or NULL if the compiler wrote nothing. */
Frames frames_parse(const char *usage);

/* As pthread_create, for a function that may use that many bytes. */
int stack_start_thread(pthread_t *thread, size_t bytes, void *(*function)(void *), void *argument);

/* Calls the function on this thread if that many bytes of its stack are left, and otherwise waits
 * for a new one. */
MirroredStatus stack_call(size_t bytes, void *(*function)(void *), void *argument);

#endif
