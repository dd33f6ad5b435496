#include "race.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "check.h"
#include "child.h"
#include "choice.h"
#include "data.h"
#include "label.h"

static double read_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double now(void) {
  return read_clock(CLOCK_MONOTONIC);
}

int core_count(void) {
  static int count;
  if (count) return count;
  cpu_set_t cores;
  CHECK_PEER(sched_getaffinity(0, sizeof cores, &cores));
  count = CPU_COUNT(&cores);
  return count;
}

static double busy_seconds(void) {
  return read_clock(CLOCK_PROCESS_CPUTIME_ID) + child_busy_seconds();
}

/* OpenMP's and OpenBLAS's threads spin for tens of milliseconds after their work. The nap is longer
 * than a scheduler tick, which is when the kernel adds up the time of a running thread. */
static void wait_until_idle(void) {
  const struct timespec nap = {.tv_nsec = 11000000};
  for (int attempt = 0; attempt < 300; attempt++) {
    double before = busy_seconds();
    nanosleep(&nap, NULL);
    if (busy_seconds() - before < 5e-4) return;
  }
  fail("idle threads never stop spinning; is OMP_WAIT_POLICY set?");
}

static int ascending(const void *a, const void *b) {
  double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

/* Sorts them. */
static double median(double *samples, size_t count) {
  qsort(samples, count, sizeof *samples, ascending);
  return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

static void summarise(Side *side) {
  side->seconds = NAN;
  if (!side->run) return;
  double sorted[MAX_ROUNDS];
  memcpy(sorted, side->by_round, sizeof sorted);
  side->seconds = median(sorted, side->rounds);
  fprintf(stderr, "    %-34s %9s  (%s to %s)\n", side->name, duration(side->seconds).text,
          duration(sorted[0]).text, duration(sorted[side->rounds - 1]).text);
}

static void take_turn(Schedule schedule, Side *side) {
  double *samples = allocate(schedule.timed_runs, sizeof *samples);
  wait_until_idle();
  if (side->bind) side->bind(true);
  for (int run = 0; run < schedule.untimed_runs; run++) side->run(side->state);
  for (int run = 0; run < schedule.timed_runs; run++) samples[run] = side->run(side->state);
  if (side->bind) side->bind(false);
  side->by_round[side->rounds++] = median(samples, schedule.timed_runs);
  free(samples);
}

void race(const char *work, Schedule schedule, Side *sides, size_t count) {
  if (schedule.rounds > MAX_ROUNDS) fail("a race has at most %d rounds", MAX_ROUNDS);
  if (is_small_run) {
    if (schedule.rounds > 3) schedule.rounds = 3;
    schedule.timed_runs = 1;
  }
  fprintf(stderr, "  %s\n", work);
  for (size_t i = 0; i < count; i++) sides[i].rounds = 0;
  for (int round = 0; round < schedule.rounds; round++) {
    for (size_t turn = 0; turn < count; turn++) {
      Side *side = &sides[(round + turn) % count];
      if (side->run) take_turn(schedule, side);
    }
  }
  for (size_t i = 0; i < count; i++) summarise(&sides[i]);
}

double best_round(const Side *side) {
  double least = INFINITY;
  for (int round = 0; round < side->rounds; round++) least = fmin(least, side->by_round[round]);
  return least;
}

void drop_slow_sides(const char *work, Side *sides, size_t count) {
  race(label("%s: the peers' heat", work).text,
       (Schedule){.rounds = 2, .untimed_runs = 1, .timed_runs = 1}, sides, count);
  const double limit = 1.5 * fastest(sides, count)->seconds;
  for (size_t i = 0; i < count; i++)
    if (best_round(&sides[i]) > limit) sides[i].run = NULL;
}

const Side *fastest(const Side *sides, size_t count) {
  const Side *best = sides;
  for (size_t i = 1; i < count; i++)
    if (isnan(best->seconds) || sides[i].seconds < best->seconds) best = &sides[i];
  return best;
}
