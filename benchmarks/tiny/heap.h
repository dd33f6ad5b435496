/* Counts heap allocations, on every thread, by standing in for glibc's malloc and its relatives. */
#ifndef TINY_HEAP_H
#define TINY_HEAP_H

#include <stdint.h>

/* An allocation belongs to its nearest caller outside the C library, so a strdup by Mirrored counts
 * as Mirrored's, and a malloc by the OpenCL driver under one of Mirrored's calls does not. */
typedef struct {
  uint64_t by_mirrored, by_others;
} HeapCount;

/* Counting is slow: time nothing meanwhile. */
void heap_count_start(void);
HeapCount heap_count_stop(void);

#endif
