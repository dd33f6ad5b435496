#include "data.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "check.h"

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

void *allocate(size_t count, size_t size) {
  size_t bytes = count * size;
  void *memory;
  if (posix_memalign(&memory, bytes < HUGE_PAGE ? CACHE_LINE : HUGE_PAGE, bytes) != 0)
    fail("no memory for %zu bytes", bytes);
  if (bytes >= HUGE_PAGE) madvise(memory, bytes, MADV_HUGEPAGE);
  return memset(memory, 0, bytes);
}

/* SplitMix64. */
static uint64_t scramble(uint64_t key) {
  uint64_t bits = (key + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

uint64_t random_below(uint64_t key, uint64_t limit) {
  return scramble(key) % limit;
}

double random_fraction(uint64_t key) {
  return (double)(scramble(key) >> 11) * 0x1p-53;
}
