/* All that the double prints. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver.h"

_Thread_local const char *current_symbol;

static char findings[2048];

#define FORMAT(text, format)                        \
  char text[1024];                                  \
  va_list arguments;                                \
  va_start(arguments, format);                      \
  vsnprintf(text, sizeof(text), format, arguments); \
  va_end(arguments)

CUresult refuse(CUresult result, const char *format, ...) {
  if (!settings.verbose) return result;
  FORMAT(text, format);
  fprintf(stderr, "CUDA double: %s gives %d: %s\n", current_symbol, (int)result, text);
  return result;
}

void report(const char *format, ...) {
  FORMAT(text, format);
  fprintf(stderr, "CUDA double: %s\n", text);
  size_t used = strlen(findings);
  if (used + strlen(text) + 1 >= sizeof findings) return;
  findings[used] = '\n';
  memcpy(findings + used + 1, text, strlen(text) + 1);
}

void context_fault(Context *context, CUresult result, const char *format, ...) {
  FORMAT(text, format);
  report("%s", text);
  if (context->fault == CUDA_SUCCESS) context->fault = result;
}

void stop(const char *format, ...) {
  FORMAT(text, format);
  fprintf(stderr, "CUDA double: %s\n", text);
  abort();
}

const char *reports_take(void) {
  static char taken[sizeof findings];
  memcpy(taken, findings, sizeof findings);
  findings[0] = '\0';
  return taken;
}

void *allocate(size_t bytes) {
  void *memory = calloc(bytes ? bytes : 1, 1);
  if (!memory) stop("no host memory for %zu bytes", bytes);
  return memory;
}

void *resize(void *memory, size_t count, size_t size) {
  void *resized = realloc(memory, count * size);
  if (!resized) stop("no host memory for %zu bytes", count * size);
  return resized;
}
