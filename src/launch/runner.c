#include "launch/runner.h"

#include <stdio.h>
#include <string.h>

#include "launch/clearance.h"
#include "launch/replicas.h"

static size_t count_refusals(const Runner *runner) {
  return runner->lane->context->pools[side_index(MIRRORED_DEVICE)].refusals;
}

/* ---- What stays for the whole pass ---- */

static MirroredStatus close_wholes(Runner *runner) {
  MirroredStatus status = MIRRORED_OK;
  for (size_t i = 0; i < runner_feed_count(runner); i++) {
    if (!runner->wholes[i].storage) continue;
    MirroredStatus closed = replica_close(runner->lane->replicas, &runner->wholes[i]);
    if (status == MIRRORED_OK) status = feed_status(&runner->course->feeds[i], closed);
  }
  return status;
}

static MirroredStatus settle(Runner *runner) {
  TRY(clearance_of_lane(runner->course, runner->lane, &runner->placement));
  Job job;
  job_init(&job, runner->lane->context, runner->side);
  for (size_t i = 0; i < runner_feed_count(runner); i++) {
    const Feed *feed = &runner->course->feeds[i];
    Place place = runner->placement.places[i];
    if (place == PLACE_BLOCKS) TRY(feed_status(feed, span_allocate(feed->span, MIRRORED_HOST)));
    if (place == PLACE_SOURCE) job_add(&job, feed->span, MIRRORED_READ, feed->name);
    if (place != PLACE_WHOLE) continue;
    TRY(feed_status(feed, replica_open(runner->lane->replicas, &runner->wholes[i], feed->span,
                                       feed->access, runner->lane->context)));
    job_add(&job, storage_span(runner->wholes[i].storage), MIRRORED_READ, feed->name);
  }
  job.needs_memory = true; /* even if it has it, which marks it as used last */
  TRY(job_rehearse(&job, true));
  return clearance_of_scratch(runner->lane, &runner->placement, &job);
}

/* A driver may have less than the budget says. Then less is asked of it, until nothing fits. */
MirroredStatus runner_begin(Runner *runner, Course *course, const Lane *lane, size_t index) {
  memset(runner, 0, sizeof *runner);
  runner->course = course;
  runner->lane = lane;
  runner->index = index;
  runner->side = context_active_side(lane->context);
  replicas_prune(lane->replicas);
  size_t room = lane_room(lane->context);
  if (lane->most_bytes && room != SIZE_MAX) room = size_min(room, lane->most_bytes);
  TRY(placement_choose(course, lane, room, &runner->placement));
  for (;;) {
    size_t refusals = count_refusals(runner);
    MirroredStatus status = STREAMED(settle(runner));
    runner->refusals = count_refusals(runner);
    if (status != MIRRORED_ERROR_MEMORY || runner->refusals == refusals) return status;
    char cause[ERROR_BYTES];
    (void)snprintf(cause, sizeof cause, "%s", mirrored_last_error());
    TRY(close_wholes(runner));
    room = runner->placement.bytes / 2;
    if (!room || placement_choose(course, lane, room, &runner->placement) != MIRRORED_OK)
      return FAIL(status, "%s", cause);
  }
}

static MirroredStatus first_failure(MirroredStatus outcome, const char *message,
                                    MirroredStatus later) {
  if (outcome == MIRRORED_OK) return later;
  return later == MIRRORED_OK ? outcome : FAIL(outcome, "%s", message);
}

/* Copies the message, if there has been a failure. */
static void keep_message(MirroredStatus status, char message[ERROR_BYTES]) {
  (void)snprintf(message, ERROR_BYTES, "%s", status == MIRRORED_OK ? "" : mirrored_last_error());
}

MirroredStatus runner_end(Runner *runner, MirroredStatus outcome) {
  char message[ERROR_BYTES];
  keep_message(outcome, message);
  return first_failure(outcome, message, STREAMED(close_wholes(runner)));
}

/* ---- Taking rows ---- */

/* Among several lanes, each starts with small blocks and ends with them, so that a slow one never
 * holds up the end. Rows done stand for speed. Sizes go by halves, so that the pool can reuse them.
 */
