#include "base/timeline.h"

#include <inttypes.h>
#include <pthread.h>
#include <unistd.h>

#include "base/format.h"
#include "base/list_file.h"
#include "base/node.h"
#include "base/trace.h"

enum { FLUSH_BYTES = 64 << 10, MOST_SPARE_ROWS = 256 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_open;

/* Under the mutex. */
static struct {
  ListFile file;
  Text events; /* each starts with the comma that parts it from the last */
  Nanoseconds flushed;
  int process;
  unsigned threads;
  unsigned last_id, first_id; /* of rows; lower ones were in a parent process's file */
  unsigned spare_ids[MOST_SPARE_ROWS], spares; /* the rows of threads that have ended */
  pthread_key_t row_key;
  bool has_row_key, has_ended;
} timeline;

bool timeline_is_open(void) {
  return is_open;
}

/* ---- The file ---- */

static void stop(void) {
  is_open = false;
  trace_users--;
  text_free(&timeline.events);
}

static void flush(void) {
  Text *events = &timeline.events;
  timeline.flushed = clock_now();
  if (!is_open || (!events->length && !events->failed)) return;
  if (list_file_append(&timeline.file, events)) {
    events->length = 0;
    return;
  }
  timeline.has_ended = true;
  list_file_close(&timeline.file);
  stop();
}

/* False, and unlocked, if there is no timeline. */
static bool enter(void) {
  pthread_mutex_lock(&mutex);
  if (is_open) return true;
  pthread_mutex_unlock(&mutex);
  return false;
}

static void leave(Nanoseconds now) {
  if (timeline.events.length >= FLUSH_BYTES || now - timeline.flushed >= SECOND) flush();
  pthread_mutex_unlock(&mutex);
}

void timeline_flush(void) {
  if (!enter()) return;
  flush();
  pthread_mutex_unlock(&mutex);
}

/* After the library's other destructors, which may add to it. */
__attribute__((destructor(101))) static void close_timeline(void) {
  timeline_flush();
  if (!enter()) return;
  timeline.has_ended = true;
  list_file_close(&timeline.file);
  stop();
  pthread_mutex_unlock(&mutex);
}

static void before_fork(void) {
  pthread_mutex_lock(&mutex);
}

static void in_parent(void) {
  pthread_mutex_unlock(&mutex);
}

static void in_child(void) {
  if (is_open) {
    list_file_abandon(&timeline.file);
    stop();
  }
  pthread_mutex_unlock(&mutex);
}

/* ---- Events ---- */

static void add_time(const char *key, Nanoseconds time) {
  text_printf(&timeline.events, ",\"%s\":%" PRId64 ".%03d", key, time / 1000, (int)(time % 1000));
}

/* Leaves the object open. */
static void start_event(char phase, unsigned id, const char *title) {
  text_printf(&timeline.events, ",\n{\"ph\":\"%c\",\"pid\":%d,\"tid\":%u", phase, timeline.process,
              id);
  if (!title) return;
  text_add(&timeline.events, ",\"name\":");
  format_json(&timeline.events, title);
}

/* Gives a row its id and its name, unless it has them. The first of a kind has no number. */
static void name_row(unsigned *id, const char *name, unsigned number) {
  if (*id >= timeline.first_id) return;
  *id = ++timeline.last_id;
  start_event('M', *id, "thread_name");
  text_printf(&timeline.events, ",\"args\":{\"name\":\"%s", name);
  if (number > 1) text_printf(&timeline.events, " (%u)", number);
  text_add(&timeline.events, "\"}}");
}

static _Thread_local struct {
  unsigned id;
  size_t open_slices;
} own_row;

/* Each run over several devices has new threads, which must not each add a row. */
static void pass_row_on(void *unused) {
  (void)unused;
  if (own_row.open_slices || !enter()) return;
  if (own_row.id >= timeline.first_id && timeline.spares < MOST_SPARE_ROWS)
    timeline.spare_ids[timeline.spares++] = own_row.id;
  own_row.id = 0;
  pthread_mutex_unlock(&mutex);
}

static void take_row(void) {
  if (timeline.spares) {
    own_row.id = timeline.spare_ids[--timeline.spares];
  } else {
    name_row(&own_row.id, "host", ++timeline.threads);
  }
  if (timeline.has_row_key) pthread_setspecific(timeline.row_key, &own_row);
}

static void add_to_thread(char phase, const char *title) {
  if (!enter()) return;
  Nanoseconds now = clock_now();
  if (own_row.id < timeline.first_id) take_row();
  start_event(phase, own_row.id, title);
  add_time("ts", now);
  text_add(&timeline.events, "}");
  leave(now);
}

void timeline_begin(const char *title) {
  own_row.open_slices++;
  add_to_thread('B', title);
}

void timeline_end(void) {
  own_row.open_slices--;
  add_to_thread('E', NULL);
}

/* The first that is free by then, else the one that is free soonest. */
static unsigned choose_row(const Track *track, Nanoseconds begin) {
  unsigned soonest = 0;
  for (unsigned row = 0; row < TRACK_ROWS; row++) {
    if (track->rows[row].end <= begin) return row;
    if (track->rows[row].end < track->rows[soonest].end) soonest = row;
  }
  return soonest;
}

void timeline_add(Track *track, const char *title, Interval when, const char *details) {
  if (!enter()) return;
  unsigned row = choose_row(track, when.begin);
  if (when.begin < track->rows[row].end) when.begin = track->rows[row].end;
  if (when.end < when.begin) when.end = when.begin;
  track->rows[row].end = when.end;
  name_row(&track->rows[row].id, track->name, row + 1);
  start_event('X', track->rows[row].id, title);
  add_time("ts", when.begin);
  add_time("dur", when.end - when.begin);
  if (details) text_printf(&timeline.events, ",\"args\":{%s}", details);
  text_add(&timeline.events, "}");
  leave(clock_now());
}

/* ---- Opening ---- */

static MirroredStatus start(const char *path) {
  if (!timeline.first_id) {
    pthread_atfork(before_fork, in_parent, in_child);
    timeline.has_row_key = pthread_key_create(&timeline.row_key, pass_row_on) == 0;
  }
  timeline.first_id = timeline.last_id + 1;
  size_t rank = 0;
  bool has_rank = node_world_rank(&rank);
  TRY(list_file_open(&timeline.file, path, has_rank ? &rank : NULL));
  timeline.process = (int)getpid();
  timeline.threads = timeline.spares = 0;
  is_open = true;
  trace_users++;
  start_event('M', timeline.first_id, "process_name");
  text_add(&timeline.events, ",\"args\":{\"name\":\"Mirrored");
  if (has_rank) text_printf(&timeline.events, ", rank %zu", rank);
  text_add(&timeline.events, "\"}}");
  flush();
  return MIRRORED_OK;
}

MirroredStatus timeline_open(const char *path) {
  pthread_mutex_lock(&mutex);
  MirroredStatus status = is_open || timeline.has_ended ? MIRRORED_OK : start(path);
  pthread_mutex_unlock(&mutex);
  return status;
}
