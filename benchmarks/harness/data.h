/* Memory and repeatable values for the benchmarks' inputs. */
#ifndef HARNESS_DATA_H
#define HARNESS_DATA_H

#include <stddef.h>
#include <stdint.h>

/* Zeros, already paged in, for free(). A large block is aligned and put on huge pages, as
 * Mirrored's own are, so that no peer loses for want of them. */
void *allocate(size_t count, size_t size);

/* Pseudo-random functions of key: one in [0, limit), one in [0, 1). */
uint64_t random_below(uint64_t key, uint64_t limit);
double random_fraction(uint64_t key);

#endif
