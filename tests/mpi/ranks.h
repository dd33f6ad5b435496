/* Tests that every rank runs together. They are written as support/harness.h says, but runner.c
 * runs them one after another with no fork, which MPI would not survive, and the first failure on
 * any rank ends the run. Check's own assertions cannot be used. */
#ifndef TESTS_MPI_RANKS_H
#define TESTS_MPI_RANKS_H

#include <mirrored/mpi.h>

#include "mesh/objects.h"

enum { MAX_RANKS = 4 };

/* Of MPI_COMM_WORLD. */
extern int my_rank, rank_count;

/* A test that needs more ranks than there are is not counted. */
void test_skip(void);
#define NEEDS_RANKS(count)      \
  do {                          \
    if (rank_count < (count)) { \
      test_skip();              \
      return;                   \
    }                           \
  } while (0)

/* Each program defines these three. The first calls MPI_Init. */
void test_start_mpi(void);
void test_before_each(void);

/* The test that calls MPI_Finalize, and so runs last. */
void test_the_end_of_mpi(void);

/* NULL without LeakSanitizer. */
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);

#define ASSERT_EQUAL(found, expected) \
  check_equal(__FILE__, __LINE__, #found, (double)(found), (double)(expected))

static inline void check_equal(const char *file, int line, const char *what, double found,
                               double expected) {
  if (found != expected) test_fail(file, line, "%s is %.17g, not %.17g", what, found, expected);
}

#endif
