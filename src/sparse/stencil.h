/* The rows and columns of a matrix that each cell of a loop reaches. */
#ifndef SPARSE_STENCIL_H
#define SPARSE_STENCIL_H

#include "sparse/space.h"

/* Some of an element matrix's rows or columns: those of a part, through maps[k] for each k. */
typedef struct {
  size_t count;
  const size_t *parts;
  MirroredMap *const *maps;
} MapList;

typedef struct {
  size_t part;
  MirroredMap *map;
} Segment;

/* It holds references to its set and its maps. */
typedef struct Stencil {
  struct Stencil *next; /* for its owner */
  MirroredSet *set;
  MirroredRegion region;
  size_t sizes[AXES];      /* of an element matrix */
  size_t row_count, count; /* the segments of the rows, and all of them */
  Segment segments[];
} Stencil;

/* ARGUMENT unless a loop over that region of the set can reach those parts by those maps. */
MirroredStatus stencil_create(const Space spaces[AXES], MirroredSet *set, MirroredRegion region,
                              const MapList lists[AXES], Stencil **stencil);
MirroredStatus stencil_copy(const Stencil *stencil, Stencil **copy);

/* NULL is fine. */
void stencil_destroy(Stencil *stencil);

bool stencils_equal(const Stencil *a, const Stencil *b);

/* The steps that a loop takes in the column of an element of the base. */
static inline size_t stencil_steps(const Stencil *stencil, size_t element) {
  const Extrusion *extrusion = stencil->set->extrusion;
  return range_size(region_steps(extrusion, stencil->region,
                                 column_height(extrusion_column(extrusion, element))));
}

/* Reads and checks the maps, and adds a block of numbers for each cell in turn. */
MirroredStatus stencil_list_blocks(const Stencil *stencil, const Space spaces[AXES], Sizes *blocks);

#endif
