/* Random distributed sets and maps. Every rank knows all of each, so it can work out a serial
 * answer by itself. A global row counts through the owned rows of each rank in turn. */
#ifndef TESTS_MPI_PARTITION_H
#define TESTS_MPI_PARTITION_H

#include "ranks.h"

typedef struct {
  size_t first[MAX_RANKS + 1]; /* each rank's first global row, then the total */
  size_t owned[MAX_RANKS], ghosts[MAX_RANKS];
  size_t *mirrors[MAX_RANKS]; /* the global row of each ghost */
  MirroredSet *set;
} Partition;

typedef struct {
  const Partition *from, *to;
  size_t *rows; /* for each global row of from, two local rows of its rank */
  MirroredMap *map;
} Relation;

/* A rank has about `rows` rows, or nothing at all if it is in the mask `empty`. Ghosts come in any
 * order from any rank, their own too, and two may mirror one row. */
Partition partition_create(const char *name, uint64_t *random, size_t rows, unsigned empty,
                           bool from_lists);

/* Most elements touch no ghost. `to` has rows wherever `from` has. */
Relation relation_create(uint64_t *random, const Partition *from, const Partition *to);

int partition_owner(const Partition *partition, size_t global);
size_t partition_global(const Partition *partition, int rank, size_t local);

/* How many ghosts of `holder` mirror rows of `owner`. */
size_t partition_shared(const Partition *partition, int owner, int holder);

/* The global row in a column of an element. */
size_t relation_target(const Relation *relation, size_t element, size_t column);

#endif
