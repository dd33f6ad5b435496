#include "mesh/derived.h"

#include <string.h>

static bool keys_equal(const DerivedKey *a, const DerivedKey *b) {
  return a->variant == b->variant && a->map_count == b->map_count &&
         memcmp(a->maps, b->maps, a->map_count * sizeof *a->maps) == 0;
}

static bool is_outdated_by(const DerivedKey *key, MapVersion map) {
  for (size_t i = 0; i < key->map_count; i++)
    if (key->maps[i].id == map.id && key->maps[i].version < map.version) return true;
  return false;
}

static void remove_outdated(DerivedCache *cache, MapVersion map) {
  for (Derived **link = &cache->first; *link;) {
    Derived *entry = *link;
    if (is_outdated_by(&entry->key, map)) {
      *link = entry->next;
      derived_release(entry);
    } else {
      link = &entry->next;
    }
  }
}

MirroredStatus derived_get(DerivedCache *cache, const DerivedKey *key, Derive derive,
                           const void *request, Derived **derived) {
  MirroredStatus status = MIRRORED_OK;
  pthread_mutex_lock(&cache->mutex);
  Derived *entry = cache->first;
  while (entry && !keys_equal(&entry->key, key)) entry = entry->next;
  if (!entry) {
    for (size_t i = 0; i < key->map_count; i++) remove_outdated(cache, key->maps[i]);
    status = derive(request, &entry);
    if (entry) {
      entry->key = *key;
      entry->references = 1;
      entry->next = cache->first;
      cache->first = entry;
    }
  }
  if (entry) references_add(&entry->references);
  pthread_mutex_unlock(&cache->mutex);
  *derived = entry;
  return status;
}

void derived_release(Derived *derived) {
  if (derived && references_drop(&derived->references)) derived->destroy(derived);
}

void derived_forget_map(DerivedCache *cache, uint64_t map_id) {
  pthread_mutex_lock(&cache->mutex);
  remove_outdated(cache, (MapVersion){map_id, UINT64_MAX});
  pthread_mutex_unlock(&cache->mutex);
}

void derived_cache_free(DerivedCache *cache) {
  while (cache->first) {
    Derived *entry = cache->first;
    cache->first = entry->next;
    derived_release(entry);
  }
  pthread_mutex_destroy(&cache->mutex);
}
