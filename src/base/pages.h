/* Host memory for the contents of arrays. */
#ifndef BASE_PAGES_H
#define BASE_PAGES_H

#include <stddef.h>

/* Aligned for any vector, and on huge pages when large. NULL if there is none. Freed by free(). */
void *pages_allocate(size_t bytes);

size_t page_size(void);
size_t physical_memory(void);

#endif
