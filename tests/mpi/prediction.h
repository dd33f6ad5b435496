/* A serial model of distributed Dats: their values, where this rank keeps each row, and what each
 * operation must cost this rank. Nothing here calls the library. */
#ifndef TESTS_MPI_PREDICTION_H
#define TESTS_MPI_PREDICTION_H

#include "partition.h"

enum { BOTH_SIDES = MIRRORED_HOST | MIRRORED_DEVICE };

typedef struct {
  MirroredDat *dat;
  const Partition *partition;
  double *values;  /* of every global row */
  unsigned *sides; /* that have each local row; both for a known zero */
  bool fresh;
} Field;

typedef struct {
  MirroredSide active;
  size_t exchanges, rows_to_device, rows_to_host, rows_sent;
  bool sends_to[MAX_RANKS][2]; /* forward, and in reverse */
} Cost;

size_t cost_messages(const Cost *cost);

/* These two are about local rows [first, end). */
void predict_read(Cost *cost, Field *field, MirroredSide side, size_t first, size_t end);
void predict_write(Field *field, MirroredSide side, size_t first, size_t end);

void predict_update(Cost *cost, Field *field);

/* Ghosts that are known zeros need not leave a device. */
void predict_combine(Cost *cost, Field *field, bool ghosts_are_zero);

/* All that an indirect WRITE does to the Dat that it writes. */
void predict_indirect_write(Cost *cost, Field *field, const Relation *relation);

#endif
