#include "launch/course.h"

#include <stdio.h>

Span feed_span(const Feed *feed, size_t all_rows, Range rows) {
  Range all = feed->span.range;
  Range part = {rows.begin * feed->row_bytes, rows.end * feed->row_bytes};
  if (feed->kind == FEED_SHARED || range_is_empty(all)) return feed->span;
  if (feed->kind == FEED_RAGGED) part = feed->locate(feed->user, rows);
  if (feed->kind == FEED_COLUMNS) part.end += range_size(all) - all_rows * feed->row_bytes;
  return (Span){feed->span.storage, {all.begin + part.begin, all.begin + part.end}};
}

size_t feed_bytes(const Feed *feed, size_t all_rows, Range rows) {
  if (feed->kind == FEED_RAGGED && feed->row_bytes) return range_size(rows) * feed->row_bytes;
  if (feed->kind != FEED_COLUMNS) return range_size(feed_span(feed, all_rows, rows).range);
  return range_size(feed->span.range) / all_rows * range_size(rows);
}

static bool are_same(const Feed *a, const Feed *b, size_t rows) {
  if (!feed_is_used(a) || !feed_is_used(b) || !spans_equal(a->span, b->span)) return false;
  if (a->kind == FEED_RAGGED || b->kind == FEED_RAGGED)
    return a->kind == b->kind && a->locate == b->locate && a->user == b->user;
  return rows == 1 ||
         (a->kind == b->kind && (a->kind == FEED_SHARED || a->row_bytes == b->row_bytes));
}

static void merge_feeds(Course *course) {
  const Pass *pass = course->pass;
  for (size_t i = 0; i < pass->feed_count; i++) {
    Feed *feed = &course->feeds[i];
    *feed = pass->feeds[i];
    Feed *first = course->feeds;
    while (first < feed && !are_same(first, feed, pass->rows)) first++;
    course->firsts[i] = (uint8_t)(first - course->feeds);
    if (first == feed) continue;
    if (first->access != feed->access) first->access = MIRRORED_READ_WRITE;
    first->stays |= feed->stays;
    *feed = (Feed){.kind = FEED_AWAITED, .access = MIRRORED_READ};
  }
}

MirroredStatus course_begin(Course *course, const Pass *pass, const Lane *lanes,
                            size_t lane_count) {
  course->pass = pass;
  course->lanes = lane_count;
  course->enclosure.outer = enclosure_current();
  atomic_init(&course->next_row, 0);
  atomic_init(&course->rows_done, 0);
  atomic_init(&course->is_stopped, false);
  atomic_init(&course->has_worked, false);
  merge_feeds(course);

  Job *job = &course->reservation;
  job_init(job, lanes->context, MIRRORED_HOST);
  for (size_t i = 0; i < pass->feed_count; i++)
    job_add(job, course->feeds[i].span, course->feeds[i].access, course->feeds[i].name);
  TRY(job_reserve(job, &course->enclosure));
  enclosure_set(&course->enclosure);
  return MIRRORED_OK;
}

static void name_what_is_unspecified(const Course *course) {
  char names[256] = "";
  size_t length = 0;
  for (size_t i = 0; i < course->pass->feed_count && length < sizeof names; i++) {
    const Feed *feed = &course->feeds[i];
    if (!feed_is_used(feed) || !feed_writes(feed) || feed->span.storage->is_internal) continue;
    length +=
        (size_t)snprintf(names + length, sizeof names - length, "%s\"%s\"", length ? ", " : "",
                         name_label(feed->name ? feed->name : feed->span.storage->name));
  }
  if (length) error_prefix("it stopped part-way, so the values of %s are unspecified", names);
}

MirroredStatus course_end(Course *course, MirroredStatus outcome) {
  enclosure_set(course->enclosure.outer);
  if (outcome != MIRRORED_OK && course->has_worked) name_what_is_unspecified(course);
  job_end_reservation(&course->reservation);
  return outcome;
}

MirroredStatus course_report(const Course *course, size_t rows_done) {
  const Pass *pass = course->pass;
  if (!pass->progress || pass->progress(rows_done, pass->rows, pass->progress_user))
    return MIRRORED_OK;
  return FAIL(MIRRORED_ERROR_CANCELLED, "the progress function cancelled it");
}
