/* Queued work. Nothing runs until something waits, and then only what the wait depends on. */
#ifndef DOUBLE_WORK_H
#define DOUBLE_WORK_H

#include <pthread.h>

#include "driver.h"

/* The first `count` pieces of a stream's work. */
typedef struct {
  Stream *stream;
  uint64_t count;
} Point;

/* A vector clock: a set of work that holds all that its members wait for. Finished work may be left
 * out. It starts as zeros. */
typedef struct {
  Point *points;
  size_t count;
} Clock;

/* The first member of a copy, a fill, a launch or a host function, which is one block of heap. */
typedef struct Work {
  void (*run)(struct Work *work); /* not called once the context has a fault */
  char name[96];                  /* for reports */
  Point point;                    /* it is the last piece of this */
  Clock after;
  uint64_t queued_at;
  struct Work *next;
} Work;

typedef enum { NON_BLOCKING, BLOCKING, LEGACY, PER_THREAD } StreamKind;

struct Stream {
  Object object;
  StreamKind kind;
  pthread_t thread; /* for PER_THREAD */
  Clock clock;      /* what its next piece will wait for */
  Work *first, *last;
  uint64_t queued, finished;
  bool is_running; /* its first piece is a host function that some thread is in */
  unsigned polls;
  Stream *next;      /* of the same context */
  Stream *next_busy; /* of all that have work */
};

/* ---- work.c ---- */

void clock_join(Clock *clock, const Clock *other);
void clock_clear(Clock *clock);
bool clock_holds(const Clock *clock, Point point);
bool clock_is_finished(const Clock *clock);
void clock_wait(const Clock *clock);
/* Whether it has finished. So that a loop of queries ends, many in a row count as a wait. */
bool clock_poll(const Clock *clock, unsigned *polls);

/* Takes the work over. */
void work_queue(Stream *stream, Work *work);
/* Of one context or, with NULL, of all. */
void work_finish(const Context *context);
/* Rises whenever work is queued. */
uint64_t work_time(void);
/* When the oldest work that has not finished was queued. */
uint64_t work_oldest_time(void);
/* Whether another stream has work that does not wait for this. */
bool work_is_queued_beside(const Work *work);

/* ---- events.c ---- */

/* Gives their times to the events whose work has all run. */
void events_note_progress(void);

/* ---- streams.c ---- */

/* A stream of the context, special handles included, ready for use: its clock has what the legacy
 * stream's rules make it wait for. */
CUresult stream_use(Context *context, CUstream handle, Stream **stream);

#endif
