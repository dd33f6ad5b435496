/* Regions in which a context may not copy the application's arrays unless it is asked to by name.
 * coherence_prepare refuses for one hold. An operation of several steps checks all of them first,
 * so that a refusal changes nothing. */
#ifndef ARRAY_BAN_H
#define ARRAY_BAN_H

#include <mirrored/array.h>

#include "array/storage.h"

/* The copies to one side that some bytes need. */
typedef struct {
  MirroredSide to;
  Range hull;
  size_t bytes;
} Shortfall;

/* Under the lock: the bytes of range that have none of the states in `enough`. */
Shortfall storage_shortfall(const Storage *storage, Range range, MirroredSide to, State enough);

/* FORBIDDEN, unless there are no bytes. */
MirroredStatus ban_refuse(Shortfall shortfall, const char *remedy);

static inline bool ban_covers(const Storage *storage) {
  return context_forbids_copies(storage->context) && !storage->is_internal;
}

/* Under the lock: FORBIDDEN if reading range on that side needs a copy that is forbidden. */
MirroredStatus ban_check(const Storage *storage, Range range, MirroredSide side);

/* The same, but it takes the lock and names the array. The span may be all zeros, and name NULL. */
MirroredStatus span_check_ban(Span span, MirroredSide side, const char *name);

/* Makes the array's storage one of the library's own tables or results. It must be new. */
MIRRORED_API void mirrored_private_mark_internal(MirroredArray *array);

/* For an array that is about to be written on the active side, and must then be on the host. */
MIRRORED_API MirroredStatus mirrored_private_check_return(const MirroredArray *array,
                                                          const char *remedy);

#endif
