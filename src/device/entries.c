/* What goes into a journal: each entry becomes a line of the log, totals, and a slice of the
 * timeline, as far as each is wanted. */
#include <stdlib.h>
#include <string.h>

#include "base/format.h"
#include "device/context.h"
#include "device/journal.h"

enum { MOST_NUMBERED_ARRAYS = 64 };

static Track *track_if_wanted(const Journal *journal, Track *track) {
  return journal->settings.has_timeline ? track : NULL;
}

/* ---- Work ---- */

static bool is_device_of(const Journal *journal, const Executor *executor) {
  return executor->device == journal->timings.device;
}

/* A streamed block's work counts as that of the call that it is part of. */
static Scope *owning_scope(void) {
  Scope *scope = trace_scope();
  while (scope && scope->outer && scope->activity == MIRRORED_ACTIVITY_BLOCK) scope = scope->outer;
  return scope;
}

static void add_work_title(Text *title, const Executor *executor) {
  const Scope *scope = owning_scope();
  if (scope) trace_add_title(title, scope);
  if (!scope) text_add(title, "the library's own kernels");
  if (!is_device_of(executor->journal, executor)) text_add(title, " on the host");
}

static WorkAccount *find_work(Journal *journal, const Text *title) {
  return accounts_find(&journal->work, text_string(title), sizeof(WorkAccount), MOST_ACCOUNTS);
}

static void add_work(Executor *executor, const char *own_title, TimedWork work) {
  Journal *journal = executor->journal;
  bool is_device = is_device_of(journal, executor);
  Text title = {0};
  if (!own_title) add_work_title(&title, executor);
  work.title = own_title ? own_title : text_string(&title);
  work.track = is_device ? track_if_wanted(journal, &journal->compute) : NULL;
  pthread_mutex_lock(&journal->mutex);
  WorkAccount *account = own_title ? NULL : find_work(journal, &title);
  work.total = account ? &account->time : NULL;
  timings_add(&journal->timings, &work);
  pthread_mutex_unlock(&journal->mutex);
  text_free(&title);
}

/* The second tick becomes the work's stamp, so that no copy of its results seems to overtake it. If
 * a tick fails, the work's own fence is read instead. */
static MirroredStatus enqueue_timed(Executor *executor, Enqueue enqueue, const void *work,
                                    const char *title, bool needs_ticks, Stamp *stamp) {
  Stamp opening = {0};
  TimedWork timed = {.queued = clock_now(), .is_in_order = true};
  if (needs_ticks) (void)executor_tick(executor, &opening);
  MirroredStatus status = executor_queue(executor, enqueue, work, stamp);
  if (status == MIRRORED_OK) {
    if (opening.fence && executor_tick(executor, stamp) == MIRRORED_OK)
      timed.opening = opening.fence;
    timed.done = stamp->fence;
    add_work(executor, title, timed);
  }
  stamp_clear(executor, &opening);
  return status;
}

MirroredStatus journal_enqueue(Executor *executor, Enqueue enqueue, const void *work,
                               const char *title, bool needs_ticks, Stamp *stamp) {
  if (!executor_is_asynchronous(executor))
    return enqueue_timed(executor, enqueue, work, title, false, stamp);
  needs_ticks |= !executor_properties(executor)->times_queue;
  lock_take(&executor->journal->queue_lock);
  MirroredStatus status = enqueue_timed(executor, enqueue, work, title, needs_ticks, stamp);
  lock_give(&executor->journal->queue_lock);
  return status;
}

/* The jobs of one scope, such as the two parts of a distributed loop, share their operands. */
void journal_count_run(const Executor *executor, size_t bytes) {
  Scope none = {0};
  Scope *scope = trace_scope() ? trace_scope() : &none;
  Scope *owner = trace_scope() ? owning_scope() : &none;
  Journal *journal = executor->journal;
  Text title = {0};
  add_work_title(&title, executor);
  pthread_mutex_lock(&journal->mutex);
  WorkAccount *account = find_work(journal, &title);
  if (account) {
    account->runs += !owner->is_counted;
    account->bytes += bytes - size_min(bytes, scope->counted_bytes);
  }
  pthread_mutex_unlock(&journal->mutex);
  owner->is_counted = true;
  scope->counted_bytes = size_max(scope->counted_bytes, bytes);
  text_free(&title);
}

/* ---- Copies ---- */

static ArrayAccount *find_array(Journal *journal, Subject subject) {
  return accounts_find(&journal->arrays, subject.title, sizeof(ArrayAccount),
                       subject.is_numbered ? MOST_NUMBERED_ARRAYS : MOST_ACCOUNTS);
}

