/* Regions of test_context() that forbid copies. A test need not end one. */
#ifndef SUPPORT_FORBID_H
#define SUPPORT_FORBID_H

#include "support/harness.h"

/* With "zero_copy=off". */
#define TWO_SIDES (DEBUG_ONLY | DRIVER_ONLY | ANY_CUDA)

#define FORBID() ASSERT_OK(mirrored_context_forbid_copies_begin(test_context()))
#define ALLOW() ASSERT_OK(mirrored_context_forbid_copies_end(test_context()))

static inline uint64_t test_count_effects(void) {
  return test_counter(MIRRORED_COPIES) + test_counter(MIRRORED_KERNEL_LAUNCHES) +
         test_counter(MIRRORED_EVICTIONS) + test_counter(MIRRORED_HALO_EXCHANGES);
}

/* As ASSERT_FAILS with FORBIDDEN, and the call copies, launches, evicts and exchanges nothing. */
#define ASSERT_REFUSED(call, ...)                                                             \
  do {                                                                                        \
    const uint64_t effects = test_count_effects();                                            \
    ASSERT_FAILS(MIRRORED_ERROR_FORBIDDEN, call, "copies are forbidden", __VA_ARGS__);        \
    ASSERT_THAT(test_count_effects() == effects, "%s was refused, but did something", #call); \
  } while (0)

#endif
