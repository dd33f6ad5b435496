/* A pass goes over the rows of some spans in blocks, on one device or several, within each one's
 * budget. The spans belong to one context, and the devices may be any.
 *
 * The work gets spans of its own device's context, and runs ordinary jobs on them. While one block
 * is worked on, the next arrives and the last leaves. The work may run a pass of its own. */
#ifndef LAUNCH_PASS_H
#define LAUNCH_PASS_H

#include <mirrored/stream.h>

#include "array/array.h"

enum { PASS_MAX_FEEDS = LAUNCH_MAX_BUFFERS, BLOCKS_IN_FLIGHT = 3 };

typedef enum {
  FEED_SHARED,  /* every block gets all of it; on several devices it is READ */
  FEED_ROWS,    /* row_bytes for each row */
  FEED_COLUMNS, /* one column after another, each with row_bytes for each row */
  FEED_RAGGED,  /* READ; locate() says where the rows are, and row_bytes, unless 0, bounds each */
  FEED_AWAITED, /* no block gets it, but other threads wait for the pass: for an inner pass's data
                 */
} FeedKind;

typedef struct {
  FeedKind kind;
  Span span;             /* may be all zeros */
  MirroredAccess access; /* READ, WRITE or READ_WRITE */
  const char *name;      /* for messages; may be NULL */
  size_t row_bytes;
  /* The bytes of the span, counted from its start, that those rows need. */
  Range (*locate)(const void *user, Range rows);
  const void *user;
  /* Put all of it on the device and leave it there, if that leaves room for blocks. Earlier feeds
   * come first. What is there already, and a shared feed, stay without this. */
  bool stays;
} Feed;

/* What a block has of a feed. Where column_bytes is more than the block's rows take, the span has
 * other blocks' rows between its own, so it must not be held for WRITE. */
typedef struct {
  Span span;
  size_t column_bytes; /* FEED_COLUMNS: from each column of the block to the next */
} Piece;

typedef struct {
  MirroredContext *context;
  size_t device;    /* which of the pass's lanes */
  Range rows;       /* not empty */
  size_t most_rows; /* that any block of this lane has */
  Piece pieces[PASS_MAX_FEEDS];
} Portion;

/* Read-only copies in one context of other storages' spans, kept from one pass to the next. They
 * can be evicted, and hold no reference to what they copy. NULL is none. */
typedef struct Replica Replica;
void replicas_free(Replica **replicas);

/* One device of a pass. It works on its context's active side. */
typedef struct {
  MirroredContext *context;
  Replica **replicas; /* NULL to keep none */
  size_t most_bytes;  /* of device memory, scratch included; 0 for all that lane_room() gives */
  size_t scratch_bytes, scratch_row_bytes; /* that the work allocates, in all and for each row */
  size_t most_rows;                        /* in a block; 0 leaves it to the pass */
} Lane;

/* The device memory that a pass could have there: the budget, less what cannot be evicted. SIZE_MAX
 * where work needs none. */
size_t lane_room(const MirroredContext *context);

typedef struct {
  size_t rows;
  const Feed *feeds;
  size_t feed_count;
  MirroredStatus (*work)(const Portion *portion, void *user);
  void *user;
  MirroredProgress progress; /* may be NULL; counts rows */
  void *progress_user;
} Pass;

/* Unless the lane has most_rows, it takes at most 64 MiB at a time, so that copies overlap work,
 * and makes enough blocks for progress to be told and for devices to share them evenly.
 *
 * Feeds that are the same span with the same rows share their pieces. Otherwise a feed that is
 * written overlaps no other, or the pass may give MEMORY.
 *
 * A pointer in the way, FORBIDDEN, and MEMORY with the bytes that one row needs, come before
 * anything is written. After a later failure, the message says which feeds are unspecified. With
 * one lane, no progress and nothing that has to leave the device, it does not wait for the work. */
MirroredStatus pass_run(const Pass *pass, const Lane *lane);

#endif
