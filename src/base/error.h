/* How a failure travels: a status goes up the stack, and its message waits in the thread. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <mirrored/status.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

enum { ERROR_BYTES = 8192 };

void error_set(const char *format, ...) PRINTF_LIKE(1) __attribute__((cold));

/* How many messages this thread has set. */
unsigned error_count(void);

/* Puts "text: " before the current message. */
void error_prefix(const char *format, ...) PRINTF_LIKE(1) __attribute__((cold));

/* `return FAIL(MIRRORED_ERROR_BUSY, "...", ...);` */
#define FAIL(status, ...) (error_set(__VA_ARGS__), (status))
#define FAIL_ARGUMENT(...) FAIL(MIRRORED_ERROR_ARGUMENT, __VA_ARGS__)
#define FAIL_HOST_MEMORY(what) FAIL(MIRRORED_ERROR_MEMORY, "the host has no memory for %s", what)

#define TRY(call)                           \
  do {                                      \
    MirroredStatus tried = (call);          \
    if (tried != MIRRORED_OK) return tried; \
  } while (0)

/* TRY that says where the failure happened. */
#define TRY_IN(call, ...)                                              \
  do {                                                                 \
    MirroredStatus tried = (call);                                     \
    if (tried != MIRRORED_OK) return error_prefix(__VA_ARGS__), tried; \
  } while (0)

/* For the parameters of a public function. */
#define REQUIRE(pointer)                                                        \
  do {                                                                          \
    if (!(pointer)) return FAIL_ARGUMENT("%s: %s is NULL", __func__, #pointer); \
  } while (0)

#endif
