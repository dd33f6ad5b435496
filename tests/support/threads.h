/* Runs a function on several threads that share test_context(). */
#ifndef SUPPORT_THREADS_H
#define SUPPORT_THREADS_H

#include "support/harness.h"

enum { THREADS = 4 };

/* They start together. Assertions work there, but TEST_DEFER and what uses it do not. */
void run_in_threads(void (*work)(size_t thread, void *shared), void *shared);

/* Returns when all of them have called it. */
void meet_other_threads(void);

#endif
