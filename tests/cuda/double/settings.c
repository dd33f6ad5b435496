/* The environment variables that double.h lists. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"

Settings settings;

static size_t number_from(const char *name, size_t otherwise, size_t most) {
  const char *text = getenv(name);
  if (!text || !*text) return otherwise;
  char *end = NULL;
  unsigned long long number = strtoull(text, &end, 10);
  if (*end || number > most) stop("%s is \"%s\", not a number up to %zu", name, text, most);
  return (size_t)number;
}

static void read_failure(void) {
  const char *text = getenv("CUDA_DOUBLE_FAIL");
  if (!text || !*text) return;
  char symbol[64] = "";
  size_t length = strcspn(text, ":");
  char *end = NULL;
  size_t nth = text[length] ? strtoul(text + length + 1, &end, 10) : 0;
  long result = nth && *end == ':' ? strtol(end + 1, &end, 10) : 0;
  if (result <= 0 || *end || length >= sizeof symbol)
    stop("CUDA_DOUBLE_FAIL is \"%s\", not SYMBOL:N:RESULT", text);
  memcpy(symbol, text, length);
  injection_fail_call(symbol, nth, (CUresult)result);
}

int settings_version(void) {
  return (int)number_from("CUDA_DOUBLE_VERSION", CUDA_VERSION, INT_MAX);
}

void settings_read(void) {
  settings = (Settings){
      .devices = (int)number_from("CUDA_DOUBLE_DEVICES", 2, MAX_DEVICES),
      .architecture = (int)number_from("CUDA_DOUBLE_ARCHITECTURE", 90, 255),
      .multiprocessors = (int)number_from("CUDA_DOUBLE_MULTIPROCESSORS", 2, 1024),
      .version = settings_version(),
      .memory_bytes = number_from("CUDA_DOUBLE_MEMORY", (size_t)1 << 30, SIZE_MAX / 2),
      .defers_pageable = number_from("CUDA_DOUBLE_DEFER_PAGEABLE", 0, 1),
      .verbose = number_from("CUDA_DOUBLE_VERBOSE", 0, 1),
  };
  read_failure();
}
