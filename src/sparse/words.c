#include "sparse/words.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INSERTION_SORT = 96 };

MirroredStatus words_reserve(Words *words, size_t more) {
  if (words->at && more <= words->capacity - words->count) return MIRRORED_OK;
  const size_t most = PTRDIFF_MAX / sizeof *words->at;
  if (more >= most - words->count) return FAIL_HOST_MEMORY("a sparsity");
  const size_t capacity = size_max(words->count + more + 1, size_min(2 * words->capacity, most));
  size_t *grown = realloc(words->at, capacity * sizeof *grown);
  if (!grown) return FAIL_HOST_MEMORY("a sparsity");
  words->at = grown;
  words->capacity = capacity;
  return MIRRORED_OK;
}

MirroredStatus words_append(Words *words, size_t count, const size_t *more) {
  TRY(words_reserve(words, count));
  memcpy(words->at + words->count, more, count * sizeof *more);
  words->count += count;
  return MIRRORED_OK;
}

void words_free(Words *words) {
  free(words->at);
  *words = (Words){0};
}

static int compare_words(const void *first, const void *second) {
  const size_t a = *(const size_t *)first, b = *(const size_t *)second;
  return (a > b) - (a < b);
}

static int compare_pairs(const void *first, const void *second) {
  const int order = compare_words(first, second);
  return order ? order : compare_words((const size_t *)first + 1, (const size_t *)second + 1);
}

void words_sort(size_t *words, size_t count) {
  if (count > MAX_INSERTION_SORT) {
    qsort(words, count, sizeof *words, compare_words);
    return;
  }
  for (size_t i = 1; i < count; i++) {
    const size_t word = words[i];
    size_t place = i;
    for (; place && words[place - 1] > word; place--) words[place] = words[place - 1];
    words[place] = word;
  }
}

void words_sort_distinct(Words *words, size_t width) {
  if (!words->count) return;
  const size_t bytes = width * sizeof *words->at;
  qsort(words->at, words->count / width, bytes, width == 1 ? compare_words : compare_pairs);
  size_t kept = width;
  for (size_t i = width; i < words->count; i += width) {
    if (memcmp(words->at + i, words->at + kept - width, bytes) == 0) continue;
    memmove(words->at + kept, words->at + i, bytes);
    kept += width;
  }
  words->count = kept;
}

size_t words_count_below(const size_t *words, size_t count, size_t stride, size_t value) {
  size_t below = 0;
  while (below < count) {
    const size_t middle = below + (count - below) / 2;
    if (words[middle * stride] < value) {
      below = middle + 1;
    } else {
      count = middle;
    }
  }
  return below;
}