/* Boyer and Moore's vote, with weights. */
static void vote_for(Majority *majority, const char *phrase, uint64_t weight) {
  if (majority->text && strcmp(majority->text, phrase) == 0) {
    majority->lead += weight;
  } else if (majority->lead >= weight) {
    majority->lead -= weight;
  } else {
    free(majority->text);
    *majority = (Majority){strdup(phrase), weight - majority->lead};
  }
}

static void print_copy(const Journal *journal, const CopyEntry *copy) {
  Text line = {0};
  text_printf(&line, "mirrored (%s): %zu bytes to the %s: %s %s, for %s; %s\n", journal->prefix,
              copy->bytes, side_name(copy->to), copy->subject.title, copy->range, copy->asker,
              copy->reason);
  trace_print(&line);
  text_free(&line);
}

static void add_details(Text *details, const CopyEntry *copy) {
  text_printf(details, "\"bytes\":%zu,\"range\":\"%s\",\"for\":", copy->bytes, copy->range);
  format_json(details, copy->asker);
  text_add(details, ",\"because\":");
  format_json(details, copy->reason);
}

static void count_copy(ArrayAccount *account, const CopyEntry *copy) {
  size_t to = side_index(copy->to);
  account->copies[to]++;
  account->bytes[to] += copy->bytes;
  if (!copy->is_repeat) return;
  account->repeats[to][copy->motive]++;
  account->repeated_bytes[copy->motive] += copy->bytes;
  if (copy->motive == MOTIVE_WRITE) vote_for(&account->askers[to], copy->asker, copy->bytes);
}

static void time_copy(Journal *journal, const CopyEntry *copy) {
  Text details = {0};
  if (journal->settings.has_timeline) add_details(&details, copy);
  pthread_mutex_lock(&journal->mutex);
  ArrayAccount *account = find_array(journal, copy->subject);
  if (account) count_copy(account, copy);
  TimedWork work = {.queued = copy->queued,
                    .done = copy->done,
                    .total = account ? &account->time : NULL,
                    .track = track_if_wanted(journal, &journal->copies[side_index(copy->to)]),
                    .title = copy->subject.title,
                    .details = details.failed ? NULL : details.data};
  timings_add(&journal->timings, &work);
  pthread_mutex_unlock(&journal->mutex);
  text_free(&details);
}

void journal_add_copy(Journal *journal, const CopyEntry *copy) {
  if (journal_is_timed(journal)) time_copy(journal, copy);
  if (journal->settings.logs_copies) print_copy(journal, copy);
}

void journal_add_unread(Journal *journal, Subject subject, MirroredSide side, size_t bytes,
                        const char *writer) {
  pthread_mutex_lock(&journal->mutex);
  ArrayAccount *account = find_array(journal, subject);
  if (account) {
    account->unread_bytes[side_index(side)] += bytes;
    vote_for(&account->overwriters[side_index(side)], writer, bytes);
  }
  pthread_mutex_unlock(&journal->mutex);
}

/* ---- Messages and waits ---- */

void journal_add_transit(Journal *journal, const char *name, Transit transit, Nanoseconds waited) {
  if (!transit.sent && !transit.received) return; /* this rank has no neighbour */
  Interval when = {transit.began, clock_now()};
  Text title = {0};
  Text details = {0};
  format_quoted(&title, name_label(name));
  text_printf(&details, "\"bytes sent\":%zu,\"bytes received\":%zu", transit.sent,
              transit.received);
  pthread_mutex_lock(&journal->mutex);
  HaloAccount *account =
      accounts_find(&journal->halos, text_string(&title), sizeof(HaloAccount), MOST_ACCOUNTS);
  if (account) {
    account->exchanges++;
    account->sent += transit.sent;
    account->received += transit.received;
    account->in_flight += when.end - when.begin;
    account->waited += waited;
  }
  if (journal->settings.has_timeline)
    timeline_add(&journal->messages, text_string(&title), when, details.data);
  pthread_mutex_unlock(&journal->mutex);
  text_free(&title);
  text_free(&details);
}

void journal_add_wait(Journal *journal, Nanoseconds began) {
  Nanoseconds waited = clock_now() - began;
  pthread_mutex_lock(&journal->mutex);
  journal->waits++;
  journal->waited += waited;
  (void)timings_collect(&journal->timings);
  pthread_mutex_unlock(&journal->mutex);
}
