/* The application's own scopes. While nothing listens, they are only counted. */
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

static void push(const char *name) {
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
