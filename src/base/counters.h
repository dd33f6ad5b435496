/* A context's counters. Any thread may change or read them. */
#ifndef BASE_COUNTERS_H
#define BASE_COUNTERS_H

#include <stdatomic.h>

#include <mirrored/context.h>

enum { COUNTER_COUNT = MIRRORED_EVICTIONS + 1 };

typedef struct {
  _Atomic uint64_t values[COUNTER_COUNT];
} Counters;

static inline void counter_add(Counters *counters, MirroredCounter counter, uint64_t amount) {
  atomic_fetch_add_explicit(&counters->values[counter], amount, memory_order_relaxed);
}

static inline void counter_set(Counters *counters, MirroredCounter counter, uint64_t value) {
  atomic_store_explicit(&counters->values[counter], value, memory_order_relaxed);
}

static inline uint64_t counter_get(const Counters *counters, MirroredCounter counter) {
  return atomic_load_explicit(&counters->values[counter], memory_order_relaxed);
}

#endif
