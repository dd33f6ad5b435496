#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Fixed, so that running out of memory can be reported. A longer compiler log loses its end. */
static _Thread_local char message[ERROR_BYTES];
static _Thread_local unsigned count;

unsigned error_count(void) {
  return count;
}

const char *mirrored_last_error(void) {
  return message;
}

const char *mirrored_status_name(MirroredStatus status) {
  switch (status) { /* with no default, so that the compiler reports a status that is missing */
  case MIRRORED_OK: return "ok";
  case MIRRORED_ERROR_ARGUMENT: return "argument";
  case MIRRORED_ERROR_BUSY: return "busy";
  case MIRRORED_ERROR_MEMORY: return "memory";
  case MIRRORED_ERROR_UNAVAILABLE: return "unavailable";
  case MIRRORED_ERROR_COMPILE: return "compile";
  case MIRRORED_ERROR_DEVICE: return "device";
  case MIRRORED_ERROR_FORBIDDEN: return "forbidden";
  case MIRRORED_ERROR_COMMUNICATION: return "communication";
  case MIRRORED_ERROR_CANCELLED: return "cancelled";
  }
  return "";
}

void mirrored_record_error(const char *text) {
  /* text may be the last message, or a part of it. */
  const size_t length = text ? strnlen(text, sizeof message - 1) : 0;
  if (length) memmove(message, text, length);
  message[length] = '\0';
  count++;
}

const char *mirrored_version(void) {
  return MIRRORED_VERSION;
}

void error_set(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  count++;
}

void error_prefix(const char *format, ...) {
  char prefix[512];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(prefix, sizeof prefix, format, arguments);
  va_end(arguments);

  size_t shift = strlen(prefix) + 2;
  size_t kept = strnlen(message, sizeof message - shift - 1);
  memmove(message + shift, message, kept);
  message[shift + kept] = '\0';
  memcpy(message, prefix, shift - 2);
  message[shift - 2] = ':';
  message[shift - 1] = ' ';
}
