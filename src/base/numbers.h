/* Arithmetic on sizes, and half-open ranges of them. */
#ifndef BASE_NUMBERS_H
#define BASE_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static inline size_t size_min(size_t a, size_t b) {
  return a < b ? a : b;
}

static inline size_t size_max(size_t a, size_t b) {
  return a > b ? a : b;
}

/* These two stop at SIZE_MAX. */
static inline size_t add_capped(size_t a, size_t b) {
  return a + size_min(b, SIZE_MAX - a);
}

static inline size_t multiply_capped(size_t a, size_t b) {
  return b && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

static inline size_t divide_up(size_t a, size_t b) {
  return a / b + (a % b != 0);
}

static inline size_t round_up(size_t a, size_t multiple) {
  return divide_up(a, multiple) * multiple;
}

typedef struct {
  size_t begin, end;
} Range;

static inline bool range_is_empty(Range range) {
  return range.begin >= range.end;
}

static inline size_t range_size(Range range) {
  return range.end - range.begin;
}

static inline bool ranges_equal(Range a, Range b) {
  return a.begin == b.begin && a.end == b.end;
}

/* An empty range overlaps nothing. */
static inline bool ranges_overlap(Range a, Range b) {
  return size_max(a.begin, b.begin) < size_min(a.end, b.end);
}

static inline Range ranges_hull(Range a, Range b) {
  if (range_is_empty(a)) return b;
  return (Range){size_min(a.begin, b.begin), size_max(a.end, b.end)};
}

#endif
