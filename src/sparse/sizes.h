/* A growing list of numbers in plain memory. All zeros is the empty list. */
#ifndef SPARSE_SIZES_H
#define SPARSE_SIZES_H

#include "base/error.h"
#include "base/numbers.h"

typedef struct {
  size_t *at;
  size_t count, capacity;
} Sizes;

/* Makes room for that many more. */
MirroredStatus sizes_reserve(Sizes *sizes, size_t more);
MirroredStatus sizes_append(Sizes *sizes, size_t count, const size_t *more);
void sizes_free(Sizes *sizes);

/* Sorts single sizes, or pairs if width is 2, and drops those that repeat. */
void sizes_sort_distinct(Sizes *sizes, size_t width);

void sizes_sort(size_t *sizes, size_t count);

/* Of `count` ascending sizes that are `stride` apart, how many are below the value. */
size_t sizes_count_below(const size_t *sizes, size_t count, size_t stride, size_t value);

#endif
