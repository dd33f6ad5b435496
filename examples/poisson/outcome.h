/* What a solver did, and what it cost. */
#ifndef POISSON_OUTCOME_H
#define POISSON_OUTCOME_H

#include <mirrored/mirrored.h>

#include <petscsf.h>

/* What this rank sends in one product with the operator. */
typedef struct {
  uint64_t exchanges;
  uint64_t messages;
  uint64_t bytes;
} Traffic;

typedef struct {
  char solver[128]; /* empty for the program's own CG */
  bool converged;
  const char *reason; /* KSP's for stopping, or NULL */
  size_t iterations;
  double residual;
  Traffic traffic;
  /* The rest cover the iterations alone, on this rank. */
  double seconds;
  uint64_t bytes_to_device;
  uint64_t bytes_to_host;
  uint64_t halo_exchanges;
} Outcome;

/* These two go round the iterations. Each waits for the device. */
MirroredStatus outcome_begin(Outcome *outcome, MirroredContext *context);
MirroredStatus outcome_end(Outcome *outcome, MirroredContext *context);

/* Collective. For an update of the leaves of ghosts, one float64 each, and perhaps a sum back. */
PetscErrorCode traffic_count(PetscSF ghosts, bool sums_back, Traffic *traffic);

#endif
