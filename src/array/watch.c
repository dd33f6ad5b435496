#include "array/watch.h"

#include "array/array.h"

void mirrored_private_watch(Watcher *watcher, const MirroredArray *array, int64_t *count) {
  Storage *storage = array->span.storage;
  lock_take(&storage->lock);
  watcher->next = storage->watchers;
  watcher->array = array;
  watcher->count = count;
  storage->watchers = watcher;
  lock_give(&storage->lock);
}

void mirrored_private_stop_watching(Watcher *watcher) {
  if (!watcher->array) return;
  Storage *storage = watcher->array->span.storage;
  lock_take(&storage->lock);
  Watcher **link = &storage->watchers;
  while (*link != watcher) link = &(*link)->next;
  *link = watcher->next;
  lock_give(&storage->lock);
  *watcher = (Watcher){0};
}

void storage_tell_watchers(const Storage *storage, const Hold *hold) {
  for (const Watcher *watcher = storage->watchers; watcher; watcher = watcher->next)
    if (!hold || !hold->is_exchange || ranges_overlap(hold->range, watcher->array->span.range))
      ++*watcher->count;
}
