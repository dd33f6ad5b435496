/* Seeing what the library does: named regions, listeners for other tools, and timers.
 *
 * These variables need no change to a program, and are read when a context is created:
 *   MIRRORED_LOG=copies,summary   each copy and its cause; totals and advice when the context goes
 *   MIRRORED_TRACE=FILE           a timeline for Perfetto */
#ifndef MIRRORED_TRACE_H
#define MIRRORED_TRACE_H

#include <mirrored/context.h>

MIRRORED_BEGIN_DECLS

/* Name a stretch of this thread's work in the log, in the timeline, and for listeners and NVTX.
 * Regions nest. Ending one that the thread has not begun is ARGUMENT. [setter] */
MIRRORED_API MirroredStatus mirrored_trace_begin(const char *name);
MIRRORED_API MirroredStatus mirrored_trace_end(void);

/* What a listener hears of. Later versions may add to these. */
typedef enum {
  MIRRORED_ACTIVITY_REGION,
  MIRRORED_ACTIVITY_COPY_TO_DEVICE,
  MIRRORED_ACTIVITY_COPY_TO_HOST,
  MIRRORED_ACTIVITY_LOOP,      /* a parloop, or a kernel of the application's */
  MIRRORED_ACTIVITY_OPERATION, /* any other call that may launch or copy, such as axpy */
  MIRRORED_ACTIVITY_HALO_START,
  MIRRORED_ACTIVITY_HALO_FINISH,
  MIRRORED_ACTIVITY_COLLECTIVE,
  MIRRORED_ACTIVITY_BUILD,
  MIRRORED_ACTIVITY_WAIT, /* of the host, for the device */
  MIRRORED_ACTIVITY_EVICTION,
  MIRRORED_ACTIVITY_BLOCK, /* of a streamed run */
} MirroredActivity;

/* Called as an activity of any context begins and ends, on the thread that does it. For queued work
 * that is the time taken to queue it. name is the object's as it was given, else the activity's,
 * and lasts for the call. bytes is 0 except for a copy. It must not call this library. */
typedef void (*MirroredListener)(MirroredActivity activity, bool begins, const char *name,
                                 size_t bytes, void *user);

/* A listener hears the end only of what it heard begin. Removing it waits for the calls that other
 * threads are in; removing one that was not added with that `user` is ARGUMENT.
 * [calls listener | ARGUMENT MEMORY | no copy | local] [setter] */
MIRRORED_API MirroredStatus mirrored_trace_add_listener(MirroredListener listener, void *user);
MIRRORED_API MirroredStatus mirrored_trace_remove_listener(MirroredListener listener, void *user);

/* Measures finished work by the device's own clock. One thread uses it at a time. */
typedef struct MirroredTimer MirroredTimer;

/* It starts with no marks. [makes timer, keeps context | ARGUMENT MEMORY | no copy | local] */
MIRRORED_API MirroredStatus mirrored_timer_create(MirroredContext *context, MirroredTimer **timer);

/* The last destroy does not wait for its marks. [retain] [destroy] */
MIRRORED_API MirroredStatus mirrored_timer_retain(MirroredTimer *timer);
MIRRORED_API MirroredStatus mirrored_timer_destroy(MirroredTimer *timer);

/* Each marks the moment when all that is now on the context's queue will have finished, and does
 * not wait for it. Starting again forgets both marks; stopping again moves the second.
 * [keeps nothing | ARGUMENT MEMORY DEVICE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_timer_start(MirroredTimer *timer);
MIRRORED_API MirroredStatus mirrored_timer_stop(MirroredTimer *timer);

/* Waits for the second mark, and gives the time between the two: that of the kernels, of the copies
 * that they waited for, and of any time that the device stood idle.
 * [keeps nothing | ARGUMENT MEMORY UNAVAILABLE DEVICE | no copy | local] */
MIRRORED_API MirroredStatus mirrored_timer_seconds(MirroredTimer *timer, double *seconds);

MIRRORED_END_DECLS

#endif
