/* One side of a storage, its home, that another library uses too, for as long as the storage lives.
 *
 * An exclusive lease only has to leave the home up to date at the end. A shared one may be read or
 * written by the other library between any two holds, so each hold ends with its range current at
 * home and nowhere else. A storage with a lease has PERMITS_LEASED, which keeps it off short cuts.
 */
#ifndef ARRAY_LEASE_H
#define ARRAY_LEASE_H

#include "array/storage.h"

struct Lease {
  MirroredSide home;
  bool is_shared, is_read_only;
  bool is_abandoned; /* nobody will look at the home again */
  void *queue;       /* where the other library uses a device's memory; NULL for our own */

  /* Gives foreign memory back. NULL if the memory is the library's own. */
  void (*give_back)(void *owner);
  void *owner;
};

/* For a new storage that borrows its home and nothing else. If it fails, give_back is not called.
 */
MirroredStatus lease_begin(Storage *storage, const Lease *terms);

static inline bool lease_has_home(const Storage *storage, MirroredSide side) {
  const Lease *lease = storage->lease;
  return lease && lease->home == side;
}

/* Whether it has a home in foreign memory. That never changes. */
static inline bool lease_is_foreign(const Storage *storage) {
  const Lease *lease = storage->lease;
  return lease && lease->give_back;
}

/* For indices, which kernels trust once they are checked, so that no write to them may go unseen.
 * ARGUMENT if the storage is shared, and otherwise it never can be. label is for the message. */
MirroredStatus lease_forbid_sharing(Storage *storage, const char *label);

/* Under the lock, before a hold is added. */
MirroredStatus lease_admit(Storage *storage, const Hold *hold);

/* Under the lock, before a hold is removed. It may unlock, and so returns where the hold now is. */
Hold *lease_settle(Storage *storage, Hold *hold);

/* Before a reference goes. If it is the last user, this brings the home up to date, while a failure
 * can still be reported. */
MirroredStatus lease_prepare_end(Storage *storage);

/* The first and the last step of destroying the storage. NULL is fine for the second. */
void lease_end(Storage *storage);
void lease_free(Lease *lease);

#endif
