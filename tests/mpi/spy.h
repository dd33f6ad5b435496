/* What the library asks of MPI on this rank, seen through MPI's profiling interface. A test makes
 * its own calls by their PMPI_ names. */
#ifndef TESTS_MPI_SPY_H
#define TESTS_MPI_SPY_H

#include "ranks.h"

typedef struct {
  size_t sends, receives, bytes_sent, collectives;
  /* MIRRORED_KERNEL_LAUNCHES when the latest send started, and at the first wait after it. */
  uint64_t launches_at_send, launches_at_wait;
} Traffic;

/* Since the last spy_forget(). */
extern Traffic traffic;
void spy_forget(void);

/* Persistent requests that exist now. */
size_t spy_requests(void);

/* Exactly so many messages have left, and exchanges been counted in test_context(), since the last
 * such check or forget_traffic(). */
#define ASSERT_TRAFFIC(exchanges, sends) check_traffic(__FILE__, __LINE__, exchanges, sends)
void check_traffic(const char *file, int line, size_t exchanges, size_t sends);
size_t exchanges_since_check(void);

/* Also forgets the bytes copied. */
void forget_traffic(void);

#endif
