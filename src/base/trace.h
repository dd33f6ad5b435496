/* What each thread is doing. An activity is a Scope on the thread's stack: listeners, NVTX and the
 * timeline hear it begin and end, and the log names it as the cause of what happens inside.
 *
 * Nothing here or in what builds on it can make a call fail. With no memory, it says less. */
#ifndef BASE_TRACE_H
#define BASE_TRACE_H

#include <mirrored/trace.h>
#include <stdatomic.h>

#include "base/clock.h"
#include "base/text.h"

typedef struct Scope {
  MirroredActivity activity;
  const char *kind; /* the library's words, such as "loop" */
  const char *name; /* the application's; may be NULL */
  size_t bytes;     /* of a copy */

  /* Set by trace_begin. */
  struct Scope *outer;
  uint64_t audience; /* how many listeners had ever been added */
  bool is_in_timeline, is_in_nvtx;

  /* The summary's: what it has counted of this scope so far. */
  bool is_counted;
  size_t counted_bytes;
} Scope;

/* How many listeners, files and journals want scopes. */
extern atomic_int trace_users;

static inline bool is_tracing(void) {
  return __builtin_expect(atomic_load_explicit(&trace_users, memory_order_relaxed), 0);
}

void trace_begin(Scope *scope);

/* Ends the innermost scope, and returns outcome. */
MirroredStatus trace_end(MirroredStatus outcome);

/* `return TRACED(LOOP, "loop", loop->name, run(loop));` */
#define TRACED(activity_, kind_, name_, call)                                                \
  (is_tracing()                                                                              \
       ? (trace_begin(&(Scope){                                                              \
              .activity = MIRRORED_ACTIVITY_##activity_, .kind = (kind_), .name = (name_)}), \
          trace_end(call))                                                                   \
       : (call))

/* This thread's innermost scope, or NULL. Regions are apart. */
Scope *trace_scope(void);

/* The innermost one of that activity, or NULL. */
Scope *trace_find(MirroredActivity activity);

/* Appends: loop "mass" */
void trace_add_title(Text *text, const Scope *scope);

/* Appends: eviction in loop "mass" in region "step". Outside any scope, it starts with `otherwise`.
 */
void trace_add_place(Text *text, const char *otherwise);

/* Tells everyone who listens, and leaves the thread's scopes alone. */
void trace_announce(Scope *scope, bool begins);

/* region.c: this thread's innermost region, or NULL. */
const Scope *trace_region(void);

/* ---- trace_settings.c ---- */

typedef struct {
  bool logs_copies, logs_summary, has_timeline;
} TraceSettings;

/* Reads the environment, and starts the timeline and NVTX if it asks for them. */
MirroredStatus trace_configure(TraceSettings *settings);

/* Starts those two, unless that has been tried. A context reports what is wrong. */
void trace_configure_once(void);

/* Writes whole lines to standard error in one piece, so that threads and ranks do not mix. */
void trace_print(const Text *lines);

#endif
