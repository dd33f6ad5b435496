#include "base/lock.h"

#include <sched.h>
#include <time.h>

enum { SPINS = 64, YIELDS = 64, SLEEP_NANOSECONDS = 50000 };

void back_off(unsigned *attempts) {
  if (*attempts >= SPINS + YIELDS) {
    nanosleep(&(struct timespec){.tv_nsec = SLEEP_NANOSECONDS}, NULL);
  } else if ((*attempts)++ >= SPINS) {
    sched_yield();
  } else {
    spin_once();
  }
}

void lock_contended(Lock *lock) {
  unsigned attempts = 0;
  do {
    back_off(&attempts);
  } while (atomic_load_explicit(&lock->state, memory_order_relaxed) == LOCK_TAKEN ||
           !lock_try(lock));
}
