/* A growing list of numbers in plain memory. All zeros is the empty list. */
#ifndef SPARSE_WORDS_H
#define SPARSE_WORDS_H

#include "base/error.h"
#include "base/numbers.h"

typedef struct {
  size_t *at;
  size_t count, capacity;
} Words;

/* Makes room for that many more. */
MirroredStatus words_reserve(Words *words, size_t more);
MirroredStatus words_append(Words *words, size_t count, const size_t *more);
void words_free(Words *words);

/* Sorts single words, or pairs if width is 2, and drops those that repeat. */
void words_sort_distinct(Words *words, size_t width);

void words_sort(size_t *words, size_t count);

/* Of `count` ascending words that are `stride` apart, how many are below the value. */
size_t words_count_below(const size_t *words, size_t count, size_t stride, size_t value);

#endif
