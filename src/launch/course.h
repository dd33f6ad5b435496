/* What the lanes of one pass share: its hold on the feeds, and the rows that are still to do. */
#ifndef LAUNCH_COURSE_H
#define LAUNCH_COURSE_H

#include "array/hold.h"
#include "launch/job.h"
#include "launch/pass.h"

typedef struct {
  const Pass *pass;
  size_t lanes;
  Feed feeds[PASS_MAX_FEEDS];     /* one that repeats an earlier one is FEED_AWAITED here */
  uint8_t firsts[PASS_MAX_FEEDS]; /* the earliest feed that each is the same as */
  Enclosure enclosure;
  Job reservation;

  atomic_size_t next_row, rows_done;
  atomic_bool is_stopped, has_worked;
} Course;

/* Keeps other threads from the feeds until course_end, and puts this one inside the enclosure. */
MirroredStatus course_begin(Course *course, const Pass *pass, const Lane *lanes, size_t lane_count);

/* Returns outcome, and adds to its message what is now unspecified. */
MirroredStatus course_end(Course *course, MirroredStatus outcome);

/* CANCELLED if the pass's progress function says so. */
MirroredStatus course_report(const Course *course, size_t rows_done);

/* The bytes of the feed's storage that those rows have; for columns, from the first to the last. */
Span feed_span(const Feed *feed, size_t all_rows, Range rows);

/* How many bytes of those are the rows' own, or the feed's bound on that. */
size_t feed_bytes(const Feed *feed, size_t all_rows, Range rows);

static inline bool feed_is_used(const Feed *feed) {
  return feed->kind != FEED_AWAITED && !range_is_empty(feed->span.range);
}

static inline bool feed_writes(const Feed *feed) {
  return feed->access != MIRRORED_READ;
}

static inline MirroredStatus feed_status(const Feed *feed, MirroredStatus status) {
  if (status != MIRRORED_OK)
    error_prefix("array \"%s\"", name_label(feed->name ? feed->name : feed->span.storage->name));
  return status;
}

#endif
