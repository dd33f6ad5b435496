/* A set's cache of what was worked out from the values of its maps, such as the plan of a loop. An
 * entry holds no reference to a map. It leaves the cache when one of its maps is destroyed, or is
 * seen to have been written. */
#ifndef MESH_DERIVED_H
#define MESH_DERIVED_H

#include <pthread.h>
#include <stdint.h>

#include "base/object.h"

enum { DERIVED_MAX_MAPS = 48 };

typedef struct {
  uint64_t id, version;
} MapVersion;

typedef struct {
  uint64_t variant; /* whatever else decides the entry */
  size_t map_count;
  MapVersion maps[DERIVED_MAX_MAPS];
} DerivedKey;

/* The first member of what is cached. */
typedef struct Derived Derived;
struct Derived {
  Derived *next;
  References references;
  DerivedKey key;
  void (*destroy)(Derived *derived);
};

typedef struct {
  pthread_mutex_t mutex;
  Derived *first;
} DerivedCache;

/* Makes an entry and sets its destroy, or else leaves *derived NULL. */
typedef MirroredStatus (*Derive)(const void *request, Derived **derived);

/* A reference to the entry for key. Threads that ask for a new one together share one derive. */
MirroredStatus derived_get(DerivedCache *cache, const DerivedKey *key, Derive derive,
                           const void *request, Derived **derived);

/* NULL is fine. */
void derived_release(Derived *derived);

void derived_forget_map(DerivedCache *cache, uint64_t map_id);

/* Once all of the set's maps are gone. */
void derived_cache_free(DerivedCache *cache);

#endif
