/* The ghost rows of a Dat, as its storage knows them: a range that is a copy of data elsewhere, and
 * goes stale with any write to the storage, by any route. Stale ghosts that the application did not
 * write are made known zeros, so that nothing ever copies them. */
#ifndef ARRAY_GHOSTS_H
#define ARRAY_GHOSTS_H

#include "array/storage.h"

/* All under the storage's lock. */
struct Ghosts {
  Ghosts *next;
  Range range;
  bool is_fresh;
  bool is_kept;        /* written since the last exchange, so its values matter even when stale */
  bool is_as_received; /* by an update on the host; in one buffer, forgetting that spares nothing */
  size_t pins;         /* operations that still need its values */
  uint64_t writes;     /* to the storage, other than by exchanges */
};

/* Under the lock: forgets the values if nothing needs them. */
void ghosts_settle(Storage *storage, Ghosts *ghosts);

/* Records that the ghosts are zeros, as part of an exchange. Takes the lock. */
MirroredStatus ghosts_zero(Storage *storage, const Ghosts *ghosts);

#endif
