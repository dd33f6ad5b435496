/* The device's clock against the host's. Each bound follows from the order of events, so none
 * depends on the machine's speed. */
#include <time.h>

#include "groups.h"

enum { RUNS = 8 };

/* For two clocks that tick in steps, and at rates a little apart. */
static bool is_within(double inner, double outer) {
  return inner <= outer * 1.01 + 1e-5;
}

static double host_seconds(void) {
  struct timespec now = {0};
  timespec_get(&now, TIME_UTC);
  return (double)(now.tv_sec % 1000000000) + (double)now.tv_nsec * 1e-9;
}

static MirroredTimer *new_timer(Trial *trial) {
  MirroredTimer *timer = NULL;
  must(trial, mirrored_timer_create(trial_context(trial), &timer));
  return trial_own(trial, OWNED_TIMER, timer);
}

static double seconds_of(Trial *trial, MirroredTimer *timer) {
  double seconds = 0;
  must(trial, mirrored_timer_seconds(timer, &seconds));
  return seconds;
}

static void pause_for(double seconds) {
  for (double end = host_seconds() + seconds; host_seconds() < end;) continue;
}

static void nesting(Trial *trial, const void *unused) {
  (void)unused;
  MirroredContext *context = trial_context(trial);
  MirroredArray *arrays[2] = {NULL};
  size_t length = trial_length(trial);
  for (size_t i = 0; i < 2; i++) {
    must(trial, mirrored_array_create(context, MIRRORED_UINT8, 1, &length, &arrays[i]));
    trial_own(trial, OWNED_ARRAY, arrays[i]);
  }
  MirroredTimer *inner = new_timer(trial), *outer = new_timer(trial);
  must(trial, mirrored_array_copy(arrays[0], arrays[1]));

  double began = host_seconds();
  must(trial, mirrored_timer_start(outer));
  must(trial, mirrored_timer_start(inner));
  for (int run = 0; run < RUNS; run++) must(trial, mirrored_array_copy(arrays[0], arrays[1]));
  must(trial, mirrored_timer_stop(inner));
  double kernels = seconds_of(trial, inner);
  const double idle = 0.005;
  pause_for(idle);
  must(trial, mirrored_timer_stop(outer));
  double all = seconds_of(trial, outer);
  double on_host = host_seconds() - began;
  if (kernels <= 0 || !is_within(kernels + idle, all) || !is_within(all, on_host))
    trial_fail(trial,
               "%d kernels took %g s, and %g s with a pause of %g s, while the host saw %g s pass",
               RUNS, kernels, all, idle, on_host);
}

void check_timers(Session *session) {
  trial_run(session, nesting, NULL, "timers: they nest, and agree with the host's clock");
}
