/* Finds out when queued work ran, without ever waiting for it. Work joins a list, and is read once
 * the device has passed it. The caller has a lock for it. */
#ifndef DEVICE_TIMINGS_H
#define DEVICE_TIMINGS_H

#include "backend/backend.h"
#include "base/timeline.h"

typedef struct {
  Nanoseconds queued; /* the host's clock just before */
  Fence *done;        /* NULL for work that was done when its call returned */
  Fence *opening;     /* unless NULL, this and `done` are ticks on either side of the work */
  bool is_in_order;   /* it is on the compute queue */

  /* What its time is for. Any of these may be NULL. */
  Nanoseconds *total;
  Track *track;
  const char *title, *details;
} TimedWork;

typedef struct Pending Pending;

/* Set the device, and leave the rest as zeros. */
typedef struct {
  Device *device;
  Pending *first, *last;
  size_t count;
  uint64_t missed; /* pieces of work whose times are not known */

  bool has_offset;
  Nanoseconds offset; /* from the device's clock to the host's */
  Nanoseconds queue_end;
} Timings;

/* Takes references and copies of its own. */
void timings_add(Timings *timings, const TimedWork *work);

/* Deals with the work that has finished. True if none is left. */
bool timings_collect(Timings *timings);

/* Counts what is left as missed. */
void timings_clear(Timings *timings);

#endif
