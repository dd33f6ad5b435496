/* The process's timeline, in the Trace Event Format that Perfetto opens. Any thread may add to it.
 * Titles are already escaped (format.h), and times are by clock_now(). */
#ifndef BASE_TIMELINE_H
#define BASE_TIMELINE_H

#include "base/clock.h"
#include "base/error.h"

/* Does nothing if one is open. It stays open until the process ends. */
MirroredStatus timeline_open(const char *path);
bool timeline_is_open(void);
void timeline_flush(void);

/* Nested slices on this thread's track, as of now. */
void timeline_begin(const char *title);
void timeline_end(void);

enum { TRACK_ROWS = 8 };

/* Slices that overlap without nesting must lie in different rows. Set the name, and leave the rest
 * as zeros. */
typedef struct {
  char name[96];
  struct {
    unsigned id;
    Nanoseconds end;
  } rows[TRACK_ROWS];
} Track;

/* details is members of a JSON object, or NULL. */
void timeline_add(Track *track, const char *title, Interval when, const char *details);

#endif
