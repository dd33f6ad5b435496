/* A history from the inside. */
#ifndef ARRAY_CHRONICLE_H
#define ARRAY_CHRONICLE_H

#include "array/history.h"
#include "array/labels.h"
#include "array/passages.h"

#define OUTSIDE_ANY_SCOPE "a call of the library"

/* Shared by a storage and the windows on it, which may outlive it. */
typedef struct {
  References references;
  Lock lock;
  Labels labels;
  Passages passages;
} Chronicle;

struct History {
  Chronicle *chronicle;
  size_t offset; /* of this storage's first byte there */
  bool is_window;
};

/* Locks the chronicle, and makes *range count from its start. */
static inline Chronicle *chronicle_enter(const Storage *storage, Range *range) {
  const History *history = storage->history;
  *range = (Range){history->offset + range->begin, history->offset + range->end};
  lock_take(&history->chronicle->lock);
  return history->chronicle;
}

#endif
