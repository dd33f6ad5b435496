/* The storages whose device side comes from the pool and can be given up, in the order of their
 * last use there. When memory is short, the oldest that nothing holds is evicted, passing over
 * those whose copy to the host is forbidden.
 *
 * The list's lock is taken under a storage's. Under it, another storage's lock is only tried. */
#ifndef ARRAY_RESIDENTS_H
#define ARRAY_RESIDENTS_H

#include "array/storage.h"

/* These three are called under the lock of a storage with two sides. */

/* Gives it a device block, and evicts others if it has to. */
MirroredStatus residents_admit(Storage *storage);

/* Gives up its device block, if any, whose values are not needed. */
void residents_dismiss(Storage *storage);

void residents_note_use(Storage *storage);

/* The device memory that this thread could get by evicting, counted until it reaches `enough`. What
 * another thread's operation holds is counted, since it will be let go. */
size_t residents_room(MirroredContext *context, size_t enough);

/* MEMORY, with nothing evicted, unless `more` bytes can be had beside those that the caller holds.
 */
MirroredStatus residents_check_room(MirroredContext *context, size_t held, size_t more);

/* MEMORY if the device has no buffer large enough for it. */
MirroredStatus residents_check_size(const Storage *storage);

/* FORBIDDEN if `more` bytes can be had only by an eviction whose copy is forbidden.
 * residents_check_room checks this too. */
MirroredStatus residents_check_ban(MirroredContext *context, size_t more);

/* Whether status is for want of memory that another thread was using. If so this waits a little,
 * and the caller should try again. It must have let go of all that it held. */
bool residents_should_retry(MirroredStatus status, unsigned *attempts);

/* Under the lock: whether it keeps its device block however short memory is. */
bool storage_is_anchored(const Storage *storage);

#endif
