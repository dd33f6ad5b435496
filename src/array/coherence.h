/* Keeps a storage's two sides right: the only code that copies between them. Every function is
 * called under the storage's lock, with a hold that covers the range. One that waits for the device
 * unlocks meanwhile. */
#ifndef ARRAY_COHERENCE_H
#define ARRAY_COHERENCE_H

#include "array/hold.h"

typedef MirroredStatus (*Step)(Storage *storage, const Hold *hold);

/* Waits for the hold and runs one of the steps below. It keeps the hold only if all went well. */
MirroredStatus coherence_hold(Storage *storage, Hold *hold, Step step);

/* access.c: the same, but it takes the lock, and always lets go of the hold. */
MirroredStatus storage_run_step(Storage *storage, Hold hold, Step step);

/* Makes the range usable on the hold's side: at once on the host, and for work put on the compute
 * queue on the device. Unless the hold is for WRITE, that side gets the current values. */
MirroredStatus coherence_prepare(Storage *storage, const Hold *hold);

/* Takes the memory for one change to the range's state now, and for each hold's commit. */
MirroredStatus coherence_reserve(Storage *storage, Range range);

/* After a prepared hold was written through: only its side has the range. Cannot fail. */
void coherence_commit(Storage *storage, const Hold *hold);

/* Commits a prepared hold for WRITE on the host before it is written through, and waits for any
 * copy into it that an eviction has started since. */
MirroredStatus coherence_take_over(Storage *storage, const Hold *hold);

/* Notes the last work on the compute queue that uses a prepared hold. */
void coherence_stamp(Storage *storage, const Hold *hold, Stamp stamp);

/* After a write that stopped half-way: goes back to the other side's values, where it has them.
 * The rest is lost until it is overwritten. Returns whether there is any. */
bool coherence_abandon(Storage *storage, const Hold *hold);

/* The hold's range is zeros, whatever the memory of either side has. */
MirroredStatus coherence_zero(Storage *storage, const Hold *hold);

/* Needs no hold, but none may overlap the range: its values no longer matter. They become known
 * zeros, unless there is no memory to note that, or a lease. It is not a write. */
void coherence_discard(Storage *storage, Range range);

/* Needs no hold: gives the side its block, if it has none. On MEMORY, see residents_should_retry.
 */
MirroredStatus coherence_allocate(Storage *storage, MirroredSide side);

/* Starts the copies to the hold's side, whatever is forbidden, and waits for nothing. */
MirroredStatus coherence_prefetch(Storage *storage, const Hold *hold);

/* Starts the copies to the hold's side, and marks the other as stale. Not for one buffer. */
MirroredStatus coherence_move(Storage *storage, const Hold *hold);

/* Makes the range current on a side that has its block, whatever is forbidden, as for a pointer
 * that reads it. On the host it also waits for all other work on that block. */
MirroredStatus coherence_deliver(Storage *storage, MirroredSide side, Range range);

/* The range is current on that side: forgets all else that is known of it, even that it is zeros.
 */
void coherence_keep_only(Storage *storage, MirroredSide side, Range range);

/* These two need no hold. They are the usual case in a solver, and worth a short cut. */

/* Whether the host has memory that can be used at once, with nothing to check or to record. */
static inline bool coherence_host_is_idle(const Storage *storage) {
  const Block *block = storage_block(storage, MIRRORED_HOST);
  return block && !block->copy && !block->work.fence && !storage->is_guarded && !storage->history &&
         !storage->lost.end && storage->permits == PERMITS_ALL;
}

/* Whether a host pointer to any part of the storage also has no state to change. */
static inline bool coherence_host_is_ready(const Storage *storage, bool writes) {
  State state = storage->availability.first;
  return coherence_host_is_idle(storage) && !storage->availability.root &&
         (writes ? state == storage_sides(storage, MIRRORED_HOST) : state & MIRRORED_HOST);
}

#endif
