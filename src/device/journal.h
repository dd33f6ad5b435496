/* What a context records for MIRRORED_LOG and MIRRORED_TRACE. With neither it has no journal, and
 * each caller tests for that first. The mutex may be taken under a storage's lock. */
#ifndef DEVICE_JOURNAL_H
#define DEVICE_JOURNAL_H

#include <pthread.h>

#include "base/numbers.h"
#include "base/trace.h"
#include "base/types.h"
#include "device/accounts.h"
#include "device/executor.h"
#include "device/timings.h"

/* Why the side that a copy goes to lacked the bytes. */
typedef enum {
  MOTIVE_WRITE,
  MOTIVE_EVICTION,
  MOTIVE_STREAMING,
  MOTIVE_COLLECTIVE, /* ranks combine values on the host, so there is nothing to advise */
  MOTIVES
} Motive;

/* Of the phrases that are put to it, the one with most of the weight, if any has. */
typedef struct {
  char *text; /* may be NULL */
  uint64_t lead;
} Majority;

/* Pairs are by the side_index of where the copies went. */
typedef struct {
  Account head;
  uint64_t copies[2], bytes[2];
  Nanoseconds time;
  uint64_t repeats[2][MOTIVES]; /* copies of bytes that had crossed before */
  uint64_t repeated_bytes[MOTIVES];
  Majority askers[2]; /* of the repeats that a write caused */
  uint64_t unread_bytes[2];
  Majority overwriters[2];
} ArrayAccount;

typedef struct {
  Account head;
  uint64_t runs, bytes;
  Nanoseconds time;
} WorkAccount;

typedef struct {
  Account head;
  uint64_t exchanges, sent, received;
  Nanoseconds in_flight, waited;
} HaloAccount;

typedef struct CensusEntry CensusEntry;

struct Journal {
  TraceSettings settings;
  MirroredContext *context;
  char label[80];            /* "cuda:0"; a later context on that device is "cuda:0 #2" */
  char prefix[128];          /* of a line of the log */
  _Atomic uint64_t storages; /* that the application has made */
  Lock queue_lock;           /* keeps timed work in the order of the queue */

  pthread_mutex_t mutex; /* of the rest */
  Accounts arrays, work, halos;
  uint64_t waits;
  Nanoseconds waited;
  Timings timings;
  Track compute, copies[2], messages;
  void *member_index; /* census.c */
  CensusEntry *oldest, *newest;

  /* Under the lock of the process's list. */
  struct Journal *next;
  int process;
  bool has_reported;
};

static inline bool journal_is_timed(const Journal *journal) {
  return journal->settings.logs_summary || journal->settings.has_timeline;
}

/* ---- journal.c ---- */

/* For a context that is otherwise ready. With `is_idle`, nothing else uses its queue yet. */
MirroredStatus journal_open(MirroredContext *context, TraceSettings settings, bool is_idle);

/* Once the context's work is over. It prints the summary. */
void journal_close(Journal *journal);

/* ---- entries.c ---- */

/* Queues work by executor_queue(), and times it as part of the thread's scope or, with a title, by
 * itself. Work that may be several commands `needs_ticks` around it. */
MirroredStatus journal_enqueue(Executor *executor, Enqueue enqueue, const void *work,
                               const char *title, bool needs_ticks, Stamp *stamp);

/* The thread's scope has run work over operands of that many bytes. */
void journal_count_run(const Executor *executor, size_t bytes);

/* An array as the log speaks of it. */
typedef struct {
  const char *title;
  bool is_numbered; /* it has no name, so its row matters less */
} Subject;

typedef struct {
  Subject subject;
  MirroredSide to;
  size_t bytes;
  Motive motive;
  bool is_repeat;
  const char *range, *asker, *reason; /* phrases of its line */
  Nanoseconds queued;
  Fence *done;
} CopyEntry;

void journal_add_copy(Journal *journal, const CopyEntry *copy);

/* Bytes that were copied to that side have been written over before anything there read them. */
void journal_add_unread(Journal *journal, Subject subject, MirroredSide side, size_t bytes,
                        const char *writer);

/* One array's messages, from their start until now. */
typedef struct {
  Nanoseconds began;
  size_t sent, received;
} Transit;

void journal_add_transit(Journal *journal, const char *name, Transit transit, Nanoseconds waited);

/* The host has waited for the device since then. */
void journal_add_wait(Journal *journal, Nanoseconds began);

/* ---- summary.c and advice.c: under the mutex ---- */

void summary_write(Text *text, Journal *journal);
void advice_write(Text *text, const Journal *journal);

#endif
