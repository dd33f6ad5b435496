/* Splitting the units of a loop into phases that are free of conflicts. A unit is a run of elements
 * that one worker takes in order. Nothing here knows of a device. */
#ifndef PARLOOP_COLOURING_H
#define PARLOOP_COLOURING_H

#include "mesh/derived.h"
#include "mesh/table.h"

/* What a loop's elements touch. Two elements conflict if they store into one row of one space. */
typedef struct {
  size_t size;   /* elements */
  size_t layers; /* if they are columns, the most cells in one; else 0 */
  size_t count;
  Table tables[DERIVED_MAX_MAPS];
  size_t spaces[DERIVED_MAX_MAPS]; /* the first table that stores into the same set, or NO_SPACE */
  size_t ghosts[DERIVED_MAX_MAPS]; /* how many of each table's targets, the last ones, are ghosts */
  size_t own_space; /* where each element also stores into its own row, or NO_SPACE */
} Footprint;

#define NO_SPACE SIZE_MAX

enum { MAX_COLOURS = 256 };

/* One launch. Its units may run at once, unless it is serial. */
typedef struct {
  size_t first, end; /* turns */
  bool is_serial;
} Phase;

typedef struct {
  size_t unit_size, units;
  size_t *unit_order; /* on the heap; NULL for the order that they come in */
  size_t phase_count;
  Phase phases[MAX_COLOURS + 1];
} Colouring;

/* Colours units of unit_size elements, taken in that order, first fit. Those that find no colour
 * make a last, serial phase. */
MirroredStatus colouring_find(const Footprint *footprint, const size_t *order, size_t unit_size,
                              Colouring *colouring);

/* Makes it one phase, with the units in the order that they come in. */
void colouring_merge(Colouring *colouring, bool is_serial);

#endif