static size_t fair_rows(const Runner *runner, size_t rows_left) {
  enum { MOST_HALVINGS = 6 };
  size_t rows = runner->placement.most_rows;
  if (runner->course->lanes == 1 || runner->lane->most_rows) return rows;
  double share = (double)runner->rows_done / (double)size_max(runner->course->rows_done, 1);
  size_t fair = size_min(runner->rows_done, (size_t)(share * (double)rows_left) / BLOCKS_IN_FLIGHT);
  for (int i = 0; i < MOST_HALVINGS && rows > fair; i++) rows = divide_up(rows, 2);
  return rows;
}

static Range claim(Runner *runner) {
  Course *course = runner->course;
  const size_t end = course->pass->rows;
  if (range_is_empty(runner->claimed)) {
    runner->claimed = runner->share;
    runner->share = (Range){0};
  }
  for (size_t first = course->next_row; range_is_empty(runner->claimed) && first < end;) {
    Range rows = {first, first + size_min(end - first, fair_rows(runner, end - first))};
    rows = placement_fit(course, &runner->placement, rows);
    if (atomic_compare_exchange_weak(&course->next_row, &first, rows.end)) runner->claimed = rows;
  }
  if (range_is_empty(runner->claimed)) return (Range){0};
  return placement_fit(course, &runner->placement, runner->claimed);
}

/* Leaves the flight empty if no rows are left. Blocks shrink whenever the driver refuses memory. */
static MirroredStatus start_next(Runner *runner, Flight *flight) {
  for (;;) {
    Range rows = runner->course->is_stopped ? (Range){0} : claim(runner);
    if (range_is_empty(rows)) return MIRRORED_OK;
    MirroredStatus status = STREAMED(flight_take_off(runner, flight, rows));
    size_t refusals = count_refusals(runner);
    bool shrinks = refusals != runner->refusals && range_size(rows) > 1;
    runner->refusals = refusals;
    if (shrinks) runner->placement.most_rows = range_size(rows) / 2;
    if (status == MIRRORED_OK) runner->claimed.begin = rows.end;
    if (status != MIRRORED_ERROR_MEMORY || !shrinks) return status;
    TRY(flight_land(runner, flight));
  }
}

static MirroredStatus fly(Runner *runner) {
  Flight *leaving = &runner->flights[0], *current = leaving + 1, *arriving = leaving + 2;
  TRY(start_next(runner, current));
  while (!range_is_empty(current->portion.rows) && !runner->course->is_stopped) {
    TRY(start_next(runner, arriving));
    TRY(STREAMED(flight_work(runner, current)));
    TRY(flight_land(runner, leaving));
    Flight *empty = leaving;
    leaving = current;
    current = arriving;
    arriving = empty;
  }
  return flight_land(runner, leaving);
}

MirroredStatus runner_run(Runner *runner) {
  for (size_t i = 0; i < BLOCKS_IN_FLIGHT; i++)
    runner->flights[i].portion.most_rows = runner->placement.most_rows;
  MirroredStatus status = fly(runner);
  if (status != MIRRORED_OK) runner->course->is_stopped = true;
  char message[ERROR_BYTES];
  keep_message(status, message);
  for (size_t i = 0; i < BLOCKS_IN_FLIGHT; i++)
    status = first_failure(status, message, flight_land(runner, &runner->flights[i]));
  return status;
}

/* ---- A pass with one lane ---- */

static MirroredStatus report(Runner *runner) {
  return course_report(runner->course, runner->rows_done);
}

MirroredStatus pass_run(const Pass *pass, const Lane *lane) {
  Course course;
  TRY(course_begin(&course, pass, lane, 1));
  if (!pass->rows) return course_end(&course, MIRRORED_OK);
  Runner runner;
  MirroredStatus status = runner_begin(&runner, &course, lane, 0);
  runner.on_block = report;
  if (status == MIRRORED_OK) status = runner_run(&runner);
  return course_end(&course, runner_end(&runner, status));
}
