/* Rows of the table of results, on standard output: work, ours, peer, ratio, target and verdict,
 * with tabs between them. A row with a missing side is "not measured". */
#ifndef HARNESS_TABLE_H
#define HARNESS_TABLE_H

#include <stdint.h>

#include "race.h"

typedef struct {
  char text[160];
} Label;

Label label(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Such as "12.3 ms". */
Label duration(double seconds);

#define NO_TARGET 0.0

/* The ratio is the peer's time over ours. */
void report_speed(const char *work, const Side *ours, const Side *peer, double at_least);

/* The ratio is our time over the peer's. */
void report_time(const char *work, const Side *ours, const Side *peer, double at_most);

/* source says where the expected count comes from, or is NULL if it is simply the target. */
void report_count(const char *work, uint64_t count, const char *source, uint64_t expected);

void report_missing(const char *work, const char *what);

#endif
