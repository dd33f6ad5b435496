/* The short way to update ghosts on the host. It takes the storage's lock twice, and messages land
 * in the ghosts themselves if those lie in the order that they are sent in. */
#include "array/coherence.h"
#include "base/pages.h"
#include "base/trace.h"
#include "mesh/exchange.h"
#include "mesh/packing.h"

typedef struct {
  const MirroredDat *dat;
  size_t row_bytes;
  Hold hold;       /* of the ghosts */
  char *ghosts;    /* where they are */
  uint64_t writes; /* to the storage, when the rows were packed */
} Update;

/* No vote is due, nothing is to be recorded or refused, and messages use host memory. */
static bool is_routine(const MirroredDat *dat) {
  const MirroredContext *context = dat->set->context;
  return dat->is_agreed && !dat->allows_uneven_writes && !dat->set->checks_halos &&
         !context_forbids_copies(context) && !context->options.mpi_device && !is_tracing() &&
         !dat->halo->is_exchanging && dat->halo->assembly == MIRRORED_READ;
}

/* Under the lock. Ghosts that the application wrote must outlast a failure, and so go the long
 * way. */
static bool suits(const MirroredDat *dat, Storage *storage) {
  const Ghosts *ghosts = &dat->halo->ghosts;
  const Range owned = dat->owned->span.range;
  if (ghosts->is_fresh || ghosts->is_kept || storage->hold_count || range_is_empty(owned) ||
      !coherence_host_is_idle(storage))
    return false;
  const Run run = availability_run(&storage->availability, owned);
  return run.range.end == owned.end && (run.state & MIRRORED_HOST) &&
         availability_reserve(&storage->availability, 2);
}

static bool pack_and_hold(Update *update) {
  const MirroredDat *dat = update->dat;
  Storage *storage = dat->halo->local.storage;
  lock_take(&storage->lock);
  const bool is_suited = suits(dat, storage);
  if (is_suited) {
    char *memory = block_address(storage_block(storage, MIRRORED_HOST));
    packing_copy(true, &dat->set->pattern->shared, update->row_bytes, update->row_bytes,
                 memory + dat->owned->span.range.begin, dat->halo->packed);
    update->hold = (Hold){.range = dat->halo->ghosts.range,
                          .side = MIRRORED_HOST,
                          .access = MIRRORED_WRITE,
                          .is_exchange = true,
                          .operation = update,
                          .thread = pthread_self()};
    hold_add(storage, &update->hold);
    update->ghosts = memory + update->hold.range.begin;
    update->writes = dat->halo->ghosts.writes;
  }
  lock_give(&storage->lock);
  return is_suited;
}

/* Ghosts that arrive already out of date were asked for all the same. Those that did not arrive are
 * stale, whatever has landed in them. */
static void let_go(const Update *update, bool has_arrived) {
  Ghosts *ghosts = &update->dat->halo->ghosts;
  Storage *storage = update->dat->halo->local.storage;
  lock_take(&storage->lock);
  coherence_commit(storage, &update->hold);
  hold_remove(storage, hold_find(storage, update->hold.ticket));
  ghosts->is_fresh = has_arrived && ghosts->writes == update->writes;
  ghosts->is_as_received = ghosts->is_fresh;
  ghosts->is_kept = has_arrived && !ghosts->is_fresh;
  if (!has_arrived) ghosts_settle(storage, ghosts);
  lock_give(&storage->lock);
}

/* With no memory for its messages it leaves the update to the long way, which has its own. */
static bool send_and_receive(Update *update, MirroredStatus *status) {
  const MirroredSet *set = update->dat->set;
  const Pattern *pattern = set->pattern;
  char *packed = update->dat->halo->packed;
  char *buffer =
      pattern->ghosts.is_in_order ? NULL : packed + pattern->shared.count * update->row_bytes;
  const Parcel parcel =
      pattern_parcel(pattern, true, update->row_bytes, packed, buffer ? buffer : update->ghosts);
  Channel *channel = NULL;
  *status = set->transport->start(set->transport, &parcel, 1, &channel);
  const bool has_begun = *status != MIRRORED_ERROR_MEMORY;
  if (*status == MIRRORED_OK) {
    counter_add(&set->context->counters, MIRRORED_HALO_EXCHANGES, 1);
    *status = set->transport->finish(set->transport, channel);
  }
  if (*status == MIRRORED_OK && buffer)
    packing_copy(false, &pattern->ghosts, update->row_bytes, update->row_bytes, update->ghosts,
                 buffer);
  let_go(update, *status == MIRRORED_OK);
  return has_begun;
}

/* It lasts as long as the halo, so that the transport can keep its requests. */
static bool reserve_buffer(const MirroredDat *dat, size_t row_bytes) {
  const Pattern *pattern = dat->set->pattern;
  Halo *halo = dat->halo;
  const size_t rows =
      pattern->shared.count + (pattern->ghosts.is_in_order ? 0 : pattern->ghosts.count);
  if (!halo->packed) halo->packed = pages_allocate(size_max(rows * row_bytes, 1));
  return halo->packed;
}

bool exchange_update_on_host(const MirroredDat *dat, MirroredStatus *status) {
  const bool ends_on_host = dat->halo->local.storage->one_buffer ||
                            context_active_side(dat->set->context) == MIRRORED_HOST;
  Update update;
  update.dat = dat;
  update.row_bytes = dat->components * type_info(dat->local->type)->size;
  return ends_on_host && is_routine(dat) && reserve_buffer(dat, update.row_bytes) &&
         pack_and_hold(&update) && send_and_receive(&update, status);
}
