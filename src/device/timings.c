#include "device/timings.h"

#include <stdlib.h>
#include <string.h>

#include "device/executor.h"

/* A host that runs further ahead than this loses times, and not memory or its lead. */
enum { MOST_PENDING = 1 << 15 };

struct Pending {
  Pending *next;
  TimedWork work;
  char texts[];
};

static void record(const TimedWork *work, Interval when) {
  if (work->total) *work->total += when.end - when.begin;
  if (work->track) timeline_add(work->track, work->title, when, work->details);
}

/* No work begins before it is queued, or ends after it is seen to be over. Keeping the offset
 * within those bounds follows the clocks' drift, and needs nothing from the driver. */
static Interval on_host_clock(Timings *timings, const TimedWork *work, Interval when) {
  Nanoseconds least = work->queued - when.begin;
  Nanoseconds most = clock_now() - when.end;
  if (!timings->has_offset || timings->offset < least) timings->offset = least;
  if (timings->offset > most) timings->offset = most;
  timings->has_offset = true;
  Nanoseconds shift = timings->offset;
  if (work->is_in_order && when.begin + shift < timings->queue_end)
    shift = timings->queue_end - when.begin;
  if (work->is_in_order) timings->queue_end = when.end + shift;
  return (Interval){when.begin + shift, when.end + shift};
}

static Reading read_work(Device *device, const TimedWork *work, Interval *when) {
  Reading reading = device->backend->read_times(device, work->done, when);
  if (reading != READING_KNOWN || !work->opening) return reading;
  Interval opening = {0};
  reading = device->backend->read_times(device, work->opening, &opening);
  *when = (Interval){opening.end, when->begin};
  return reading;
}

static void drop_first(Timings *timings) {
  Pending *first = timings->first;
  timings->first = first->next;
  if (!first->next) timings->last = NULL;
  timings->count--;
  fence_clear(timings->device, &first->work.done);
  fence_clear(timings->device, &first->work.opening);
  free(first);
}

bool timings_collect(Timings *timings) {
  for (; timings->first; drop_first(timings)) {
    const TimedWork *work = &timings->first->work;
    Interval when = {0};
    Reading reading = read_work(timings->device, work, &when);
    if (reading == READING_PENDING) return false;
    if (when.end < when.begin) when.end = when.begin;
    if (reading == READING_KNOWN) record(work, on_host_clock(timings, work, when));
    timings->missed += reading != READING_KNOWN;
  }
  return true;
}

static size_t bytes_of(const char *text) {
  return text ? strlen(text) + 1 : 0;
}

static bool keep(Timings *timings, const TimedWork *work) {
  size_t title_bytes = bytes_of(work->title);
  size_t details_bytes = bytes_of(work->details);
  Pending *made = malloc(sizeof *made + title_bytes + details_bytes);
  if (!made) return false;
  *made = (Pending){NULL, *work};
  if (work->title) made->work.title = memcpy(made->texts, work->title, title_bytes);
  if (work->details)
    made->work.details = memcpy(made->texts + title_bytes, work->details, details_bytes);
  timings->device->backend->retain(work->done);
  if (work->opening) timings->device->backend->retain(work->opening);
  *(timings->last ? &timings->last->next : &timings->first) = made;
  timings->last = made;
  timings->count++;
  return true;
}

void timings_add(Timings *timings, const TimedWork *work) {
  if (!work->done) {
    record(work, (Interval){work->queued, clock_now()});
    return;
  }
  (void)timings_collect(timings);
  if (timings->count >= MOST_PENDING || !keep(timings, work)) timings->missed++;
}

void timings_clear(Timings *timings) {
  timings->missed += timings->count;
  while (timings->first) drop_first(timings);
}
