/* Hearing of every write to an array, for a companion library that caches facts about its values.
 * These functions are tied to one version of the library. */
#ifndef ARRAY_WATCH_H
#define ARRAY_WATCH_H

#include <mirrored/array.h>

/* It starts as zeros, and must not move while it watches. */
typedef struct Watcher {
  struct Watcher *next;
  const MirroredArray *array;
  int64_t *count;
} Watcher;

/* Raises *count at each write to any part of the array's storage, even one to no bytes, so that
 * ranks with no rows count as the others do. The caller keeps the array alive until it stops. */
MIRRORED_API void mirrored_private_watch(Watcher *watcher, const MirroredArray *array,
                                         int64_t *count);

/* Does nothing if it is not watching. */
MIRRORED_API void mirrored_private_stop_watching(Watcher *watcher);

#endif
