#include "base/trace.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/format.h"
#include "base/nvtx.h"
#include "base/timeline.h"

atomic_int trace_users;

/* ---- Listeners ---- */

typedef struct Listener {
  MirroredListener function;
  void *user;
  uint64_t number;
  struct Listener *next;
} Listener;

static pthread_rwlock_t listeners_lock = PTHREAD_RWLOCK_INITIALIZER;
static Listener *listeners;
static _Atomic uint64_t listeners_added;

MirroredStatus mirrored_trace_add_listener(MirroredListener listener, void *user) {
  REQUIRE(listener);
  Listener *made = malloc(sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a listener");
  pthread_rwlock_wrlock(&listeners_lock);
  *made = (Listener){listener, user, ++listeners_added, listeners};
  listeners = made;
  pthread_rwlock_unlock(&listeners_lock);
  trace_users++;
  return MIRRORED_OK;
}

MirroredStatus mirrored_trace_remove_listener(MirroredListener listener, void *user) {
  pthread_rwlock_wrlock(&listeners_lock);
  Listener **link = &listeners;
  while (*link && ((*link)->function != listener || (*link)->user != user)) link = &(*link)->next;
  Listener *found = *link;
  if (found) *link = found->next;
  pthread_rwlock_unlock(&listeners_lock);
  if (!found) return FAIL_ARGUMENT("%s: no such listener was added with that user", __func__);
  free(found);
  trace_users--;
  return MIRRORED_OK;
}

static void tell_listeners(const Scope *scope, bool begins) {
  const char *name = scope->name && *scope->name ? scope->name : scope->kind;
  pthread_rwlock_rdlock(&listeners_lock);
  for (const Listener *listener = listeners; listener; listener = listener->next)
    if (listener->number <= scope->audience)
      listener->function(scope->activity, begins, name, scope->bytes, listener->user);
  pthread_rwlock_unlock(&listeners_lock);
}

/* ---- Announcing ---- */

static void show_begin(const Scope *scope) {
  Text title = {0};
  trace_add_title(&title, scope);
  const char *shown = title.failed ? scope->kind : text_string(&title);
  if (scope->is_in_timeline) timeline_begin(shown);
  if (scope->is_in_nvtx) nvtx_push(shown);
  text_free(&title);
}

void trace_announce(Scope *scope, bool begins) {
  if (begins) {
    scope->audience = listeners_added;
    scope->is_in_timeline = timeline_is_open();
    scope->is_in_nvtx = nvtx_is_attached();
    if (scope->is_in_timeline || scope->is_in_nvtx) show_begin(scope);
  }
  if (scope->audience) tell_listeners(scope, begins);
  if (!begins && scope->is_in_nvtx) nvtx_pop();
  if (!begins && scope->is_in_timeline) timeline_end();
}

/* ---- Scopes ---- */

static _Thread_local Scope *innermost;

void trace_begin(Scope *scope) {
  scope->outer = innermost;
  innermost = scope;
  trace_announce(scope, true);
}

MirroredStatus trace_end(MirroredStatus outcome) {
  Scope *scope = innermost;
  innermost = scope->outer;
  trace_announce(scope, false);
  return outcome;
}

Scope *trace_scope(void) {
  return innermost;
}

Scope *trace_find(MirroredActivity activity) {
  Scope *scope = innermost;
  while (scope && scope->activity != activity) scope = scope->outer;
  return scope;
}

void trace_add_title(Text *text, const Scope *scope) {
  text_add(text, scope->kind);
  if (!scope->name || !*scope->name) return;
  text_add(text, " ");
  format_quoted(text, scope->name);
}

static bool is_block(const Scope *scope) {
  return scope && scope->activity == MIRRORED_ACTIVITY_BLOCK;
}

void trace_add_place(Text *text, const char *otherwise) {
  if (!innermost) text_add(text, otherwise);
  for (const Scope *scope = innermost; scope; scope = scope->outer) {
    if (is_block(scope) && is_block(scope->outer)) continue; /* nested passes are said once */
    trace_add_title(text, scope);
    if (scope->outer) text_add(text, " in ");
  }
  if (!trace_region()) return;
  text_add(text, " in ");
  trace_add_title(text, trace_region());
}
