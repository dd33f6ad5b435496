/* A lock for short stretches that are rarely contended. Locking and unlocking together cost one
 * atomic exchange, half of what a mutex does, which keeps acquiring a pointer cheap. All zeros is
 * unlocked. */
#ifndef BASE_LOCK_H
#define BASE_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
  atomic_bool taken;
} Lock;

/* Waits a little, and longer the more attempts there have been: spins, then yields, then sleeps. */
void back_off(unsigned *attempts);

void lock_contended(Lock *lock);

static inline void lock_take(Lock *lock) {
  if (atomic_exchange_explicit(&lock->taken, true, memory_order_acquire)) lock_contended(lock);
}

static inline bool lock_try(Lock *lock) {
  return !atomic_exchange_explicit(&lock->taken, true, memory_order_acquire);
}

static inline void lock_give(Lock *lock) {
  atomic_store_explicit(&lock->taken, false, memory_order_release);
}

static inline void spin_once(void) {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#endif
}

#endif
