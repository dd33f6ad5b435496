/* The order in which a loop takes its elements, and which of them run at once. It follows from the
 * maps and a model of cost, never from a clock. Nothing here knows of a device. */
#ifndef PARLOOP_TRAVERSAL_H
#define PARLOOP_TRAVERSAL_H

#include "base/options.h"
#include "parloop/colouring.h"

typedef struct {
  size_t *order; /* of the elements, on the heap; NULL for the order that they are stored in */
  Colouring colouring; /* has a unit_order only under STRATEGY_BLOCKS */

  /* Where some elements touch ghosts, they come last, and `colouring` is of the others. */
  size_t boundary_size;
  Colouring boundary;
} Traversal;

/* threads is how many blocks should be able to run at once. */
MirroredStatus traversal_choose(const Footprint *footprint, Strategy strategy, size_t threads,
                                Traversal *traversal);
void traversal_free(Traversal *traversal);

#endif
