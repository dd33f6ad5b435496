/* The plan, the accounts, and the host's memory. */
#include "faults.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "support/wrap.h"

enum { MAX_TRACKED = 1 << 14 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static FaultPlan plan;
static FaultRecord record;
static bool is_inside, has_struck_in_this_call;
static struct {
  const void *block;
  FaultPlan plan;
} tracked[MAX_TRACKED];
static size_t tracked_count;

void faults_plan(FaultPlan next) {
  plan = next;
  record = (FaultRecord){0};
}

FaultRecord faults_record(void) {
  return record;
}

static void set_inside(bool inside) {
  pthread_mutex_lock(&mutex);
  is_inside = inside;
  has_struck_in_this_call = false;
  pthread_mutex_unlock(&mutex);
}

void faults_enter(void) {
  set_inside(true);
}

void faults_leave(void) {
  set_inside(false);
}

bool fault_strikes(Fault kind, const char *name, MirroredStatus status) {
  pthread_mutex_lock(&mutex);
  record.chances[kind] += is_inside;
  bool is_planned = is_inside && kind == plan.kind;
  bool follows = is_planned && has_struck_in_this_call;
  bool strikes = follows ? plan.lasting : is_planned && record.chances[kind] == plan.nth;
  record.was_tried_again |= follows;
  if (strikes) {
    has_struck_in_this_call = true;
    record.struck = name;
    record.status = status;
  }
  pthread_mutex_unlock(&mutex);
  return strikes;
}

/* ---- Accounts ---- */

void *faults_track(void *block) {
  pthread_mutex_lock(&mutex);
  if (block && is_inside) {
    if (tracked_count == MAX_TRACKED) abort();
    tracked[tracked_count].block = block;
    tracked[tracked_count++].plan = plan;
  }
  pthread_mutex_unlock(&mutex);
  return block;
}

void *faults_untrack(void *block) {
  pthread_mutex_lock(&mutex);
  for (size_t i = tracked_count; block && i-- > 0;) {
    if (tracked[i].block != block) continue;
    tracked[i] = tracked[--tracked_count];
    break;
  }
  pthread_mutex_unlock(&mutex);
  return block;
}

bool faults_take_leak(FaultPlan *culprit) {
  bool has_leaked = tracked_count > 0;
  *culprit = tracked[0].plan;
  tracked_count = 0;
  return has_leaked;
}

/* ---- The host's memory ---- */

static bool refuses(const char *name) {
  return fault_strikes(faults_are_building() ? FAULT_BUILD : FAULT_HOST_MEMORY, name,
                       MIRRORED_ERROR_MEMORY);
}

WRAP(void *, malloc, size_t bytes) {
  return refuses("malloc") ? NULL : faults_track(__real_malloc(bytes));
}

WRAP(void *, calloc, size_t count, size_t size) {
  return refuses("calloc") ? NULL : faults_track(__real_calloc(count, size));
}

WRAP(void *, realloc, void *block, size_t bytes) {
  return refuses("realloc") ? NULL : faults_track(__real_realloc(faults_untrack(block), bytes));
}

WRAP(char *, strdup, const char *text) {
  return refuses("strdup") ? NULL : faults_track(__real_strdup(text));
}

WRAP(int, posix_memalign, void **block, size_t alignment, size_t bytes) {
  int error = refuses("posix_memalign") ? ENOMEM : __real_posix_memalign(block, alignment, bytes);
  if (!error) faults_track(*block);
  return error;
}

WRAP(void, free, void *block) {
  __real_free(faults_untrack(block));
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
     void *(*function)(void *), void *argument) {
  return refuses("pthread_create") ? EAGAIN
                                   : __real_pthread_create(thread, attributes, function, argument);
}
