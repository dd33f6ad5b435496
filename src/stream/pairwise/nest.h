/* A nest is an outer pass over one set of points, on all the devices, and for each of its blocks
 * one or two inner passes over the other set. With A the outer points and B the inner:
 *
 *   gathering     t = K(A, B) inner_weights + outer_weights     or t = outer_weights without it
 *   scattering    out = K(B, A) t + addend                      or out = t without it
 *
 * So the outer points are read once. Each device scatters into sums of its own. */
#ifndef STREAM_PAIRWISE_NEST_H
#define STREAM_PAIRWISE_NEST_H

#include "stream/pairwise/object.h"
#include "stream/pairwise/shares.h"
#include "stream/pairwise/tally.h"

/* No size is zero but the points' dimensions. */
typedef struct {
  MirroredPoints outer;
  Sheet inner_weights; /* it gathers if it has these */
  Sheet outer_weights;
  bool scatters;
  Sheet addend; /* only on several devices */
  Sheet out;
} Nest;

static inline MirroredPoints nest_inner(const Nest *nest) {
  return nest->outer == MIRRORED_POINTS_X1 ? MIRRORED_POINTS_X2 : MIRRORED_POINTS_X1;
}

/* For these two, the points are refreshed and each device's tiles are prepared. */
Shares nest_shares(const MirroredPairwise *pairwise, const Nest *nest, size_t device);
MirroredStatus nest_run(MirroredPairwise *pairwise, const Nest *nest, Tally *tally);

/* ---- Between nest.c, which sets it up, and inner.c, which does each outer block ---- */

/* A pass's feeds, for one set of points. The outer pass has the outer set's and then the inner's.
 */
enum { SLOT_WEIGHTS = POINTS_FEEDS, SLOT_OUT, SLOT_CARRY, SLOTS };

/* One device's part. A carry has what rounding left out of some sums, unless they are plain. */
typedef struct {
  Shares shares;
  Lane inner_lane;
  Sheet gathered, gathered_carry; /* scratch for the rows of an outer block */
  Sheet sums, sums_carry;         /* the sums of an only device are the nest's out instead */
  bool has_sums;                  /* from an earlier block */
} Worker;

typedef struct {
  const MirroredPairwise *pairwise;
  const Nest *nest;
  Tally *tally;
  Feed feeds[2 * SLOTS];
  bool has_one_set; /* the outer points are not fed, but cut from the inner ones */
  Worker *workers;
  atomic_bool has_stopped; /* a device has failed, so the others need not end their blocks */
} NestRun;

/* The outer pass's work; user is the NestRun. */
MirroredStatus inner_passes(const Portion *portion, void *user);

#endif
