/* Results, as one JSON object on each line of standard output. They hold only what was measured:
 * scripts/lib/report.py works out the ratios and verdicts. A row that is not wanted is left out. */
#ifndef HARNESS_ROWS_H
#define HARNESS_ROWS_H

#include <stdint.h>

#include "race.h"

MIRRORED_BEGIN_DECLS

#define SEPARATE_MEMORY "opencl,zero_copy=off"

typedef struct {
  const char *name, *device; /* as is_wanted takes them */
  const char *detail;        /* if the same work gives several figures: which this is */
  /* The least that a run must move to and from memory, and compute. Both are 0 for an overhead. */
  double bytes, flops;
  bool is_float32;
} Work;

static inline Work on_device(Work work, const char *device) {
  work.device = device;
  return work;
}

static inline Work with_detail(Work work, const char *detail) {
  work.detail = detail;
  return work;
}

#define NO_TARGET 0.0

/* The ratio is the peer's time over ours. Both must have run in one race, or be missing. */
void report_speed(Work work, const Side *ours, const Side *peer, double at_least);

/* The ratio is our time over the peer's. */
void report_time(Work work, const Side *ours, const Side *peer, double at_most);

/* The ratio is our bytes over those of something else. */
void report_size(Work work, uint64_t bytes, const char *other, uint64_t its_bytes, double at_most);

/* source says where the expected count comes from, or is NULL if it is simply the target. */
void report_count(Work work, uint64_t count, const char *source, uint64_t expected);

void report_missing(Work work, const char *what);

/* For what the build cannot know. */
void report_version(const char *name, const char *version);

/* name is "bytes", "float32" or "float64". */
void report_peak(const char *name, double per_second);

/* Of a line of the cache, from one core to another. */
void report_hop(double seconds);

MIRRORED_END_DECLS

#endif
