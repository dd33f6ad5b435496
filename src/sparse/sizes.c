#include "sparse/sizes.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INSERTION_SORT = 96 };

MirroredStatus sizes_reserve(Sizes *sizes, size_t more) {
  if (sizes->at && more <= sizes->capacity - sizes->count) return MIRRORED_OK;
  const size_t most = PTRDIFF_MAX / sizeof *sizes->at;
  if (more >= most - sizes->count) return FAIL_HOST_MEMORY("a sparsity");
  const size_t capacity = size_max(sizes->count + more + 1, size_min(2 * sizes->capacity, most));
  size_t *grown = realloc(sizes->at, capacity * sizeof *grown);
  if (!grown) return FAIL_HOST_MEMORY("a sparsity");
  sizes->at = grown;
  sizes->capacity = capacity;
  return MIRRORED_OK;
}

MirroredStatus sizes_append(Sizes *sizes, size_t count, const size_t *more) {
  TRY(sizes_reserve(sizes, count));
  memcpy(sizes->at + sizes->count, more, count * sizeof *more);
  sizes->count += count;
  return MIRRORED_OK;
}

void sizes_free(Sizes *sizes) {
  free(sizes->at);
  *sizes = (Sizes){0};
}

static int compare_sizes(const void *first, const void *second) {
  const size_t a = *(const size_t *)first, b = *(const size_t *)second;
  return (a > b) - (a < b);
}

static int compare_pairs(const void *first, const void *second) {
  const int order = compare_sizes(first, second);
  return order ? order : compare_sizes((const size_t *)first + 1, (const size_t *)second + 1);
}

void sizes_sort(size_t *sizes, size_t count) {
  if (count > MAX_INSERTION_SORT) {
    qsort(sizes, count, sizeof *sizes, compare_sizes);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    const size_t size = sizes[i];
    size_t place = i;
    for (; place && sizes[place - 1] > size; place--) sizes[place] = sizes[place - 1];
    sizes[place] = size;
  }
}

void sizes_sort_distinct(Sizes *sizes, size_t width) {
  if (!sizes->count) return;
  const size_t bytes = width * sizeof *sizes->at;
  qsort(sizes->at, sizes->count / width, bytes, width == 1 ? compare_sizes : compare_pairs);
  size_t kept = width;
  for (size_t i = width; i < sizes->count; i += width) {
    if (memcmp(sizes->at + i, sizes->at + kept - width, bytes) == 0) continue;
    memmove(sizes->at + kept, sizes->at + i, bytes);
    kept += width;
  }
  sizes->count = kept;
}

size_t sizes_count_below(const size_t *sizes, size_t count, size_t stride, size_t value) {
  size_t below = 0;
  while (below < count) {
    const size_t middle = below + (count - below) / 2;
    if (sizes[middle * stride] < value) {
      below = middle + 1;
    } else {
      count = middle;
    }
  }
  return below;
}
