/* A benchmark that meets an error, or a wrong result, says so in one line and exits. */
#ifndef HARNESS_CHECK_H
#define HARNESS_CHECK_H

#include <mirrored/context.h>

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For a call into Mirrored. */
static inline void check(MirroredStatus status) {
  if (status != MIRRORED_OK) fail("%s", mirrored_last_error());
}

/* For a call into a peer that returns zero on success. */
#define CHECK_PEER(call) check_peer((int)(call), #call)

static inline void check_peer(int code, const char *call) {
  if (code != 0) fail("%s gave error %d", call, code);
}

/* tolerance is relative to expected. */
void check_close(const char *what, double value, double expected, double tolerance);

/* tolerance is relative to the largest expected value, which must not be zero. */
void check_all_close(const char *what, const double *values, const double *expected, size_t count,
                     double tolerance);

MirroredContext *open_context(const char *resource);

/* NULL if there is no such device. */
MirroredContext *open_context_if_present(const char *resource);

#endif
