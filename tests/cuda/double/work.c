#include "work.h"

#include <stdlib.h>

enum { POLLS_THAT_WAIT = 100 };

static Stream *busy_streams;
static uint64_t now;

/* ---- Clocks ---- */

static bool is_finished(Point point) {
  return point.stream->finished >= point.count;
}

static void drop_finished(Clock *clock) {
  size_t kept = 0;
  for (size_t i = 0; i < clock->count; i++)
    if (!is_finished(clock->points[i])) clock->points[kept++] = clock->points[i];
  clock->count = kept;
}

static void clock_add(Clock *clock, Point point) {
  if (is_finished(point)) return;
  for (size_t i = 0; i < clock->count; i++) {
    if (clock->points[i].stream != point.stream) continue;
    if (clock->points[i].count < point.count) clock->points[i] = point;
    return;
  }
  clock->points = resize(clock->points, clock->count + 1, sizeof point);
  clock->points[clock->count++] = point;
}

void clock_join(Clock *clock, const Clock *other) {
  drop_finished(clock);
  for (size_t i = 0; i < other->count; i++) clock_add(clock, other->points[i]);
}

void clock_clear(Clock *clock) {
  free(clock->points);
  *clock = (Clock){0};
}

bool clock_holds(const Clock *clock, Point point) {
  for (size_t i = 0; i < clock->count; i++)
    if (clock->points[i].stream == point.stream) return clock->points[i].count >= point.count;
  return false;
}

/* NULL if all of it has finished. */
static Stream *unfinished_stream(const Clock *clock) {
  for (size_t i = 0; i < clock->count; i++)
    if (!is_finished(clock->points[i])) return clock->points[i].stream;
  return NULL;
}

bool clock_is_finished(const Clock *clock) {
  return !unfinished_stream(clock);
}

/* ---- Running ---- */

static void run_first(Stream *stream) {
  Work *work = stream->first;
  stream->is_running = true;
  if (stream->object.context->fault == CUDA_SUCCESS) work->run(work);
  stream->is_running = false;
  stream->finished++;
  counts.queued--;
  events_note_progress();
  stream->first = work->next;
  clock_clear(&work->after);
  free(work);
  if (stream->first) return;
  Stream **link = &busy_streams;
  while (*link != stream) link = &(*link)->next_busy;
  *link = stream->next_busy;
}

/* Runs the stream's first piece or, if that must wait, something that it waits for. */
static void advance(Stream *stream) {
  for (Stream *earlier = stream; earlier; earlier = unfinished_stream(&stream->first->after))
    stream = earlier;
  if (stream->is_running) {
    driver_await_callback();
  } else {
    run_first(stream);
  }
}

void clock_wait(const Clock *clock) {
  /* Other threads may change the original while a host function runs. */
  Clock wanted = {0};
  clock_join(&wanted, clock);
  for (Stream *stream; (stream = unfinished_stream(&wanted));) advance(stream);
  clock_clear(&wanted);
}

bool clock_poll(const Clock *clock, unsigned *polls) {
  if (unfinished_stream(clock) && ++*polls < POLLS_THAT_WAIT) return false;
  *polls = 0;
  clock_wait(clock);
  return true;
}

void work_queue(Stream *stream, Work *work) {
  work->point = (Point){stream, ++stream->queued};
  work->queued_at = ++now;
  clock_join(&work->after, &stream->clock);
  clock_add(&stream->clock, work->point);
  if (stream->first) {
    stream->last->next = work;
  } else {
    stream->first = work;
    stream->next_busy = busy_streams;
    busy_streams = stream;
  }
  stream->last = work;
  counts.queued++;
}

/* The stream that got work last goes first: the order that a missing wait least expects. */
void work_finish(const Context *context) {
  Clock all = {0};
  for (Stream *stream = busy_streams; stream; stream = stream->next_busy)
    if (!context || stream->object.context == context) clock_add(&all, stream->last->point);
  clock_wait(&all);
  clock_clear(&all);
}

uint64_t work_time(void) {
  return now;
}

uint64_t work_oldest_time(void) {
  uint64_t oldest = now + 1;
  for (const Stream *stream = busy_streams; stream; stream = stream->next_busy)
    if (stream->first->queued_at < oldest) oldest = stream->first->queued_at;
  return oldest;
}

bool work_is_queued_beside(const Work *work) {
  for (const Stream *stream = busy_streams; stream; stream = stream->next_busy)
    if (stream != work->point.stream && !clock_holds(&stream->first->after, work->point))
      return true;
  return false;
}
