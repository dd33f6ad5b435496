/* One block of a pass, from its first upload to its last download. */
#include "launch/runner.h"
#include "launch/staging.h"

static MirroredStatus open_piece(const Runner *runner, Flight *flight, size_t i) {
  const Feed *feed = &runner->course->feeds[i];
  const size_t all_rows = runner->course->pass->rows;
  const Range rows = flight->portion.rows;
  MirroredContext *context = runner->lane->context;
  Place place = runner->placement.places[i];
  Piece *piece = &flight->portion.pieces[i];
  *piece = (Piece){0};
  if (place == PLACE_NONE) return MIRRORED_OK;
  const Span span = feed_span(feed, all_rows, rows);
  if (range_is_empty(span.range)) return MIRRORED_OK;
  *piece = (Piece){span, all_rows * feed->row_bytes};
  if (place == PLACE_SOURCE) return MIRRORED_OK;
  if (place == PLACE_WHOLE) {
    size_t origin = feed->span.range.begin;
    piece->span =
        (Span){runner->wholes[i].storage, {span.range.begin - origin, span.range.end - origin}};
    return MIRRORED_OK;
  }
  piece->column_bytes = range_size(rows) * feed->row_bytes;
  if (feed->kind == FEED_COLUMNS && range_size(rows) < all_rows) {
    TRY(staging_open(feed, all_rows, rows, context, &flight->stages[i]));
    flight->stage_versions[i] = storage_version(flight->stages[i]);
    piece->span = storage_span(flight->stages[i]);
  } else {
    TRY(window_open(&flight->windows[i], span, feed->access, context, NULL));
    piece->span = storage_span(flight->windows[i].storage);
  }
  return MIRRORED_OK;
}

MirroredStatus flight_take_off(const Runner *runner, Flight *flight, Range rows) {
  const Course *course = runner->course;
  Portion *portion = &flight->portion;
  portion->context = runner->lane->context;
  portion->device = runner->index;
  portion->rows = rows;
  Job job;
  job_init(&job, portion->context, runner->side);
  for (size_t i = 0; i < runner_feed_count(runner); i++) {
    const Feed *feed = &course->feeds[i];
    TRY(feed_status(feed, open_piece(runner, flight, i)));
    job_add(&job, portion->pieces[i].span, MIRRORED_READ, feed->name);
  }
  TRY(job_rehearse(&job, true));
  for (size_t i = 0; i < runner_feed_count(runner); i++) {
    const Feed *feed = &course->feeds[i];
    if (feed->access != MIRRORED_WRITE)
      TRY(feed_status(feed, span_prefetch(portion->pieces[i].span, runner->side)));
  }
  for (size_t i = 0; i < runner_feed_count(runner); i++)
    portion->pieces[i] = portion->pieces[course->firsts[i]];
  return MIRRORED_OK;
}

static bool is_paced(const Runner *runner) {
  for (size_t i = 0; i < runner_feed_count(runner); i++)
    if (runner->placement.places[i] >= PLACE_WHOLE) return true;
  return runner->course->lanes > 1 || runner->course->pass->progress;
}

MirroredStatus flight_work(const Runner *runner, Flight *flight) {
  const Pass *pass = runner->course->pass;
  runner->course->has_worked = true;
  for (size_t i = 0; i < runner_feed_count(runner); i++) {
    const Window *window = flight->windows[i].storage ? &flight->windows[i] : &runner->wholes[i];
    TRY(feed_status(&runner->course->feeds[i], window_claim(window)));
  }
  TRY(pass->work(&flight->portion, pass->user));
  if (is_paced(runner))
    TRY(executor_mark(context_executor(runner->lane->context, runner->side), &flight->stamp));
  for (size_t i = 0; i < runner_feed_count(runner); i++) {
    const Feed *feed = &runner->course->feeds[i];
    if (runner->placement.places[i] == PLACE_BLOCKS && feed_writes(feed))
      TRY(feed_status(feed, span_prefetch(flight->portion.pieces[i].span, MIRRORED_HOST)));
  }
  flight->is_worked = true;
  return MIRRORED_OK;
}

static MirroredStatus close_piece(const Runner *runner, Flight *flight, size_t i) {
  Storage *stage = flight->stages[i];
  flight->stages[i] = NULL;
  if (!stage) return window_close(&flight->windows[i], false);
  return staging_close(&runner->course->feeds[i], runner->course->pass->rows, flight->portion.rows,
                       stage, flight->stage_versions[i]);
}

MirroredStatus flight_land(Runner *runner, Flight *flight) {
  const size_t rows = range_size(flight->portion.rows);
  if (!rows) return MIRRORED_OK;
  const Executor *executor = context_executor(runner->lane->context, runner->side);
  Fence *fence = flight->stamp.fence;
  MirroredStatus status = fence ? context_wait(runner->lane->context, fence) : MIRRORED_OK;
  stamp_clear(executor, &flight->stamp);
  for (size_t i = 0; i < runner_feed_count(runner); i++) {
    MirroredStatus closed = STREAMED(close_piece(runner, flight, i));
    if (closed != MIRRORED_OK) status = feed_status(&runner->course->feeds[i], closed);
  }
  bool counts = flight->is_worked && status == MIRRORED_OK;
  flight->portion.rows = (Range){0};
  flight->is_worked = false;
  if (!counts) return status;
  runner->rows_done += rows;
  runner->course->rows_done += rows;
  return runner->course->is_stopped ? MIRRORED_OK : runner->on_block(runner);
}
