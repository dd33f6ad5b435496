/* An array handle: a type and a shape over a span of a storage. */
#ifndef ARRAY_ARRAY_H
#define ARRAY_ARRAY_H

#include <mirrored/array.h>

#include "array/storage.h"

enum { ARRAY_MAX_NDIM = 64 };

typedef enum {
  ARRAY_BASE, /* made with its storage; names it, and ends its borrow */
  ARRAY_VIEW,
  ARRAY_PART, /* a view that belongs to a Dat, a map, a matrix or a block, which has a reference */
} ArrayRole;

struct MirroredArray {
  References references;
  Span span; /* holds a reference to the storage */
  _Atomic ArrayRole role;
  MirroredType type;
  size_t count;
  char *name;
  int ndim;
  size_t shape[];
};

/* As mirrored_array_view, for an array with any ndim. Objects that keep an array keep such a view,
 * or its storage, and not the application's handle, whose end must end a borrow. */
MirroredStatus array_share(const MirroredArray *array, ArrayRole role, MirroredArray **view);

/* An ARRAY_PART over a span, with the type and shape of `like`, but with so many rows unless that
 * is SIZE_MAX. A span with no storage gets an empty one of that context. */
MirroredStatus array_create_part(const MirroredArray *like, size_t rows, MirroredContext *context,
                                 Span span, MirroredArray **part);

/* As mirrored_array_create_from, for a table of the library's own; see ban.h. */
MirroredStatus array_create_table(MirroredContext *context, MirroredType type, int ndim,
                                  const size_t *shape, const void *data, MirroredArray **table);

/* Drops the owner's reference to an ARRAY_PART. NULL is fine. */
void array_release_part(MirroredArray *part);

/* Destroys the only user of borrowed memory that it did not write, once its work is over. Unlike
 * mirrored_array_destroy, it cannot fail. */
void array_abandon(MirroredArray *array);

static inline MirroredContext *array_context(const MirroredArray *array) {
  return array->span.storage->context;
}

/* Its own name, else its base's; may be NULL. */
static inline const char *array_name(const MirroredArray *array) {
  return array->name ? array->name : array->span.storage->name;
}

/* For messages. */
static inline const char *array_label(const MirroredArray *array) {
  return name_label(array_name(array));
}

/* Puts the array's name before the message of a failure. */
static inline MirroredStatus array_status(const MirroredArray *array, MirroredStatus status) {
  if (status != MIRRORED_OK) error_prefix("array \"%s\"", array_label(array));
  return status;
}

/* access.c: a hold, with its copies done, that lasts for one call of the library. */
typedef struct {
  Storage *storage;
  Hold hold;
  void *data;
} HostAccess;

/* Waits out other threads' operations, so a thread that has one may not begin another. A write
 * counts from here on. */
MirroredStatus host_access_begin(HostAccess *access, Span span, MirroredAccess mode);
void host_access_end(HostAccess *access);

/* mirrored_array_write, as part of another call. */
MirroredStatus array_write(MirroredArray *array, size_t bytes, const void *data);

/* Records that the span is zeros, and touches no memory. */
MirroredStatus span_zero(Span span);

/* For an output of an operation of several jobs that has failed between them: the span has no
 * values until it is overwritten. The message of the failure gains that. name may be NULL. */
void span_lose(Span span, const char *name);

/* Takes the memory that a use of the span on that side would. */
MirroredStatus span_allocate(Span span, MirroredSide side);

/* Starts the copies that a use of the span on that side would make. */
MirroredStatus span_prefetch(Span span, MirroredSide side);

/* The sides that can read all of the span with no copy, and STATE_ZERO if it is one run of zeros.
 */
State span_state(Span span);

/* pointer.c: as mirrored_array_acquire, but the pointer has no count. */
MirroredStatus span_acquire(Span span, MirroredSide side, MirroredAccess access,
                            MirroredPointer *pointer);

/* borrow.c: ends the borrows of a storage that has some. The caller has one reference. */
MirroredStatus storage_end_borrow(Storage *storage);

#endif
