/* A MirroredPairwise from the inside. */
#ifndef STREAM_PAIRWISE_OBJECT_H
#define STREAM_PAIRWISE_OBJECT_H

#include "stream/devices.h"
#include "stream/pairwise/operands.h"

struct MirroredPairwise {
  References references;
  MirroredContext *context;
  char *name;
  bool is_running; /* so that a progress function cannot change it */

  PointSet sets[2]; /* by MirroredPoints */
  bool has_formula;
  Formula formula; /* owns its numbers, function and source */
  MirroredSummation summation;
  MirroredOrder weights_order, result_order;

  Devices devices;
  Tiles **tiles; /* one for each */
  MirroredProgress progress;
  void *progress_user;
};

static inline const char *points_parameter(MirroredPoints which) {
  return which == MIRRORED_POINTS_X1 ? "X1" : "X2";
}

/* Puts its name before the message of a failure. */
static inline MirroredStatus pairwise_status(const MirroredPairwise *pairwise,
                                             MirroredStatus status) {
  if (status != MIRRORED_OK) error_prefix("pairwise \"%s\"", name_label(pairwise->name));
  return status;
}

/* BUSY during a product. */
MirroredStatus pairwise_check_idle(const MirroredPairwise *pairwise);

#endif
