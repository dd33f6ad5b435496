/* Random sets and maps of a given shape, beside a plain record of what they mean. A shape is all
 * that a loop's generated code depends on, so any number of draws cost one compilation. */
#ifndef TESTS_ITERATION_GEOMETRY_H
#define TESTS_ITERATION_GEOMETRY_H

#include "making.h"

enum { MAX_ARITY = 4, MAX_MAPS = 3, MAX_LAYERS = 7, NODES = 256, NO_ROW = -1 };

/* An offset with which the nodes are numbered layer by layer. */
enum { LAYER_MAJOR = NODES / (MAX_LAYERS + 1) };

typedef enum { FLAT, EVEN, UNEVEN, PERIODIC } Columns;

typedef struct {
  size_t arity;
  size_t parts; /* as a composition, the first map's arity; the lists repeat that often */
  bool allows_negative;
  bool is_extruded;
  bool is_distinct; /* no cell names a row twice; the offsets are multiples of the arity */
  bool is_to_base;  /* and not to the nodes */
  int64_t offsets[MAX_ARITY + 1], quotients[MAX_ARITY + 1];
} MapShape;

typedef struct {
  long bottom, top;
} Layers;

typedef struct {
  const MapShape *shape;
  MirroredSet *to;
  MirroredMap *map;

  /* For each entry of each element, its row in layer 0, whether or not it has that layer. */
  long *origins;

  /* How it is made: as it is, by selection from a wider map, or by composition. */
  enum { PLAIN, SELECTED, COMPOSED, WAYS } way;
  MirroredArray *values, *first_values;
  size_t *entries;
  Layers *between; /* the columns of a composition's middle set */
} DrawnMap;

typedef struct {
  uint64_t random;
  Columns columns;
  size_t size; /* of the base */
  Layers *layers;
  bool *is_taken;
  MirroredSet *base, *nodes;
  MirroredSet *whole; /* the base, or that extruded */
  MirroredSet *set;   /* to loop over: that, or a subset of it */
  size_t map_count;
  DrawnMap maps[MAX_MAPS];
} Geometry;

/* The list of maps ends at an arity of 0. */
Geometry geometry_draw(uint64_t seed, size_t size, Columns columns, const MapShape *maps);

/* Writes new values into the arrays that the map was made from. */
void geometry_redraw(Geometry *geometry, DrawnMap *map);

/* The row of an entry of the cell in that layer, or NO_ROW. */
long geometry_row(const Geometry *geometry, const DrawnMap *map, size_t element, long layer,
                  size_t entry);

#endif
