/* The rows that a loop reaches through a map, cell by cell, worked out on the host as its wrapper
 * does on the way. Nothing here knows of a device. */
#ifndef MESH_REACH_H
#define MESH_REACH_H

#include "mesh/map.h"

/* What a map that allows it has for a negative value. */
#define NO_ROW SIZE_MAX

typedef struct {
  const MirroredSet *set; /* that the loop runs over */
  MirroredRegion region;
  const MirroredMap *map;
  const void *values; /* the map's, which are in range */
} Reach;

/* How many rows the kernel sees. */
static inline size_t map_rows_in(const MirroredMap *map, MirroredRegion region) {
  return map->arity * (map->extrusion && region == MIRRORED_REGION_INTERIOR_FACETS ? 2 : 1);
}

/* How many offsets an entry of an extruded map has grown by, that many cells up a column. */
static inline int64_t map_growth(const MirroredMap *map, size_t entry, size_t step, size_t height) {
  if (!map->extrusion->is_periodic) return (int64_t)step;
  size_t quotient = (size_t)map->quotients[entry] % height;
  return (int64_t)((step + quotient) % height) - (int64_t)quotient;
}

typedef MirroredStatus (*RowsVisitor)(void *user, size_t element, const size_t *rows, size_t count);

/* Every cell in turn, until a visit fails. */
MirroredStatus reach_visit(const Reach *reach, RowsVisitor visit, void *user);

/* Sets is_reached[row] for each. */
MirroredStatus reach_mark(const Reach *reach, bool *is_reached);

#endif
