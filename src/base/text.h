/* A growing string. Running out of memory is remembered, so a writer checks once, at the end. All
 * zeros is the empty text. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/error.h"

typedef struct {
  char *data; /* NUL-terminated, or NULL while empty */
  size_t length, capacity;
  int depth; /* of text_line's indentation */
  bool failed;
} Text;

void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);

/* One line of code. A format that ends in '{' indents what follows, until one starts with '}'. */
void text_line(Text *text, const char *format, ...) PRINTF_LIKE(2);

/* Appends all that can be read from a file descriptor; false if reading fails. */
bool text_read(Text *text, int file);

MirroredStatus text_status(const Text *text);
void text_free(Text *text);

static inline const char *text_string(const Text *text) {
  return text->data ? text->data : "";
}

#endif
