/* Who may use a range. Every function here is called under the storage's lock.
 *
 * A conflict with a pointer is BUSY, since only the application can end it. A conflict with another
 * thread's operation ends when that call returns, so it is waited out. */
#ifndef ARRAY_HOLD_H
#define ARRAY_HOLD_H

#include "array/guard.h"
#include "array/lease.h"

static inline bool hold_writes(const Hold *hold) {
  return hold->access != MIRRORED_READ;
}

/* What a pointer or an operation needs of a loop's access mode. */
static inline MirroredAccess hold_access(MirroredAccess access) {
  return access_is_reduction(access) ? MIRRORED_READ_WRITE : access;
}

static inline bool hold_is_own(const Hold *hold) {
  return hold->operation && pthread_equal(hold->thread, pthread_self());
}

/* The operation of standing holds. A thread is inside it, and inside all that enclose it, while it
 * works for that pass. Waiting for such a hold would never end, so a conflict with one is BUSY. */
typedef struct Enclosure {
  const struct Enclosure *outer;
} Enclosure;

const Enclosure *enclosure_current(void);
void enclosure_set(const Enclosure *enclosure);

/* Adds the hold and sets its ticket; or fails; or, if another operation is in the way, sets *retry
 * and adds nothing. The holds of one operation never conflict with each other. */
MirroredStatus hold_try(Storage *storage, Hold *hold, bool *retry);

/* Tries until it is settled, unlocking in between. For a caller with no other hold. */
MirroredStatus hold_wait(Storage *storage, Hold *hold);

/* For a storage with room for it and no conflict. */
static inline void hold_add(Storage *storage, Hold *hold) {
  hold->ticket = ++storage->tickets;
  storage->holds[storage->hold_count++] = *hold;
}

/* NULL if the ticket is not held. */
static inline Hold *hold_find(const Storage *storage, uint64_t ticket) {
  for (size_t i = storage->hold_count; i-- > 0;)
    if (storage->holds[i].ticket == ticket) return &storage->holds[i];
  return NULL;
}

/* found is from hold_find. Follow with storage_unlock. Under a lease it may unlock meanwhile. */
static inline void hold_remove(Storage *storage, Hold *found) {
  if (storage->permits == PERMITS_LEASED) found = lease_settle(storage, found);
  if (storage->is_guarded) guard_unhold(storage, found);
  const Hold *last = &storage->holds[--storage->hold_count];
  if (found != last) *found = *last;
}

#endif
