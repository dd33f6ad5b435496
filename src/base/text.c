#include "base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"

/* Makes room for `more` bytes and the terminator. */
static bool reserve(Text *text, size_t more) {
  if (text->failed) return false;
  if (text->length + more < text->capacity) return true;
  size_t capacity = size_max(2 * text->capacity, text->length + more + 256);
  char *data = realloc(text->data, capacity);
  text->failed = !data;
  if (!data) return false;
  text->data = data;
  text->capacity = capacity;
  return true;
}

void text_append(Text *text, const char *bytes, size_t length) {
  if (!reserve(text, length)) return;
  memcpy(text->data + text->length, bytes, length);
  text->length += length;
  text->data[text->length] = '\0';
}

void text_add(Text *text, const char *string) {
  text_append(text, string, strlen(string));
}

__attribute__((format(printf, 2, 0))) static void append_formatted(Text *text, const char *format,
                                                                   va_list arguments) {
  enum { USUAL_LENGTH = 200 }; /* so that most are formatted once */
  if (!reserve(text, USUAL_LENGTH)) return;
  va_list again;
  va_copy(again, arguments);
  int length = vsnprintf(text->data + text->length, USUAL_LENGTH + 1, format, again);
  va_end(again);
  if (length < 0) text->failed = true;
  if (length > USUAL_LENGTH && reserve(text, (size_t)length))
    (void)vsnprintf(text->data + text->length, (size_t)length + 1, format, arguments);
  if (!text->failed) text->length += (size_t)length;
  text->data[text->length] = '\0';
}

void text_printf(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append_formatted(text, format, arguments);
  va_end(arguments);
}

void text_line(Text *text, const char *format, ...) {
  if (format[0] == '}') text->depth--;
  text_printf(text, "%*s", 2 * text->depth, "");
  va_list arguments;
  va_start(arguments, format);
  append_formatted(text, format, arguments);
  va_end(arguments);
  text_add(text, "\n");
  if (format[0] && format[strlen(format) - 1] == '{') text->depth++;
}

bool text_read(Text *text, int file) {
  struct stat facts;
  size_t expected =
      fstat(file, &facts) == 0 && facts.st_size > 0 ? (size_t)facts.st_size + 1 : 4096;
  for (; reserve(text, expected); expected = 1) {
    ssize_t got = read(file, text->data + text->length, text->capacity - text->length - 1);
    if (got > 0) text->length += (size_t)got;
    text->data[text->length] = '\0';
    if (got == 0) return true;
    if (got < 0 && errno != EINTR) return false;
  }
  return false;
}

MirroredStatus text_status(const Text *text) {
  return text->failed ? FAIL_HOST_MEMORY("a text") : MIRRORED_OK;
}

void text_free(Text *text) {
  free(text->data);
  *text = (Text){0};
}
