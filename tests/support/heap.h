#ifndef SUPPORT_HEAP_H
#define SUPPORT_HEAP_H

#include <malloc.h>

/* AddressSanitizer has a heap of its own. */
__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

/* The bytes that the whole process has from malloc, its drivers included. */
static inline size_t heap_in_use(void) {
  if (__sanitizer_get_current_allocated_bytes) return __sanitizer_get_current_allocated_bytes();
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

#endif
