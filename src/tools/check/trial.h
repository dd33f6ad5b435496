/* One check while it runs. Its first failure ends it, and what it made is destroyed for it. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include <mirrored/mirrored.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
  const char *resource; /* with the user's options */
  MirroredContext *context;
  size_t passed, failed;
} Session;

typedef struct Trial Trial;
typedef void (*Check)(Trial *trial, const void *data);

/* Runs check(trial, data), and prints its line. */
void trial_run(Session *session, Check check, const void *data, const char *name_format, ...)
    __attribute__((format(printf, 4, 5)));

MirroredContext *trial_context(const Trial *trial);

/* Goes on in a new context on the same device, whose options win over the user's. */
void trial_reopen(Trial *trial, const char *options);

/* The type, or its single-precision form on a device that cannot compute with it. */
MirroredType usable_type(const MirroredContext *context, MirroredType type);

/* An odd number of elements, enough for several turns of every compute unit. */
size_t trial_length(const Trial *trial);

/* Seeded afresh for each check. */
uint64_t trial_random(Trial *trial);

/* ---- Failing ---- */

/* Says what the check is doing, for the message of any later failure. */
void trial_step(Trial *trial, const char *format, ...) __attribute__((format(printf, 2, 3)));

_Noreturn void trial_fail(Trial *trial, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Fails with the library's message. */
void must(Trial *trial, MirroredStatus status);

/* Bytes copied since the last call, where each side has a buffer; else there must be none. */
void expect_copied(Trial *trial, size_t to_device, size_t to_host);
void trial_forget_copies(Trial *trial);

/* Borrowed memory can have two sides where the context's own arrays have one. */
void trial_expect_two_buffers(Trial *trial);

/* ---- Owning ---- */

typedef enum {
  OWNED_MEMORY,
  OWNED_CONTEXT,
  OWNED_ARRAY,
  OWNED_EXPRESSION,
  OWNED_SET,
  OWNED_MAP,
  OWNED_DAT,
  OWNED_MATRIX,
  OWNED_LOOP,
  OWNED_PAIRWISE,
  OWNED_TIMER,
} OwnedKind;

/* Returns the object, which is destroyed when the check ends, the newest first. */
void *trial_own(Trial *trial, OwnedKind kind, void *object);

/* Zeros. */
void *trial_allocate(Trial *trial, size_t count, size_t size);

/* Destroys what was owned after trial_mark gave that mark. */
size_t trial_mark(const Trial *trial);
void trial_release(Trial *trial, size_t mark);

#endif
