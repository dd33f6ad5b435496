/* Times several sides of one piece of work, in turns. */
#ifndef HARNESS_RACE_H
#define HARNESS_RACE_H

#include <mirrored/export.h>

MIRRORED_BEGIN_DECLS

typedef struct {
  const char *name;
  /* Does the work once, waits for its device, and returns the seconds taken. NULL if missing. */
  double (*run)(void *state);
  void *state;
  double seconds; /* set by race(): the median, or NaN for a missing side */
} Side;

/* In each round every side has one turn: its untimed runs, then its timed ones. */
typedef struct {
  int rounds, untimed_runs, timed_runs;
} Schedule;

#define USUAL_SCHEDULE ((Schedule){.rounds = 9, .untimed_runs = 1, .timed_runs = 3})
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Each round starts with a different side, and a turn starts only when the threads of the turn
 * before have stopped spinning. Prints each side's spread to standard error. */
void race(const char *work, Schedule schedule, Side *sides, size_t count);

/* Of sides that have raced; a missing one only if they all are. */
const Side *fastest(const Side *sides, size_t count);

/* Seconds on a monotonic clock. */
double now(void);

/* How many this process may use. */
int core_count(void);

MIRRORED_END_DECLS

#endif
