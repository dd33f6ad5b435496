#include "choice.h"

#include <stdlib.h>
#include <string.h>

#include "check.h"

bool is_small_run;

static const char *setting(const char *name) {
  const char *value = getenv(name);
  return value ? value : "";
}

__attribute__((constructor)) static void read_size(void) {
  is_small_run = *setting("MIRRORED_BENCH_SMALL") != 0;
}

static bool is_wanted_device(const char *resource) {
  const char *start = setting("MIRRORED_BENCH_DEVICE");
  return strncmp(resource, start, strlen(start)) == 0;
}

bool is_wanted(const char *work, const char *resource) {
  if (work && !strstr(work, setting("MIRRORED_BENCH_WORK"))) return false;
  if (resource) return is_wanted_device(resource);
  return is_wanted_device("host") || is_wanted_device("opencl");
}

MirroredContext *open_context_for(const char *work, const char *resource) {
  return is_wanted(work, resource) ? open_context_if_present(resource) : NULL;
}
