#include "base/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/numbers.h"

/* ---- Names ---- */

enum { LONGEST_NAME = 200 };

/* The length of the UTF-8 character that starts there, or 0 if none does. */
static size_t decode(const unsigned char *bytes, uint32_t *code) {
  static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  *code = bytes[0];
  if (bytes[0] < 0x80) return 1;
  if (bytes[0] < 0xc0 || bytes[0] > 0xf4) return 0;
  size_t length = bytes[0] < 0xe0 ? 2 : bytes[0] < 0xf0 ? 3 : 4;
  *code &= 0x7fU >> length;
  for (size_t i = 1; i < length; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return 0;
    *code = *code << 6 | (bytes[i] & 0x3fU);
  }
  bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
  return *code < least[length] || *code > 0x10ffff || is_surrogate ? 0 : length;
}

/* Beyond ASCII: controls, line separators, and what turns the direction of the text after it. */
static bool is_wide_control(uint32_t code) {
  return (code >= 0x80 && code <= 0x9f) || (code >= 0x2028 && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

static size_t add_character(Text *text, const char *bytes) {
  static const char special[] = "\"\\\n\r\t";
  uint32_t code = 0;
  size_t length = decode((const unsigned char *)bytes, &code);
  const char *found = strchr(special, bytes[0]);
  if (found) {
    text_printf(text, "\\%c", "\"\\nrt"[found - special]);
  } else if (!length || code < 0x20 || code == 0x7f) {
    text_printf(text, "\\x%02x", (unsigned char)bytes[0]);
  } else if (is_wide_control(code)) {
    text_printf(text, "\\u%04" PRIx32, code);
  } else {
    text_append(text, bytes, length);
  }
  return size_max(length, 1);
}

static void add_escaped_name(Text *text, const char *name) {
  size_t done = 0;
  while (name[done] && done < LONGEST_NAME) done += add_character(text, name + done);
  if (name[done]) text_add(text, "...");
}

void format_quoted(Text *text, const char *name) {
  text_add(text, "\"");
  add_escaped_name(text, name);
  text_add(text, "\"");
}

void format_json(Text *text, const char *escaped) {
  text_add(text, "\"");
  while (*escaped) {
    size_t plain = strcspn(escaped, "\"\\");
    text_append(text, escaped, plain);
    escaped += plain;
    if (*escaped) text_append(text, (char[]){'\\', *escaped++}, 2);
  }
  text_add(text, "\"");
}

/* ---- Amounts ---- */

/* Printed as integers, since "%f" takes the locale's decimal point. units ends in NULL. */
static Amount in_units(double value, double step, const char *const *units) {
  bool is_whole = true;
  for (; value >= 999.5 && units[1]; units++) {
    value /= step;
    is_whole = false;
  }
  Amount amount;
  int decimals = is_whole || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  uint64_t scale = decimals == 2 ? 100 : decimals == 1 ? 10 : 1;
  uint64_t scaled = (uint64_t)(value * (double)scale + 0.5);
  (void)snprintf(amount.text, sizeof amount.text, "%" PRIu64 "%s%.*u %s", scaled / scale,
                 decimals ? "." : "", decimals, (unsigned)(scaled % scale), units[0]);
  return amount;
}

Amount format_bytes(uint64_t bytes) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", NULL};
  return in_units((double)bytes, 1024, units);
}

Amount format_time(Nanoseconds time) {
  static const char *const units[] = {"ns", "us", "ms", "s", NULL};
  return in_units(time > 0 ? (double)time : 0, 1000, units);
}

Amount format_rate(uint64_t bytes, Nanoseconds time) {
  static const char *const units[] = {"B/s", "kB/s", "MB/s", "GB/s", "TB/s", NULL};
  if (!bytes || time <= 0) return (Amount){"-"};
  return in_units((double)bytes / (double)time * (double)SECOND, 1000, units);
}
