/* The life of a journal, which ends with its context or with the process. */
#include "device/journal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/node.h"
#include "device/context.h"

static pthread_mutex_t list_mutex = PTHREAD_MUTEX_INITIALIZER;
static Journal *journals;

/* A forked child has its parent's journals, but none of the driver's threads. */
static bool is_to_report(const Journal *journal) {
  return journal->process == getpid() && !journal->has_reported;
}

static void report(Journal *journal) {
  if (!is_to_report(journal) || !journal->settings.logs_summary) return;
  journal->has_reported = true;
  Text text = {0};
  pthread_mutex_lock(&journal->mutex);
  summary_write(&text, journal);
  pthread_mutex_unlock(&journal->mutex);
  trace_print(&text);
  text_free(&text);
}

/* ---- Exit ---- */

static bool collect(Journal *journal) {
  pthread_mutex_lock(&journal->mutex);
  bool is_done = timings_collect(&journal->timings);
  pthread_mutex_unlock(&journal->mutex);
  return is_done;
}

/* There is a limit, since the application may have blocked the queue for good. */
static void drain(Journal *journal) {
  if (collect(journal)) return;
  Executor *executor = context_executor(journal->context, MIRRORED_DEVICE);
  Stamp stamp = {0};
  (void)executor_tick(executor, &stamp); /* so that the driver starts what it has held back */
  stamp_clear(executor, &stamp);
  for (Nanoseconds limit = clock_now() + 10 * SECOND; !collect(journal) && clock_now() < limit;)
    nanosleep(&(struct timespec){.tv_nsec = MILLISECOND / 10}, NULL);
}

static void drain_all(void) {
  pthread_mutex_lock(&list_mutex);
  for (Journal *journal = journals; journal; journal = journal->next)
    if (is_to_report(journal)) drain(journal);
  pthread_mutex_unlock(&list_mutex);
}

/* Handlers run in reverse, so one that is registered after a driver has started runs while that
 * driver still works. */
static void drain_at_exit(const Backend *backend) {
  static const Backend *known[8];
  size_t i = 0;
  while (i + 1 < COUNT_OF(known) && known[i] && known[i] != backend) i++;
  if (!backend->wait || known[i] == backend) return;
  known[i] = backend;
  (void)atexit(drain_all);
}

/* After the application's own handlers, which may destroy objects. It calls no driver. */
__attribute__((destructor(102))) static void report_all(void) {
  pthread_mutex_lock(&list_mutex);
  for (Journal *journal = journals; journal; journal = journal->next) report(journal);
  pthread_mutex_unlock(&list_mutex);
}

/* ---- Opening and closing ---- */

/* The thread that held it is not in the child, whose exit takes it. */
static void unlock_list_in_child(void) {
  pthread_mutex_init(&list_mutex, NULL);
}

static void prepare_for_forks(void) {
  pthread_atfork(NULL, NULL, unlock_list_in_child);
}

static bool is_label_taken(const char *label) {
  const Journal *other = journals;
  while (other && strcmp(other->label, label) != 0) other = other->next;
  return other != NULL;
}

static void name_tracks(Journal *journal) {
  const char *resource = journal->context->resource;
  (void)snprintf(journal->label, sizeof journal->label, "%s", resource);
  for (unsigned number = 2; is_label_taken(journal->label); number++)
    (void)snprintf(journal->label, sizeof journal->label, "%s #%u", resource, number);

  size_t rank = 0;
  char place[32] = "";
  if (node_world_rank(&rank)) (void)snprintf(place, sizeof place, "rank %zu, ", rank);
  (void)snprintf(journal->prefix, sizeof journal->prefix, "%s%s", place, journal->label);

  Track *tracks[] = {&journal->compute, &journal->copies[side_index(MIRRORED_DEVICE)],
                     &journal->copies[side_index(MIRRORED_HOST)], &journal->messages};
  static const char *const names[] = {"compute", "copies to device", "copies to host", "MPI"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    (void)snprintf(tracks[i]->name, sizeof tracks[i]->name, "%s %s", journal->label, names[i]);
}

/* Ticks that wait for nothing relate the two clocks. The first also wakes the device. */
static void compare_clocks(Journal *journal, Executor *executor) {
  Device *device = executor->device;
  for (int round = 0; round < 3; round++) {
    Stamp stamp = {0};
    Nanoseconds queued = clock_now();
    if (executor_tick(executor, &stamp) == MIRRORED_OK && stamp.fence &&
        device->backend->wait(device, stamp.fence) == MIRRORED_OK)
      timings_add(&journal->timings, &(TimedWork){.queued = queued, .done = stamp.fence});
    stamp_clear(executor, &stamp);
  }
}

MirroredStatus journal_open(MirroredContext *context, TraceSettings settings, bool is_idle) {
  Journal *journal = calloc(1, sizeof *journal);
  if (!journal) return FAIL_HOST_MEMORY("a log");
  Executor *executor = context_executor(context, MIRRORED_DEVICE);
  journal->settings = settings;
  journal->context = context;
  journal->timings.device = executor->device;
  journal->process = (int)getpid();
  pthread_mutex_init(&journal->mutex, NULL);
  context->journal = journal;
  if (journal_is_timed(journal)) {
    if (is_idle) compare_clocks(journal, executor);
    context->executors[0]->journal = context->executors[1]->journal = journal;
  }
  trace_users++;

  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, prepare_for_forks);
  pthread_mutex_lock(&list_mutex);
  name_tracks(journal);
  Journal **last = &journals;
  while (*last) last = &(*last)->next;
  *last = journal;
  drain_at_exit(executor->device->backend);
  pthread_mutex_unlock(&list_mutex);
  return MIRRORED_OK;
}

static void free_array_accounts(Accounts *accounts) {
  for (Account *row = accounts->first; row; row = row->next)
    for (size_t side = 0; side < 2; side++) {
      free(((ArrayAccount *)row)->askers[side].text);
      free(((ArrayAccount *)row)->overwriters[side].text);
    }
  accounts_free(accounts);
}

void journal_close(Journal *journal) {
  pthread_mutex_lock(&list_mutex);
  Journal **link = &journals;
  while (*link != journal) link = &(*link)->next;
  *link = journal->next;
  pthread_mutex_unlock(&list_mutex);

  (void)timings_collect(&journal->timings);
  timings_clear(&journal->timings);
  report(journal);
  timeline_flush();
  trace_users--;
  free_array_accounts(&journal->arrays);
  accounts_free(&journal->work);
  accounts_free(&journal->halos);
  pthread_mutex_destroy(&journal->mutex);
  free(journal);
}
