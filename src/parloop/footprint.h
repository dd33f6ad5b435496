/* What a loop's elements touch, in the one form that the planner knows: for each map, a table with
 * a row for each element and a valid target in every place. */
#ifndef PARLOOP_FOOTPRINT_H
#define PARLOOP_FOOTPRINT_H

#include "mesh/map.h"
#include "parloop/colouring.h"

typedef struct {
  const MirroredSet *set;
  size_t count;
  const MirroredMap *maps[DERIVED_MAX_MAPS];
  const void *values[DERIVED_MAX_MAPS]; /* on the host, and in range */
  uint64_t stored_maps;
  bool shares_own_row; /* see Layout */
} LoopMaps;

/* A map's own values serve, unless the set has a base or some may be negative. Free the footprint,
 * also if this fails. */
MirroredStatus footprint_find(const LoopMaps *loop, Footprint *footprint);
void footprint_free(const LoopMaps *loop, Footprint *footprint);

#endif
