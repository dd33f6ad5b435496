#include "race.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "check.h"
#include "data.h"
#include "table.h"

static double read_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

double now(void) {
  return read_clock(CLOCK_MONOTONIC);
}

int core_count(void) {
  cpu_set_t cores;
  CHECK_PEER(sched_getaffinity(0, sizeof cores, &cores));
  return CPU_COUNT(&cores);
}

/* OpenMP's and OpenBLAS's threads spin for tens of milliseconds after their work. The nap is longer
 * than a scheduler tick, which is when the kernel adds up the time of a running thread. */
static void wait_until_idle(void) {
  const struct timespec nap = {.tv_nsec = 11000000};
  for (int attempt = 0; attempt < 300; attempt++) {
    double before = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    nanosleep(&nap, NULL);
    if (read_clock(CLOCK_PROCESS_CPUTIME_ID) - before < 5e-4) return;
  }
  fail("idle threads never stop spinning; is OMP_WAIT_POLICY set?");
}

static int ascending(const void *a, const void *b) {
  double first = *(const double *)a, second = *(const double *)b;
  return (first > second) - (first < second);
}

static void summarise(Side *side, double *samples, size_t count) {
  side->seconds = NAN;
  if (!side->run) {
    fprintf(stderr, "    %-34s missing\n", side->name);
    return;
  }
  qsort(samples, count, sizeof *samples, ascending);
  side->seconds = (samples[(count - 1) / 2] + samples[count / 2]) / 2;
  fprintf(stderr, "    %-34s %9s  (%s to %s)\n", side->name, duration(side->seconds).text,
          duration(samples[0]).text, duration(samples[count - 1]).text);
}

void race(const char *work, Schedule schedule, Side *sides, size_t count) {
  size_t rounds = schedule.rounds, runs = schedule.timed_runs;
  double *samples = allocate(count * rounds * runs, sizeof *samples);
  fprintf(stderr, "  %s\n", work);
  for (size_t round = 0; round < rounds; round++) {
    for (size_t turn = 0; turn < count; turn++) {
      size_t index = (round + turn) % count;
      const Side *side = &sides[index];
      if (!side->run) continue;
      wait_until_idle();
      for (int run = 0; run < schedule.untimed_runs; run++) side->run(side->state);
      for (size_t run = 0; run < runs; run++)
        samples[(index * rounds + round) * runs + run] = side->run(side->state);
    }
  }
  for (size_t i = 0; i < count; i++)
    summarise(&sides[i], samples + i * rounds * runs, rounds * runs);
  free(samples);
}

const Side *fastest(const Side *sides, size_t count) {
  const Side *best = sides;
  for (size_t i = 1; i < count; i++)
    if (isnan(best->seconds) || sides[i].seconds < best->seconds) best = &sides[i];
  return best;
}
