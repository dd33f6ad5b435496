#include "fuzz.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool fuzz_is_thorough;

void input_text(Input *input, Text *text) {
  const size_t length = input->size ? strnlen((const char *)input->bytes, input->size) : 0;
  if (length) text_append(text, (const char *)input->bytes, length);
  input->bytes += length;
  input->size -= length;
  input_byte(input);
}

void fuzz_fail(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s:%d: ", file, line);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  abort();
}
