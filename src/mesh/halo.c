#include "mesh/halo.h"

#include <stdlib.h>

#include "base/hash.h"
#include "launch/job.h"
#include "mesh/exchange.h"
#include "mesh/vote.h"

/* ---- Sharing one among Dats ---- */

/* Empty views cannot be told apart, so each gets a halo of its own. */
static MirroredStatus find_halo(const MirroredDat *dat, Halo **found) {
  Span local = dat->local->span;
  for (Ghosts *ghosts = local.storage->ghosts; ghosts; ghosts = ghosts->next) {
    Halo *halo = (Halo *)ghosts;
    if (!spans_overlap(halo->local, local)) continue;
    if (halo->set != dat->set || !spans_equal(halo->local, local))
      return FAIL_ARGUMENT(
          "array \"%s\" overlaps another distributed Dat, but is not the same rows "
          "of the same set",
          dat_label(dat));
    *found = halo;
  }
  return MIRRORED_OK;
}

MirroredStatus halo_attach(MirroredDat *dat) {
  Span local = dat->local->span;
  Halo *made = calloc(1, sizeof *made);
  if (!made) return FAIL_HOST_MEMORY("a Dat");
  Halo *halo = made;
  lock_take(&local.storage->lock);
  MirroredStatus status = find_halo(dat, &halo);
  if (status == MIRRORED_OK && halo == made) {
    made->ghosts = (Ghosts){.next = local.storage->ghosts,
                            .range = {dat->owned->span.range.end, local.range.end},
                            .is_kept = true};
    made->set = dat->set;
    made->local = local;
    local.storage->ghosts = &made->ghosts;
    made = NULL;
  }
  if (status == MIRRORED_OK) {
    halo->references++;
    dat->halo = halo;
  }
  lock_give(&local.storage->lock);
  free(made);
  return status;
}

void halo_detach(MirroredDat *dat) {
  Halo *halo = dat->halo;
  Storage *storage = halo->local.storage;
  lock_take(&storage->lock);
  bool is_last = --halo->references == 0;
  for (Ghosts **link = &storage->ghosts; is_last && *link; link = &(*link)->next) {
    if (*link != &halo->ghosts) continue;
    *link = halo->ghosts.next;
    break;
  }
  lock_give(&storage->lock);
  if (!is_last) return;
  if (halo->channel) (void)dat->set->transport->finish(dat->set->transport, halo->channel);
  depot_free(&halo->depot);
  free(halo->packed);
  free(halo);
}

/* ---- Freshness ---- */

Ghosts halo_state(const Halo *halo) {
  lock_take(&halo->local.storage->lock);
  Ghosts state = halo->ghosts;
  lock_give(&halo->local.storage->lock);
  return state;
}

static void settle_and_unlock(Halo *halo) {
  ghosts_settle(halo->local.storage, &halo->ghosts);
  lock_give(&halo->local.storage->lock);
}

void halo_set_state(Halo *halo, bool is_fresh, bool is_kept) {
  lock_take(&halo->local.storage->lock);
  halo->ghosts.is_fresh = is_fresh;
  halo->ghosts.is_kept = is_kept;
  settle_and_unlock(halo);
}

void halo_mark(Halo *halo, bool is_fresh) {
  lock_take(&halo->local.storage->lock);
  halo->ghosts.is_fresh = is_fresh;
  if (is_fresh) halo->ghosts.is_kept = false;
  settle_and_unlock(halo);
}

void halo_keep_if_fresh(Halo *halo, bool is_kept) {
  lock_take(&halo->local.storage->lock);
  if (halo->ghosts.is_fresh) halo->ghosts.is_kept = is_kept;
  lock_give(&halo->local.storage->lock);
}

void halo_pin(Halo *halo) {
  lock_take(&halo->local.storage->lock);
  halo->ghosts.pins++;
  lock_give(&halo->local.storage->lock);
}

void halo_unpin(Halo *halo) {
  lock_take(&halo->local.storage->lock);
  halo->ghosts.pins--;
  settle_and_unlock(halo);
}

/* ---- Consulting the other ranks ---- */

static MirroredStatus check_is_free(const MirroredDat *dat, MirroredAccess access) {
  const Halo *halo = dat->halo;
  if (halo->is_exchanging)
    return FAIL(MIRRORED_ERROR_BUSY, "an exchange of its ghosts has begun; end it first");
  if (halo->assembly != MIRRORED_READ && halo->assembly != access)
    return FAIL(MIRRORED_ERROR_BUSY, "it is in an assembly by %s; end that first",
                access_name(halo->assembly));
  return MIRRORED_OK;
}

