#include "base/pages.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { VECTOR_ALIGNMENT = 128, HUGE_PAGE = 2 << 20 };

size_t page_size(void) {
  return (size_t)sysconf(_SC_PAGESIZE);
}

size_t physical_memory(void) {
  return (size_t)sysconf(_SC_PHYS_PAGES) * page_size();
}

/* Large blocks all start a page, because memcpy is four times slower when its target lies slightly
 * further into a page than its source. */
void *pages_allocate(size_t bytes) {
  size_t alignment = bytes >= 2 * (size_t)HUGE_PAGE ? HUGE_PAGE
                     : bytes >= 16 * page_size()    ? page_size()
                                                    : VECTOR_ALIGNMENT;
  void *memory = NULL;
  if (posix_memalign(&memory, alignment, bytes) != 0) return NULL;
#ifdef MADV_HUGEPAGE
  if (alignment == HUGE_PAGE) madvise(memory, bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
  return memory;
}
