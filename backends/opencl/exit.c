/* Letting queued work end before the process does. PoCL compiles a kernel again on its own threads
 * at the first launch, and crashes if exit() runs LLVM's destructors meanwhile. */
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "opencl.h"

/* There is a limit, since the application may have blocked the queue for good. */
enum { MOST_MILLISECONDS = 10000 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static OpenCL *watched;
static _Atomic pid_t owner; /* a forked child has none of the driver's threads to wait for */

static bool is_pending(cl_event event) {
  cl_int state = CL_COMPLETE;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
  return state > CL_COMPLETE;
}

static void drain(cl_command_queue queue) {
  cl_event end = NULL;
  if (clEnqueueMarkerWithWaitList(queue, 0, NULL, &end) != CL_SUCCESS) return;
  clFlush(queue);
  for (int waited = 0; waited < MOST_MILLISECONDS && is_pending(end); waited++)
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  clReleaseEvent(end);
}

static void drain_all(void) {
  if (owner != getpid()) return;
  pthread_mutex_lock(&mutex);
  for (; watched; watched = watched->next_watched) drain(watched->compute);
  pthread_mutex_unlock(&mutex);
}

/* LLVM registers more destructors as PoCL's threads compile, and those run before any handler of
 * ours. Only a thread's own destructors come sooner, so the main thread drains in one of them. */
#ifdef __GLIBC__
#include <sys/syscall.h>

int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *in_library);

static void drain_early(void *unused) {
  (void)unused;
  drain_all();
}

static void drain_before_handlers(void) {
  static _Thread_local bool is_registered;
  if (is_registered || syscall(SYS_gettid) != getpid()) return;
  is_registered = __cxa_thread_atexit_impl(drain_early, NULL, &mutex) == 0;
}
#else
static void drain_before_handlers(void) {}
#endif

/* The link that points at the device, or else the last one. */
static OpenCL **find_link(const OpenCL *opencl) {
  OpenCL **link = &watched;
  while (*link && *link != opencl) link = &(*link)->next_watched;
  return link;
}

/* Handlers run in reverse, so it is registered anew, after the destructors of this compilation. */
void opencl_drain_at_exit(OpenCL *opencl) {
  if (!opencl->base.properties.is_cpu) return;
  pthread_mutex_lock(&mutex);
  if (!*find_link(opencl)) {
    opencl->next_watched = watched;
    watched = opencl;
  }
  owner = getpid();
  pthread_mutex_unlock(&mutex);
  (void)atexit(drain_all);
  drain_before_handlers();
}

void opencl_forget_at_exit(const OpenCL *opencl) {
  pthread_mutex_lock(&mutex);
  OpenCL **link = find_link(opencl);
  if (*link) *link = opencl->next_watched;
  pthread_mutex_unlock(&mutex);
}