/* BUSY if a pointer is in the way of the exchange, before any message depends on it. */
static MirroredStatus check_no_pointers(const MirroredDat *dat, MirroredAccess access) {
  Job job;
  job_init(&job, dat->set->context, MIRRORED_HOST);
  job_add(&job, dat->owned->span, access, array_name(dat->local));
  job_add(&job, halo_ghost_span(dat->halo), MIRRORED_WRITE, array_name(dat->local));
  return job_rehearse(&job, false);
}

static MirroredStatus get_ready(const Intent *intent, bool is_voting) {
  for (size_t i = 0; i < intent->count; i++) {
    const MirroredDat *dat = intent->dats[i];
    MirroredAccess access = intent->accesses[i];
    TRY_IN(check_is_free(dat, access), "%s \"%s\"", dat_kind(dat), dat_label(dat));
    bool may_exchange = access == MIRRORED_READ
                            ? dat->allows_uneven_writes || intent->stale >> i & 1
                            : access != MIRRORED_READ_WRITE;
    if (may_exchange) TRY(check_no_pointers(dat, access));
    if (is_voting)
      TRY_IN(exchange_set_up(dat, dat->set->pattern, access != MIRRORED_READ), "%s \"%s\"",
             dat_kind(dat), dat_label(dat));
  }
  return MIRRORED_OK;
}

static uint64_t shape_of(const Intent *intent) {
  uint64_t shape = intent->shape;
  for (size_t i = 0; i < intent->count; i++) {
    const MirroredDat *dat = intent->dats[i];
    const uint64_t facts[] = {dat->local->type, dat->components, intent->accesses[i],
                              dat->allows_uneven_writes};
    shape = hash_bytes(shape, facts, sizeof facts);
  }
  return shape;
}

static MirroredStatus fail_uneven(const MirroredDat *dat) {
  return FAIL(MIRRORED_ERROR_COMMUNICATION,
              "Dat \"%s\": its ghosts are stale on some ranks and fresh on others, since only some "
              "wrote to it; write on all, if only to no rows, or call "
              "mirrored_dat_allow_uneven_writes",
              dat_label(dat));
}

/* What was cached about the values must go on every rank, as it has on those that wrote. */
static void share_write(const MirroredDat *dat) {
  Storage *storage = dat->halo->local.storage;
  lock_take(&storage->lock);
  storage_tell_watchers(storage, NULL);
  lock_give(&storage->lock);
}

MirroredStatus halo_consult(Intent *intent, MirroredStatus status) {
  enum { STALE, FRESH, FLAGS };
  intent->forbids_copies = context_forbids_copies(intent->set->context);
  uint64_t words[VOTE_WORDS] = {[FLAGS] = intent->is_new | vote_on_ban(intent->forbids_copies)};
  bool is_voting = intent->is_new || intent->set->checks_halos || intent->forbids_copies;
  intent->stale = 0;
  for (size_t i = 0; i < intent->count; i++) {
    const MirroredDat *dat = intent->dats[i];
    is_voting = is_voting || !dat->is_agreed;
    if (intent->accesses[i] != MIRRORED_READ) continue;
    is_voting = is_voting || dat->allows_uneven_writes;
    bool is_fresh = halo_state(dat->halo).is_fresh;
    intent->stale |= (uint64_t)!is_fresh << i;
    /* A rank with no rows has no messages to wait for, and so no say. */
    if (dat->local->count) words[is_fresh ? FRESH : STALE] |= UINT64_C(1) << i;
  }
  if (status == MIRRORED_OK) status = get_ready(intent, is_voting);
  if (!is_voting) return status;

  TRY(vote(intent->set->transport, status, shape_of(intent), words));
  TRY(vote_check_ban(words[FLAGS]));
  for (size_t i = 0; i < intent->count; i++) {
    MirroredDat *dat = intent->dats[i];
    if ((words[STALE] & words[FRESH]) >> i & 1 && !dat->allows_uneven_writes)
      return fail_uneven(dat);
    if (dat->allows_uneven_writes) share_write(dat);
    dat->is_agreed = true;
  }
  intent->stale = (intent->stale & ~words[FRESH]) | words[STALE];
  intent->is_new = words[FLAGS] & 1;
  return MIRRORED_OK;
}
