/* Makes an application's mistakes show, on a backend that can protect pages. Every function is
 * called under the lock of a storage that is_guarded.
 *
 * - A page that lies wholly inside the library's own memory allows only what the holds on it allow.
 * - A block that waits in the pool allows nothing.
 * - Stale bytes are 0xFF: NaN, or -1.
 * - The application's memory has a shadow copy, so that a change with no pointer is noticed. */
#ifndef ARRAY_GUARD_H
#define ARRAY_GUARD_H

#include "array/storage.h"

/* After a side has got its block, and before it loses it. */
void guard_start(Storage *storage, MirroredSide side);
void guard_stop(Storage *storage, MirroredSide side);

/* Start and stop watching a block that is the application's. The second takes any storage. */
MirroredStatus guard_watch(Storage *storage, MirroredSide side);
void guard_unwatch(Storage *storage, MirroredSide side);

/* ARGUMENT, once, if watched bytes in the hold's range have changed. It takes any storage. */
MirroredStatus guard_check(Storage *storage, const Hold *hold);

/* Around the library's own use of range, on both sides. */
void guard_open(Storage *storage, Range range);
void guard_close(Storage *storage, Range range);

void guard_poison(Storage *storage, Range range, State sides);

/* Just before the hold, which is in the storage's list, is removed. */
void guard_unhold(Storage *storage, Hold *hold);

/* Unlike the rest, it takes the lock, and any array. From now on a host pointer's pages stay open
 * after its release, for a library that is known to use them then. Stale bytes are still poisoned.
 */
MIRRORED_API void mirrored_private_keep_host_open(const MirroredArray *array);

#endif
