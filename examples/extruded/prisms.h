/* The unit cube above a hill, as columns of prisms on a strip's triangles. The layers are level, so
 * the hill has steps, and each column starts at a layer of its own. No map lists every prism. */
#ifndef EXTRUDED_PRISMS_H
#define EXTRUDED_PRISMS_H

#include "common/program.h"
#include "common/strip.h"

/* An extruded set to loop over, with its base and its maps. */
typedef struct {
  MirroredSet *base, *set;
  MirroredMap *prisms;   /* the prism itself, or those that a facet belongs to */
  MirroredMap *vertices; /* the bottom and the top of each upright edge */
} Columns;

typedef struct {
  size_t layers;
  int32_t *bottoms; /* the lowest layer of each of the strip's cells and ghosts */

  MirroredSet *prisms; /* for data: column after column, each from the bottom up */
  MirroredDat *coordinates;

  Columns cells;
  Columns sides;  /* upright facets between two prisms */
  Columns cliffs; /* those with one: at a step of the hill, or at a side of the cube */
} Prisms;

/* Collective. */
Prisms prisms_create(const Program *program, const Strip *strip, size_t layers);
void prisms_destroy(Prisms *mesh);

#endif
