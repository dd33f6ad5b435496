/* A lock for short stretches that are rarely contended. Locking and unlocking together cost one
 * atomic exchange, half of what a mutex does, which keeps acquiring a pointer cheap. All zeros is
 * unlocked. */
#ifndef BASE_LOCK_H
#define BASE_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>

/* A holder may leave a note, from LOCK_FIRST_NOTE up, in place of LOCK_FREE. Only the next holder
 * sees it, so it is still true of all that the lock guards. */
enum { LOCK_FREE, LOCK_TAKEN, LOCK_FIRST_NOTE };

typedef struct {
  atomic_uchar state;
} Lock;

/* Waits a little, and longer the more attempts there have been: spins, then yields, then sleeps. */
void back_off(unsigned *attempts);

void lock_contended(Lock *lock);

/* Has the lock, unless it returns LOCK_TAKEN. */
static inline unsigned char lock_try_for_note(Lock *lock) {
  return atomic_exchange_explicit(&lock->state, LOCK_TAKEN, memory_order_acquire);
}

static inline void lock_give_with_note(Lock *lock, unsigned char note) {
  atomic_store_explicit(&lock->state, note, memory_order_release);
}

static inline bool lock_try(Lock *lock) {
  return lock_try_for_note(lock) != LOCK_TAKEN;
}

static inline void lock_take(Lock *lock) {
  if (!lock_try(lock)) lock_contended(lock);
}

static inline void lock_give(Lock *lock) {
  lock_give_with_note(lock, LOCK_FREE);
}

static inline void spin_once(void) {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#endif
}

#endif
