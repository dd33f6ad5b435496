/* A map from the inside. */
#ifndef MESH_MAP_H
#define MESH_MAP_H

#include "mesh/set.h"
#include "mesh/table.h"

/* What has been found out about one version of the values. */
typedef struct {
  uint64_t version;
  bool is_in_range;
  bool suits_read_write; /* no row names a ghost, or a target twice */
  bool knows_coverage;
  bool covers; /* every row of the target set is named */
} MapFacts;

/* How the values of a map follow from other data. It is the first member of what it needs. */
typedef struct MapRecipe MapRecipe;
struct MapRecipe {
  /* Grows with each write to that data. */
  uint64_t (*version)(const MapRecipe *recipe);
  /* Writes the values, and sets `followed` to the version from just before it reads the data. */
  MirroredStatus (*compute)(MapRecipe *recipe, const MirroredMap *map);
  void (*destroy)(MapRecipe *recipe);
  uint64_t followed;
  bool has_values;
};

struct MirroredMap {
  References references;
  MirroredSet *from, *to;
  uint64_t id; /* among the maps from that set */
  size_t arity;
  MirroredArray *values; /* carries the map's name */
  pthread_mutex_t mutex; /* of facts, and of the recipe */
  MapFacts facts;
  MapRecipe *recipe;    /* NULL if the values are the application's */
  bool allows_negative; /* it may not change once ... */
  atomic_bool is_taken; /* ... a loop or a recipe has the map */

  /* `from` is the base of an extruded map's set. The lists are one block, of arity numbers each. */
  Extrusion *extrusion;
  int64_t *offsets, *quotients;

  /* If not 0, a row of the values has this many runs of arity entries: one for each cell that a
   * loop over an extruded set takes of that column. Such a map is the library's own, and not
   * extruded. */
  size_t slices;
};

/* Retains it for a loop or a recipe. Gives it back, and NULL for NULL. */
MirroredMap *map_take(MirroredMap *map);

/* Makes a new map an extruded one, with lists of zeros. */
MirroredStatus map_extrude(MirroredMap *map, Extrusion *extrusion);

/* Brings the values of a map with a recipe up to date. The first is for a caller with its mutex. */
MirroredStatus map_follow(MirroredMap *map);
MirroredStatus map_update(MirroredMap *map);

/* The columns of its values. */
static inline size_t map_width(const MirroredMap *map) {
  return map->values->shape[1];
}

/* For messages. */
static inline const char *map_label(const MirroredMap *map) {
  return array_label(map->values);
}

static inline uint64_t map_version(const MirroredMap *map) {
  const MapRecipe *recipe = map->recipe;
  return storage_version(map->values->span.storage) + (recipe ? recipe->version(recipe) : 0);
}

/* The values of the owned rows: all that a loop reads. */
static inline Span map_span(const MirroredMap *map) {
  Span span = map->values->span;
  span.range.end =
      span.range.begin + map->from->size * map_width(map) * type_info(map->values->type)->size;
  return span;
}

/* values is where the host has them. */
static inline Table map_table(const MirroredMap *map, const void *values) {
  return (Table){values, type_info(map->values->type)->size == sizeof(uint64_t), map->from->size,
                 map_width(map), map->to->rows};
}

/* map_check.c */

/* ARGUMENT if value i, or any value in any cell, is no row of the target set. */
MirroredStatus map_check_value(const MirroredMap *map, const void *values, size_t i);
MirroredStatus map_check_range(const MirroredMap *map, const void *values);

/* ARGUMENT unless a loop over that region of that set can use the map with that access. Reads the
 * values, on the host, only for what is not yet known of this version. For WRITE, facts->covers is
 * known afterwards. */
MirroredStatus map_check(MirroredMap *map, const MirroredSet *set, MirroredRegion region,
                         MirroredAccess access, MapFacts *facts);

#endif
