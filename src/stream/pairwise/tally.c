#include "stream/pairwise/tally.h"

#include <stdio.h>

#include "array/hold.h"

/* A product has FEWEST_REPORTS unless it is tiny, and more if it is long. */
enum { FEWEST_REPORTS = 32, LEAST_STEP = 1024 };
static const uint64_t MOST_OPERATIONS = UINT64_C(1) << 34;

Tally tally_of(MirroredProgress progress, void *user, uint64_t total, size_t cost) {
  const uint64_t step = size_min(total / FEWEST_REPORTS, MOST_OPERATIONS / cost);
  return (Tally){
      .progress = progress, .user = user, .total = total, .step = size_max(step, LEAST_STEP)};
}

static void report(Tally *tally, uint64_t done) {
  if (tally->is_cancelled) return;
  tally->done = done;
  tally->is_cancelled = !tally->progress(done, tally->total, tally->user);
}

/* A pass over several devices reports only between its own blocks, and one of those may be most of
 * a product. So it runs on another thread, while this one takes the lanes' counts one at a time. */
typedef struct Relay {
  const Devices *devices;
  const Pass *pass;
  const Enclosure *enclosure; /* the product may be part of a stream's block */
  pthread_mutex_t mutex;
  pthread_cond_t changed;
  uint64_t offered; /* pairs; 0 once they have been reported */
  bool has_ended;
  MirroredStatus status;
  char message[ERROR_BYTES];
} Relay;

bool tally_add(Tally *tally, uint64_t pairs) {
  Relay *relay = tally->relay;
  if (!relay) {
    report(tally, tally->done + pairs);
    return !tally->is_cancelled;
  }
  pthread_mutex_lock(&relay->mutex);
  while (relay->offered) pthread_cond_wait(&relay->changed, &relay->mutex);
  relay->offered = pairs;
  pthread_cond_broadcast(&relay->changed);
  while (relay->offered) pthread_cond_wait(&relay->changed, &relay->mutex);
  const bool goes_on = !tally->is_cancelled;
  pthread_mutex_unlock(&relay->mutex);
  return goes_on;
}

static void *run_devices(void *argument) {
  Relay *relay = argument;
  enclosure_set(relay->enclosure);
  relay->status = devices_run(relay->devices, relay->pass);
  (void)snprintf(relay->message, sizeof relay->message, "%s", mirrored_last_error());
  pthread_mutex_lock(&relay->mutex);
  relay->has_ended = true;
  pthread_cond_broadcast(&relay->changed);
  pthread_mutex_unlock(&relay->mutex);
  return NULL;
}

static MirroredStatus take_counts(Tally *tally, Relay *relay) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, run_devices, relay)) return FAIL_HOST_MEMORY("a thread");
  pthread_mutex_lock(&relay->mutex);
  while (!relay->has_ended) {
    if (relay->offered) {
      report(tally, tally->done + relay->offered);
      relay->offered = 0;
      pthread_cond_broadcast(&relay->changed);
    }
    pthread_cond_wait(&relay->changed, &relay->mutex);
  }
  pthread_mutex_unlock(&relay->mutex);
  pthread_join(thread, NULL);
  if (relay->status == MIRRORED_OK) return MIRRORED_OK;
  return FAIL(relay->status, "%s", relay->message);
}

MirroredStatus tally_run(Tally *tally, const Devices *devices, const Pass *pass) {
  if (!tally->progress || devices->count == 1) return devices_run(devices, pass);
  Relay relay = {.devices = devices,
                 .pass = pass,
                 .enclosure = enclosure_current(),
                 .mutex = PTHREAD_MUTEX_INITIALIZER,
                 .changed = PTHREAD_COND_INITIALIZER};
  tally->relay = &relay;
  MirroredStatus status = take_counts(tally, &relay);
  tally->relay = NULL;
  pthread_cond_destroy(&relay.changed);
  pthread_mutex_destroy(&relay.mutex);
  return status;
}
