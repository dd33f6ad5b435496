/* One lane's part in a pass. */
#ifndef LAUNCH_RUNNER_H
#define LAUNCH_RUNNER_H

#include "array/window.h"
#include "base/trace.h"
#include "launch/placement.h"

#define STREAMED(call) TRACED(BLOCK, "a streamed block", NULL, call)

/* A block from its first upload to its last download. */
typedef struct {
  Portion portion; /* its rows are empty while there is none */
  Window windows[PASS_MAX_FEEDS];
  Storage *stages[PASS_MAX_FEEDS];
  uint64_t stage_versions[PASS_MAX_FEEDS];
  Stamp stamp;
  bool is_worked;
} Flight;

typedef struct Runner {
  Course *course;
  const Lane *lane;
  size_t index;
  MirroredSide side;
  /* Called after each block has finished, and may stop the lane. */
  MirroredStatus (*on_block)(struct Runner *runner);
  void *user;
  Range share; /* if not empty, it takes these rows and no others; set it after runner_begin */

  Placement placement;
  Window wholes[PASS_MAX_FEEDS];
  Range claimed; /* taken from the course, and not yet in a block */
  size_t rows_done, refusals;
  Flight flights[BLOCKS_IN_FLIGHT];
} Runner;

/* Places the feeds and takes the memory of those that stay, and writes nothing. There is at least
 * one row. Follow it with runner_end whether it fails or not. */
MirroredStatus runner_begin(Runner *runner, Course *course, const Lane *lane, size_t index);

/* On any thread that is inside the course's enclosure. Returns with no block in flight. */
MirroredStatus runner_run(Runner *runner);

/* Returns outcome, unless that is OK and this fails. */
MirroredStatus runner_end(Runner *runner, MirroredStatus outcome);

static inline size_t runner_feed_count(const Runner *runner) {
  return runner->course->pass->feed_count;
}

/* ---- flight.c: the three steps of a block ---- */

/* Takes the block's memory, and starts its uploads. */
MirroredStatus flight_take_off(const Runner *runner, Flight *flight, Range rows);

/* Queues the block's work, and its downloads after that. */
MirroredStatus flight_work(const Runner *runner, Flight *flight);

/* Waits for the block, and frees its place, whatever fails. */
MirroredStatus flight_land(Runner *runner, Flight *flight);

#endif
