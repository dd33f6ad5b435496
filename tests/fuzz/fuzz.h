/* What the fuzz targets share. Each takes any bytes, and aborts if the library breaks a promise.
 * libfuzzer.c drives them for scripts/fuzz, and replay.c in the test suite. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "base/text.h"

/* What is left of an input. Past its end come zeros, so zero is the usual choice everywhere. */
typedef struct {
  const uint8_t *bytes;
  size_t size;
} Input;

static inline size_t input_byte(Input *input) {
  if (!input->size) return 0;
  input->size--;
  return *input->bytes++;
}

/* A number below a bound of at most 65,536; 0 if there is none. */
static inline size_t input_below(Input *input, size_t bound) {
  size_t number = input_byte(input);
  if (bound > 256) number += 256 * input_byte(input);
  return bound ? number % bound : 0;
}

/* True for one byte in `odds`, and never for zero. */
static inline bool input_chance(Input *input, size_t odds) {
  return input_below(input, odds) == odds - 1;
}

#define INPUT_CHOICE(input, list) ((list)[input_below(input, sizeof(list) / sizeof((list)[0]))])

/* Appends the bytes up to the next zero, and passes that. */
void input_text(Input *input, Text *text);

_Noreturn void fuzz_fail(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);

#define CHECK(condition, ...) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK_OK(call) CHECK((call) == MIRRORED_OK, "%s: %s", #call, mirrored_last_error())

/* Set under libFuzzer. It allows what the suite cannot afford: more kernels, and checks of time. */
extern bool fuzz_is_thorough;

void fuzz_resource(Input input);
void fuzz_cache(Input input);
void fuzz_source(Input input);
void fuzz_calls(Input input);

#endif
