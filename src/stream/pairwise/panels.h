/* A Tiles from the inside, and the launches that fill its panels. */
#ifndef STREAM_PAIRWISE_PANELS_H
#define STREAM_PAIRWISE_PANELS_H

#include "stream/pairwise/parameters.h"
#include "stream/pairwise/plan.h"

struct Tiles {
  MirroredContext *context;
  MirroredSide side;
  MirroredType type;
  Design design;
  Kernels sums;
  Parameters parameters;
  Call formula; /* what every launch starts from */
  size_t scratch_values;
  Storage *scratch; /* NULL until a run needs it */
};

/* A piece of the scratch, for reading or writing. */
Use panels_piece(const Tiles *tiles, const Division *division, ScratchPiece piece,
                 MirroredAccess access);

/* Each prepares the scratch for the points that the call has on that side, and points the call at
 * it. The own side comes first. */
MirroredStatus panels_take_own(const Tiles *tiles, const Division *division, Call *call);
MirroredStatus panels_take_others(const Tiles *tiles, const Division *division, Call *call);

#endif
