/* Names and amounts for people to read. None of it depends on the locale. */
#ifndef BASE_FORMAT_H
#define BASE_FORMAT_H

#include "base/clock.h"
#include "base/text.h"

/* Appends, in quotes, valid UTF-8 that stays on its line and means nothing to a terminal. Quotes,
 * backslashes, controls and stray bytes get C's escapes, and a very long name loses its end. */
void format_quoted(Text *text, const char *name);

/* Appends text from format_quoted, or the library's own, as a JSON string. */
void format_json(Text *text, const char *escaped);

typedef struct {
  char text[32];
} Amount;

/* Three digits or so, and a unit: "1.50 MiB", "12.0 ms", "3.21 GB/s". */
Amount format_bytes(uint64_t bytes);
Amount format_time(Nanoseconds time);
Amount format_rate(uint64_t bytes, Nanoseconds time);

#endif
