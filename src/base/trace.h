/* Tells one listener in the process when the library's activities begin and end. The functions
 * named mirrored_private_ are tied to one version of the library. */
#ifndef BASE_TRACE_H
#define BASE_TRACE_H

#include <stdatomic.h>

#include <mirrored/status.h>

typedef enum {
  ACTIVITY_COPY_TO_DEVICE,
  ACTIVITY_COPY_TO_HOST,
  ACTIVITY_LOOP,
  ACTIVITY_HALO_START,
  ACTIVITY_HALO_FINISH,
  ACTIVITY_BUILD,
  ACTIVITIES,
} Activity;

/* Called on the thread that does the work, maybe under a lock, so it must not call the library. */
typedef void (*Tracer)(Activity activity, bool begins);

/* NULL for none. */
MIRRORED_API void mirrored_private_set_tracer(Tracer tracer);

extern _Atomic Tracer current_tracer;

static inline void trace_begin(Activity activity) {
  Tracer tracer = atomic_load_explicit(&current_tracer, memory_order_relaxed);
  if (tracer) tracer(activity, true);
}

/* Returns outcome. */
static inline MirroredStatus trace_end(Activity activity, MirroredStatus outcome) {
  Tracer tracer = atomic_load_explicit(&current_tracer, memory_order_relaxed);
  if (tracer) tracer(activity, false);
  return outcome;
}

#define TRACED(activity, call) (trace_begin(activity), trace_end(activity, call))

#endif
