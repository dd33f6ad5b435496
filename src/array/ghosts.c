#include "array/ghosts.h"

#include "array/coherence.h"

void ghosts_settle(Storage *storage, Ghosts *ghosts) {
  if (ghosts->is_kept) ghosts->is_as_received = false;
  if (ghosts->is_fresh || ghosts->is_kept || ghosts->pins || range_is_empty(ghosts->range)) return;
  if (ghosts->is_as_received && storage->one_buffer && coherence_host_is_ready(storage, true))
    return;
  for (size_t i = 0; i < storage->hold_count; i++)
    if (ranges_overlap(storage->holds[i].range, ghosts->range)) return;
  coherence_discard(storage, ghosts->range);
}

void storage_stale_ghosts(Storage *storage, Range written) {
  for (Ghosts *ghosts = storage->ghosts; ghosts; ghosts = ghosts->next) {
    ghosts->writes++;
    ghosts->is_fresh = false;
    if (ranges_overlap(written, ghosts->range)) ghosts->is_kept = true;
    ghosts_settle(storage, ghosts);
  }
}

MirroredStatus ghosts_zero(Storage *storage, const Ghosts *ghosts) {
  Hold hold = {
      .range = ghosts->range, .side = MIRRORED_HOST, .access = MIRRORED_WRITE, .is_exchange = true};
  return storage_run_step(storage, hold, coherence_zero);
}
