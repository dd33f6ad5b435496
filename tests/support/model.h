/* Random use of one array through overlapping views, checked against a model of every row. */
#ifndef SUPPORT_MODEL_H
#define SUPPORT_MODEL_H

#include <stddef.h>

/* Runs in test_context(). After each step it asserts the status, the values seen, the availability
 * of every view, and the exact bytes and number of copies. The seed also picks the size of a row
 * and where the array's memory comes from; seeds 0 to MODEL_KINDS - 1 cover every combination. */
void model_run(unsigned seed, size_t steps);

enum { MODEL_KINDS = 12 };

/* With this as memory=, the steps include pins, and evictions by another array. */
enum { MODEL_BUDGET = 40 << 10 };

#endif
