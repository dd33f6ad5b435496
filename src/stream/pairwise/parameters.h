/* A formula's numbers, as the kernels take them. */
#ifndef STREAM_PAIRWISE_PARAMETERS_H
#define STREAM_PAIRWISE_PARAMETERS_H

#include "stream/pairwise/call.h"

/* The numbers that are too many for a launch's words. All zeros is none. */
typedef struct {
  Storage *storage;
  void *values; /* what it was given */
  size_t bytes;
} Parameters;

/* Fills in the formula's members of a call. Numbers that have changed get a new storage, on the
 * host, since queued work may still read the old one. */
MirroredStatus parameters_set(Parameters *parameters, MirroredContext *context,
                              const PairProblem *problem, Call *call);

void parameters_free(Parameters *parameters);

#endif
