/* The application's own calls on a Dat's ghosts. A Dat of a serial set has no halo. */
#include <mirrored/halo.h>

#include "mesh/exchange.h"

bool mirrored_dat_ghosts_are_fresh(const MirroredDat *dat) {
  return dat && (!dat->halo || halo_state(dat->halo).is_fresh);
}

static MirroredStatus dat_status(const MirroredDat *dat, MirroredStatus status) {
  if (status != MIRRORED_OK) error_prefix("%s \"%s\"", dat_kind(dat), dat_label(dat));
  return status;
}

static MirroredStatus check_outside_assembly(const Halo *halo) {
  if (halo->assembly == MIRRORED_READ) return MIRRORED_OK;
  return FAIL(MIRRORED_ERROR_BUSY, "it is in an assembly; end that first");
}

MirroredStatus mirrored_dat_mark_ghosts(MirroredDat *dat, bool fresh) {
  REQUIRE(dat);
  if (!dat->halo) return MIRRORED_OK;
  TRY(dat_status(dat, check_outside_assembly(dat->halo)));
  halo_mark(dat->halo, fresh);
  return MIRRORED_OK;
}

MirroredStatus mirrored_dat_allow_uneven_writes(MirroredDat *dat, bool on) {
  REQUIRE(dat);
  dat->allows_uneven_writes = on;
  return MIRRORED_OK;
}

/* ---- Exchanges ---- */

typedef struct {
  bool is_needed;
  bool is_first; /* so the ranks share its failures */
  bool forbids_copies;
} Verdict;

static MirroredStatus consult(MirroredDat *dat, MirroredAccess access, MirroredStatus status,
                              Verdict *verdict) {
  Intent intent;
  intent.set = dat->set;
  intent.count = 1;
  intent.dats[0] = dat;
  intent.accesses[0] = access;
  intent.shape = 0;
  intent.is_new = !dat->is_agreed;
  MirroredStatus shared = halo_consult(&intent, status);
  if (status == MIRRORED_OK && shared == MIRRORED_ERROR_ARGUMENT) return dat_status(dat, shared);
  TRY(shared);
  *verdict =
      (Verdict){access != MIRRORED_READ || intent.stale, intent.is_new, intent.forbids_copies};
  return MIRRORED_OK;
}

static void describe(MirroredDat *dat, MirroredAccess access, Exchange *exchange) {
  exchange->count = 1;
  exchange->parts[0] = exchange_whole_rows(dat, dat->set->pattern, access);
  exchange->channel = dat->halo->channel;
}

static MirroredStatus begin(MirroredDat *dat, MirroredAccess access, MirroredStatus status,
                            Verdict *verdict) {
  TRY(consult(dat, access, status, verdict));
  if (!verdict->is_needed) {
    halo_keep_if_fresh(dat->halo, true); /* the owned rows may be written before the end */
    return MIRRORED_OK;
  }
  Exchange exchange;
  describe(dat, access, &exchange);
  Transport *transport = dat->set->transport;
  if (verdict->forbids_copies)
    TRY(dat_status(dat,
                   mirrored_private_agree(transport, exchange_check_ban(&exchange, true, true))));
  status = verdict->is_first ? exchange_start_together(&exchange, transport, MIRRORED_OK)
                             : exchange_start(&exchange);
  if (status != MIRRORED_OK && verdict->is_first) dat->is_agreed = false;
  TRY(dat_status(dat, status));
  dat->halo->channel = exchange.channel;
  return MIRRORED_OK;
}

/* An update of fresh ghosts has begun nothing, so its end may find nothing to do. */
static MirroredStatus end(MirroredDat *dat, bool is_update) {
  Halo *halo = dat->halo;
  if (!halo->is_exchanging && is_update) {
    halo_keep_if_fresh(halo, false);
    return MIRRORED_OK;
  }
  if (!halo->is_exchanging || (halo->access == MIRRORED_READ) != is_update)
    return FAIL_ARGUMENT("Dat \"%s\": no %s of its ghosts has begun", dat_label(dat),
                         is_update ? "update" : "combination");
  Exchange exchange;
  describe(dat, halo->access, &exchange);
  halo->channel = NULL;
  return dat_status(dat, exchange_finish(&exchange));
}

MirroredStatus mirrored_dat_update_ghosts_begin(MirroredDat *dat) {
  REQUIRE(dat);
  return dat->halo ? begin(dat, MIRRORED_READ, MIRRORED_OK, &(Verdict){0}) : MIRRORED_OK;
}

MirroredStatus mirrored_dat_update_ghosts_end(MirroredDat *dat) {
  REQUIRE(dat);
  return dat->halo ? end(dat, true) : MIRRORED_OK;
}

MirroredStatus mirrored_dat_update_ghosts(MirroredDat *dat) {
  REQUIRE(dat);
  if (!dat->halo) return MIRRORED_OK;
  MirroredStatus status = MIRRORED_OK;
  if (exchange_update_on_host(dat, &status)) return dat_status(dat, status);
  Verdict verdict = {0};
  TRY(begin(dat, MIRRORED_READ, MIRRORED_OK, &verdict));
  status = end(dat, true);
  dat->halo->is_exchanging = false;
  if (!verdict.is_first) return status;
  status = mirrored_private_agree(dat->set->transport, status);
  if (status != MIRRORED_OK) halo_set_state(dat->halo, false, false);
  dat->is_agreed = status == MIRRORED_OK;
  return status;
}

static MirroredStatus check_reduction(const MirroredDat *dat, MirroredAccess access) {
  TRY(access_check_reduction(access, dat->local->type));
  return dat->halo ? check_outside_assembly(dat->halo) : MIRRORED_OK;
}

MirroredStatus mirrored_dat_combine_ghosts_begin(MirroredDat *dat, MirroredAccess access) {
  REQUIRE(dat);
  MirroredStatus status = dat_status(dat, check_reduction(dat, access));
  if (!dat->halo) return status;
  return begin(dat, status == MIRRORED_OK ? access : MIRRORED_INC, status, &(Verdict){0});
}

MirroredStatus mirrored_dat_combine_ghosts_end(MirroredDat *dat) {
  REQUIRE(dat);
  return dat->halo ? end(dat, false) : MIRRORED_OK;
}

/* ---- Assembly ---- */

MirroredStatus mirrored_dat_assembly_begin(MirroredDat *dat, MirroredAccess access) {
  REQUIRE(dat);
  MirroredStatus status = dat_status(dat, check_reduction(dat, access));
  if (!dat->halo) return status;
  TRY(consult(dat, status == MIRRORED_OK ? access : MIRRORED_INC, status, &(Verdict){0}));
  TRY(exchange_clear_ghosts(dat, access));
  dat->halo->assembly = access;
  return MIRRORED_OK;
}

MirroredStatus mirrored_dat_assembly_end(MirroredDat *dat) {
  REQUIRE(dat);
  Halo *halo = dat->halo;
  if (!halo) return MIRRORED_OK;
  if (halo->assembly == MIRRORED_READ)
    return FAIL_ARGUMENT("%s \"%s\": no assembly of it has begun", dat_kind(dat), dat_label(dat));
  if (!halo->is_exchanging) TRY(begin(dat, halo->assembly, MIRRORED_OK, &(Verdict){0}));
  TRY(end(dat, false));
  halo->assembly = MIRRORED_READ;
  return MIRRORED_OK;
}
