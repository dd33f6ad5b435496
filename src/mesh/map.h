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

struct MirroredMap {
  References references;
  MirroredSet *from, *to;
  uint64_t id; /* among the maps from that set */
  size_t arity;
  MirroredArray *values; /* carries the map's name */
  pthread_mutex_t mutex; /* of facts */
  MapFacts facts;
};

/* For messages. */
static inline const char *map_label(const MirroredMap *map) {
  return array_label(map->values);
}

static inline uint64_t map_version(const MirroredMap *map) {
  return storage_version(map->values->span.storage);
}

/* The values of the owned rows: all that a loop reads. */
static inline Span map_span(const MirroredMap *map) {
  Span span = map->values->span;
  span.range.end =
      span.range.begin + map->from->size * map->arity * type_info(map->values->type)->size;
  return span;
}

/* values is where the host has them. */
static inline Table map_table(const MirroredMap *map, const void *values) {
  return (Table){values, type_info(map->values->type)->size == sizeof(uint64_t), map->from->size,
                 map->arity, map->to->rows};
}

/* map_check.c */

/* ARGUMENT if a value is no row of the target set. */
MirroredStatus map_check_range(const MirroredMap *map, const void *values);

/* ARGUMENT unless a loop can use the map with that access. Reads the values, on the host, only for
 * what is not yet known of this version. For WRITE, facts->covers is known afterwards. */
MirroredStatus map_check(MirroredMap *map, MirroredAccess access, MapFacts *facts);

#endif
