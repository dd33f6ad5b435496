/* Counts the pairs that are done, and tells a progress function on the thread that began. */
#ifndef STREAM_PAIRWISE_TALLY_H
#define STREAM_PAIRWISE_TALLY_H

#include <pthread.h>

#include "stream/devices.h"

typedef struct {
  MirroredProgress progress; /* may be NULL */
  void *user;
  uint64_t total;
  uint64_t step; /* about this many pairs come between two reports */

  uint64_t done; /* as reported */
  bool is_cancelled;
  struct Relay *relay; /* while other threads do the work */
} Tally;

/* cost is about the operations that a pair takes. */
Tally tally_of(MirroredProgress progress, void *user, uint64_t total, size_t cost);

/* As devices_run, for a pass whose work calls tally_add. */
MirroredStatus tally_run(Tally *tally, const Devices *devices, const Pass *pass);

/* For a tally with a function, from any lane's thread. Returns once it has been told: false to
 * stop. */
bool tally_add(Tally *tally, uint64_t pairs);

#endif
