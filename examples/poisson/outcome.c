#include "outcome.h"

#include "console.h"
#include "ranks.h"
#include "try.h"

/* Each figure becomes the present reading less itself. */
static MirroredStatus subtract_from_readings(Outcome *outcome, MirroredContext *context) {
  TRY(mirrored_context_synchronize(context));
  outcome->seconds = seconds_now() - outcome->seconds;
  outcome->bytes_to_device =
      mirrored_context_counter(context, MIRRORED_BYTES_TO_DEVICE) - outcome->bytes_to_device;
  outcome->bytes_to_host =
      mirrored_context_counter(context, MIRRORED_BYTES_TO_HOST) - outcome->bytes_to_host;
  outcome->halo_exchanges =
      mirrored_context_counter(context, MIRRORED_HALO_EXCHANGES) - outcome->halo_exchanges;
  return MIRRORED_OK;
}

MirroredStatus outcome_begin(Outcome *outcome, MirroredContext *context) {
  outcome->seconds = 0;
  outcome->bytes_to_device = outcome->bytes_to_host = outcome->halo_exchanges = 0;
  return subtract_from_readings(outcome, context);
}

MirroredStatus outcome_end(Outcome *outcome, MirroredContext *context) {
  return subtract_from_readings(outcome, context);
}

/* An update goes to each rank that has ghosts of ours, and a sum to each that owns some of ours. */
PetscErrorCode traffic_count(PetscSF ghosts, bool sums_back, Traffic *traffic) {
  PetscFunctionBeginUser;
  *traffic = (Traffic){.exchanges = sums_back ? 2 : 1};
  if (rank_count() == 1) PetscFunctionReturn(0);
#if PETSC_VERSION_LT(3, 22, 0)
  PetscInt readers, owners;
#else
  PetscMPIInt readers, owners;
#endif
  const PetscInt *read_before, *owned_before;
  PetscCall(PetscSFSetUp(ghosts));
  PetscCall(PetscSFGetLeafRanks(ghosts, &readers, NULL, &read_before, NULL));
  PetscCall(PetscSFGetRootRanks(ghosts, &owners, NULL, &owned_before, NULL, NULL));
  if (!sums_back) owners = 0;
  traffic->messages = (uint64_t)readers + (uint64_t)owners;
  traffic->bytes = sizeof(double) * ((uint64_t)read_before[readers] + owned_before[owners]);
  PetscFunctionReturn(0);
}
