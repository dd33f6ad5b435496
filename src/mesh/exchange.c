#include "mesh/exchange.h"

#include "base/trace.h"
#include "mesh/packing.h"
#include "mesh/vote.h"

static Route route_of(const ExchangePart *part) {
  const MirroredDat *dat = part->dat;
  return (Route){.set = dat->set,
                 .pattern = part->pattern,
                 .access = part->access,
                 .array = dat->local,
                 .components = dat->components,
                 .travelling = part->components,
                 .owned = dat->owned->span,
                 .ghosts = halo_ghost_span(dat->halo),
                 .depot = &dat->halo->depot};
}

static const char *first_name(const Exchange *exchange) {
  return array_name(exchange->parts[0].dat->local);
}

MirroredStatus exchange_set_up(const MirroredDat *dat, Pattern *pattern, bool to_owners) {
  ExchangePart part = exchange_whole_rows(dat, pattern, to_owners ? MIRRORED_WRITE : MIRRORED_READ);
  Route route = route_of(&part);
  return route_set_up(&route);
}

MirroredStatus exchange_check_ban(const Exchange *exchange, bool packs, bool unpacks) {
  for (size_t i = 0; i < exchange->count; i++) {
    Route route = route_of(&exchange->parts[i]);
    TRY(route_check_ban(&route, packs, unpacks));
  }
  return MIRRORED_OK;
}

/* ---- Starting ---- */

/* Every part is packed before any is waited for. */
static MirroredStatus pack(const Exchange *exchange, Parcel *parcels) {
  State sides = 0;
  for (size_t i = 0; i < exchange->count; i++) {
    const ExchangePart *part = &exchange->parts[i];
    part->dat->halo->writes_at_start = halo_state(part->dat->halo).writes;
    Route route = route_of(part);
    TRY(route_pack(&route, &sides));
  }
  for (size_t i = 0; i < exchange->count; i++) {
    Route route = route_of(&exchange->parts[i]);
    TRY(route_make_parcel(&route, sides, &parcels[i]));
  }
  return MIRRORED_OK;
}

/* voters is NULL where the ranks do not agree first. */
static MirroredStatus pack_and_send(Exchange *exchange, Transport *voters, MirroredStatus status) {
  Parcel parcels[DERIVED_MAX_MAPS];
  if (status == MIRRORED_OK) status = pack(exchange, parcels);
  if (voters) return vote_and_start(voters, status, parcels, exchange->count, &exchange->channel);
  TRY(status);
  Transport *transport = exchange->parts[0].dat->set->transport;
  return transport->start(transport, parcels, exchange->count, &exchange->channel);
}

static MirroredStatus start(Exchange *exchange, Transport *voters, MirroredStatus status) {
  exchange->channel = NULL;
  if (!exchange->count) return voters ? mirrored_private_agree(voters, status) : status;
  status = TRACED(HALO_START, "halo start", first_name(exchange),
                  pack_and_send(exchange, voters, status));
  if (status != MIRRORED_OK) {
    exchange_abandon(exchange);
    return status;
  }
  for (size_t i = 0; i < exchange->count; i++) {
    const ExchangePart *part = &exchange->parts[i];
    part->dat->halo->is_exchanging = true;
    part->dat->halo->access = part->access;
    counter_add(&part->dat->set->context->counters, MIRRORED_HALO_EXCHANGES, 1);
  }
  return MIRRORED_OK;
}

MirroredStatus exchange_start(Exchange *exchange) {
  return start(exchange, NULL, MIRRORED_OK);
}

MirroredStatus exchange_start_together(Exchange *exchange, Transport *transport,
                                       MirroredStatus status) {
  return start(exchange, transport, status);
}

/* ---- Finishing ---- */

static MirroredStatus receive(Exchange *exchange) {
  MirroredStatus status = MIRRORED_OK;
  if (exchange->channel) {
    Route routes[DERIVED_MAX_MAPS];
    for (size_t i = 0; i < exchange->count; i++) routes[i] = route_of(&exchange->parts[i]);
    status = routes_receive(routes, exchange->count, exchange->channel);
  }
  exchange->channel = NULL;
  for (size_t i = 0; i < exchange->count; i++) depot_release(&exchange->parts[i].dat->halo->depot);
  return status;
}

void exchange_abandon(Exchange *exchange) {
  (void)receive(exchange);
  for (size_t i = 0; i < exchange->count; i++) exchange->parts[i].dat->halo->is_exchanging = false;
}

static MirroredStatus unpack(const ExchangePart *part) {
  Halo *halo = part->dat->halo;
  bool to_ghosts = part->access == MIRRORED_READ;
  Route route = route_of(part);
  TRY(route_unpack(&route));
  halo->is_exchanging = false;
  /* Ghosts that arrive already out of date were asked for all the same. */
  bool is_fresh = to_ghosts && halo_state(halo).writes == halo->writes_at_start;
  halo_set_state(halo, is_fresh, to_ghosts && !is_fresh);
  return MIRRORED_OK;
}

static MirroredStatus receive_and_unpack(Exchange *exchange) {
  MirroredStatus status = receive(exchange);
  if (status != MIRRORED_OK) exchange_abandon(exchange);
  for (size_t i = 0; i < exchange->count && status == MIRRORED_OK; i++)
    if (exchange->parts[i].dat->halo->is_exchanging) status = unpack(&exchange->parts[i]);
  return status;
}

MirroredStatus exchange_finish(Exchange *exchange) {
  if (!exchange->count) return MIRRORED_OK;
  return TRACED(HALO_FINISH, "halo finish", first_name(exchange), receive_and_unpack(exchange));
}

MirroredStatus exchange_clear_ghosts(const MirroredDat *dat, MirroredAccess access) {
  Halo *halo = dat->halo;
  if (access == MIRRORED_MIN || access == MIRRORED_MAX) {
    Packing packing = {.step = STEP_FILL,
                       .access = access,
                       .array = dat->local,
                       .components = dat->components,
                       .moved = {0, dat->components},
                       .data = halo_ghost_span(halo),
                       .is_ghosts = true};
    ExchangePart part = exchange_whole_rows(dat, dat->set->pattern, access);
    Route route = route_of(&part);
    TRY(packing_run(&packing, route_side(&route, route.ghosts)));
  } else {
    TRY(array_status(dat->local, ghosts_zero(halo->local.storage, &halo->ghosts)));
  }
  halo_set_state(halo, false, true);
  return MIRRORED_OK;
}
