/* Times several sides of one piece of work, in turns. */
#ifndef HARNESS_RACE_H
#define HARNESS_RACE_H

#include <mirrored/export.h>
#include <stdbool.h>

MIRRORED_BEGIN_DECLS

enum { MAX_ROUNDS = 32 };

typedef struct {
  const char *name;
  /* Does the work once, waits for its device, and returns the seconds taken. NULL if missing. */
  double (*run)(void *state);
  void *state;
  void (*bind)(bool on); /* optional: called before and after each turn */
  /* Set by race(): the median of each round, and the median of those. A missing side has no rounds,
   * and NaN. */
  int rounds;
  double by_round[MAX_ROUNDS], seconds;
} Side;

/* In each round every side has one turn: its untimed runs, then its timed ones. */
typedef struct {
  int rounds, untimed_runs, timed_runs;
} Schedule;

#define USUAL_SCHEDULE ((Schedule){.rounds = 9, .untimed_runs = 1, .timed_runs = 3})
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Each round starts with a different side, and a turn starts only when the threads of the turn
 * before have stopped spinning. Prints each side's spread to standard error. A small run has at
 * most three rounds, of one timed run. */
void race(const char *work, Schedule schedule, Side *sides, size_t count);

/* Of sides that have raced; a missing one only if they all are. */
const Side *fastest(const Side *sides, size_t count);

/* The seconds of its quickest round. */
double best_round(const Side *side);

/* A short race among peers, after which those that took half as long again as the fastest are
 * missing, so that they do not hold up the real one. */
void drop_slow_sides(const char *work, Side *sides, size_t count);

/* Seconds on a monotonic clock. */
double now(void);

/* How many this process could use at the first call. */
int core_count(void);

MIRRORED_END_DECLS

#endif
