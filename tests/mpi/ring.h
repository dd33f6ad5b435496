/* A periodic line. Each rank has four cells and four nodes, and one ghost of each: the first of the
 * next rank, which may be itself. Cell i lies between rows i and i + 1. */
#ifndef TESTS_MPI_RING_H
#define TESTS_MPI_RING_H

#include "loops.h"

enum { RING_ROWS = 4 };

typedef struct {
  MirroredSet *cells, *nodes;
  MirroredMap *ends, *same_ends; /* from the cells to the nodes */
  MirroredMap *pairs;            /* from the cells to the cells */
  MirroredDat *x;                /* on the nodes: me + 1 to me + 4, on the host, and stale */
  MirroredDat *weights;          /* on the cells, likewise */
  MirroredDat *out;              /* on the cells: zeros */
  MirroredParloop *gather;       /* of x twice, so out[i] = 2 x[i] + x[i + 1] */
  double me, next, previous;     /* 100 times each rank */
} Ring;

/* Forgets the traffic of making it. */
Ring ring_create(void);

MirroredSet *ring_set(const char *name);
MirroredMap *ring_map(MirroredSet *from, MirroredSet *to);

/* Writes first, first + 1, ... to the owned rows. */
void ring_count_from(MirroredDat *dat, MirroredSide side, double first);

/* A view of the one ghost. */
MirroredArray *ring_ghost(MirroredDat *dat);

#endif
