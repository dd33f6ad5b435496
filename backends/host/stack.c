#include "stack.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"

enum {
  SPARE_BYTES = 32 << 10,   /* for the C library's functions, and a signal */
  OVERHEAD_BYTES = 2 << 20, /* of a new thread, whose stack also holds its thread-local data */
  FOREIGN_BYTES = 48 << 10, /* what a coroutine's stack, of unknown size, is trusted to have left */
};

/* Each line is the function's place, its bytes, and "static", "dynamic" or "dynamic,bounded", with
 * tabs between them. */
Frames frames_parse(const char *usage) {
  Frames frames = {0};
  if (!usage || strstr(usage, "\tdynamic\n")) frames.total = UNMEASURED_STACK_BYTES;
  for (const char *tab = usage; tab && (tab = strchr(tab, '\t')); tab++) {
    uint64_t bytes = strtoull(tab + 1, NULL, 10);
    frames.largest = size_max(frames.largest, bytes);
    frames.total += bytes;
  }
  return frames;
}

/* The application's signals are for its own threads; faults still reach its handlers. */
int stack_start_thread(pthread_t *thread, size_t bytes, void *(*function)(void *), void *argument) {
  pthread_attr_t attributes;
  int error = pthread_attr_init(&attributes);
  if (error) return error;
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF};
  for (size_t i = 0; i < COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);
  pthread_sigmask(SIG_SETMASK, &blocked, &before);
  error = pthread_attr_setstacksize(&attributes, round_up(bytes, OVERHEAD_BYTES) + OVERHEAD_BYTES);
  if (!error) error = pthread_create(thread, &attributes, function, argument);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  pthread_attr_destroy(&attributes);
  return error;
}

/* Empty, but not at 0, if the system does not say. */
static Range find_own_stack(void) {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return (Range){1, 1};
  void *lowest = NULL;
  size_t bytes = 0;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  return (Range){(uintptr_t)lowest, (uintptr_t)lowest + bytes};
}

static size_t bytes_left(void) {
  static _Thread_local Range stack;
  if (!stack.end) stack = find_own_stack();
  size_t here = (uintptr_t)__builtin_frame_address(0);
  return here > stack.begin && here < stack.end ? here - stack.begin : FOREIGN_BYTES;
}

MirroredStatus stack_call(size_t bytes, void *(*function)(void *), void *argument) {
  if (bytes + SPARE_BYTES <= bytes_left()) {
    function(argument);
    return MIRRORED_OK;
  }
  pthread_t thread;
  int error = stack_start_thread(&thread, bytes, function, argument);
  if (error)
    return FAIL(MIRRORED_ERROR_MEMORY, "cannot start a thread with %zu bytes of stack: %s", bytes,
                strerror(error));
  pthread_join(thread, NULL);
  return MIRRORED_OK;
}
