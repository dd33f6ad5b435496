/* The application's own scopes. While nothing listens, they are only counted. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/trace.h"

typedef struct Region {
  Scope scope;
  size_t depth;
  struct Region *outer;
  char name[];
} Region;

static _Thread_local size_t depth;
static _Thread_local Region *innermost;

/* A thread may end inside its regions. Nobody is told of an end that did not come. */
static pthread_key_t thread_end;
static bool has_thread_end;

static void forget_open_regions(void *unused) {
  (void)unused;
  for (Region *region; (region = innermost); free(region)) innermost = region->outer;
}

static void create_thread_end(void) {
  has_thread_end = pthread_key_create(&thread_end, forget_open_regions) == 0;
}

static void push(const char *name) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_thread_end);
  if (has_thread_end) (void)pthread_setspecific(thread_end, &thread_end);
  size_t bytes = strlen(name) + 1;
  Region *region = malloc(sizeof *region + bytes);
  if (!region) return;
  *region = (Region){{.activity = MIRRORED_ACTIVITY_REGION, .kind = "region", .name = region->name},
                     depth,
                     innermost};
  memcpy(region->name, name, bytes);
  innermost = region;
  trace_announce(&region->scope, true);
}

static void pop(void) {
  Region *region = innermost;
  innermost = region->outer;
  trace_announce(&region->scope, false);
  free(region);
}

MirroredStatus mirrored_trace_begin(const char *name) {
  REQUIRE(name);
  if (!depth++) trace_configure_once(); /* it may come before any context */
  if (is_tracing()) push(name);
  return MIRRORED_OK;
}

MirroredStatus mirrored_trace_end(void) {
  if (!depth) return FAIL_ARGUMENT("%s: this thread is in no region", __func__);
  if (innermost && innermost->depth == depth) pop();
  depth--;
  return MIRRORED_OK;
}

const Scope *trace_region(void) {
  return innermost ? &innermost->scope : NULL;
}
