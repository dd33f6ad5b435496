#include "mesh/exchange.h"

#include <string.h>

#include "base/trace.h"
#include "mesh/packing.h"

static size_t row_bytes(const MirroredDat *dat) {
  return dat->components * type_info(dat->local->type)->size;
}

/* On one buffer the host does the work, and needs no kernel. */
static MirroredSide working_side(const MirroredDat *dat) {
  return dat->local->span.storage->one_buffer ? MIRRORED_HOST
                                              : context_active_side(dat->set->context);
}

static MirroredSide message_side(const MirroredDat *dat, MirroredSide rows_side) {
  return dat->set->context->options.mpi_device ? rows_side : MIRRORED_HOST;
}

/* ---- Setting up ---- */

static MirroredStatus make_buffers(const MirroredDat *dat) {
  const MirroredSet *set = dat->set;
  Halo *halo = dat->halo;
  if (!halo->shared_buffer)
    TRY(storage_create(set->context, set->pattern->shared.count * row_bytes(dat),
                       &halo->shared_buffer));
  if (!halo->ghost_buffer)
    TRY(storage_create(set->context, set->pattern->ghosts.count * row_bytes(dat),
                       &halo->ghost_buffer));
  return MIRRORED_OK;
}

static MirroredStatus allocate_buffers(const Halo *halo, MirroredSide side) {
  TRY(span_allocate(storage_span(halo->shared_buffer), side));
  return span_allocate(storage_span(halo->ghost_buffer), side);
}

MirroredStatus exchange_set_up(const MirroredDat *dat, Pattern *pattern, bool to_owners) {
  MirroredContext *context = dat->set->context;
  MirroredSide side = working_side(dat);
  TRY(make_buffers(dat));
  TRY(allocate_buffers(dat->halo, message_side(dat, side)));
  if (!pattern->shared.count && !pattern->ghosts.count) return MIRRORED_OK;
  TRY(span_allocate(to_owners ? dat->owned->span : halo_ghost_span(dat->halo), side));
  if (side == MIRRORED_HOST) return MIRRORED_OK;
  TRY(allocate_buffers(dat->halo, side));
  TRY(pattern_make_tables(pattern, context, dat->set->size));
  return packing_compile(context, dat->local->type);
}

/* ---- One end of a part: its owned rows, or its ghosts ---- */

static Packing describe(const ExchangePart *part, PackingStep step, bool is_ghosts) {
  const MirroredDat *dat = part->dat;
  const Halo *halo = dat->halo;
  size_t rows = is_ghosts ? part->pattern->ghosts.count : part->pattern->shared.count;
  return (Packing){
      .step = step,
      .access = part->access,
      .array = dat->local,
      .components = dat->components,
      .data = is_ghosts ? halo_ghost_span(halo) : dat->owned->span,
      .is_ghosts = is_ghosts,
      .pattern = part->pattern,
      .buffer = {is_ghosts ? halo->ghost_buffer : halo->shared_buffer, {0, rows * row_bytes(dat)}}};
}

static MirroredStatus run_packing(const ExchangePart *part, const Packing *packing,
                                  MirroredSide side) {
  const MirroredSet *set = part->dat->set;
  if (side == MIRRORED_DEVICE && !part->pattern->links)
    TRY(pattern_make_tables(part->pattern, set->context, set->size));
  return packing_run(packing, side);
}

/* ---- Starting ---- */

/* Adds the side that it used, if any, to *sides. */
static MirroredStatus pack(const ExchangePart *part, State *sides) {
  Packing packing = describe(part, STEP_PACK, part->access != MIRRORED_READ);
  if (range_is_empty(packing.buffer.range)) return MIRRORED_OK;
  State state = span_state(packing.data);
  if (state & STATE_ZERO) return span_zero(packing.buffer);
  MirroredSide side = MIRRORED_HOST;
  if (!(state & MIRRORED_HOST)) side = state ? MIRRORED_DEVICE : working_side(part->dat);
  *sides |= side;
  return run_packing(part, &packing, side);
}

/* MPI knows nothing of the device's queue. */
static MirroredStatus wait_for_device(MirroredContext *context) {
  Executor *executor = context_executor(context, MIRRORED_DEVICE);
  Stamp stamp = {0};
  TRY(executor_mark(executor, &stamp));
  Device *device = executor->device;
  MirroredStatus status = stamp.fence ? device->backend->wait(device, stamp.fence) : MIRRORED_OK;
  stamp_clear(executor, &stamp);
  return status;
}

static MirroredStatus hold_buffers(const ExchangePart *part, MirroredSide packed_on,
                                   Parcel *parcel) {
  const MirroredDat *dat = part->dat;
  Halo *halo = dat->halo;
  bool to_ghosts = part->access == MIRRORED_READ;
  halo->unpacking_side = working_side(dat);
  MirroredSide from = message_side(dat, packed_on);
  MirroredSide to = message_side(dat, halo->unpacking_side);
  TRY(span_acquire(describe(part, STEP_PACK, !to_ghosts).buffer, from, MIRRORED_READ,
                   &halo->sending));
  TRY(span_acquire(describe(part, STEP_PLACE, to_ghosts).buffer, to, MIRRORED_WRITE,
                   &halo->receiving));
  *parcel = pattern_parcel(part->pattern, to_ghosts, row_bytes(dat), halo->sending.read,
                           halo->receiving.write);
  return (from | to) & MIRRORED_DEVICE ? wait_for_device(dat->set->context) : MIRRORED_OK;
}

void exchange_release_buffers(Halo *halo) {
  if (halo->sending.side) mirrored_pointer_release(&halo->sending);
  if (halo->receiving.side) mirrored_pointer_release(&halo->receiving);
}

/* Every part is packed before any is waited for. */
static MirroredStatus pack_and_send(Exchange *exchange) {
  State sides = 0;
  Parcel parcels[DERIVED_MAX_MAPS];
  for (size_t i = 0; i < exchange->count; i++) {
    const ExchangePart *part = &exchange->parts[i];
    part->dat->halo->writes_at_start = halo_state(part->dat->halo).writes;
    TRY(pack(part, &sides));
  }
  /* One message cannot be partly in each side's memory. */
  MirroredSide packed_on = sides == MIRRORED_DEVICE ? MIRRORED_DEVICE : MIRRORED_HOST;
  for (size_t i = 0; i < exchange->count; i++)
    TRY(hold_buffers(&exchange->parts[i], packed_on, &parcels[i]));
  Transport *transport = exchange->parts[0].dat->set->transport;
  return transport->start(transport, parcels, exchange->count, &exchange->channel);
}

MirroredStatus exchange_start(Exchange *exchange) {
  exchange->channel = NULL;
  if (!exchange->count) return MIRRORED_OK;
  MirroredStatus status = TRACED(ACTIVITY_HALO_START, pack_and_send(exchange));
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

/* ---- Finishing ---- */

static MirroredStatus receive(Exchange *exchange) {
  MirroredStatus status = MIRRORED_OK;
  if (exchange->channel) {
    Transport *transport = exchange->parts[0].dat->set->transport;
    status = transport->finish(transport, exchange->channel);
  }
  exchange->channel = NULL;
  for (size_t i = 0; i < exchange->count; i++)
    exchange_release_buffers(exchange->parts[i].dat->halo);
  return status;
}

void exchange_abandon(Exchange *exchange) {
  (void)receive(exchange);
  for (size_t i = 0; i < exchange->count; i++) exchange->parts[i].dat->halo->is_exchanging = false;
}

static MirroredStatus unpack(const ExchangePart *part) {
  Halo *halo = part->dat->halo;
  bool to_ghosts = part->access == MIRRORED_READ;
  Packing packing =
      describe(part, access_is_reduction(part->access) ? STEP_COMBINE : STEP_PLACE, to_ghosts);
  TRY(run_packing(part, &packing, halo->unpacking_side));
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
  return TRACED(ACTIVITY_HALO_FINISH, receive_and_unpack(exchange));
}

MirroredStatus exchange_clear_ghosts(const MirroredDat *dat, MirroredAccess access) {
  Halo *halo = dat->halo;
  if (access == MIRRORED_MIN || access == MIRRORED_MAX) {
    Packing packing = {.step = STEP_FILL,
                       .access = access,
                       .array = dat->local,
                       .components = dat->components,
                       .data = halo_ghost_span(halo),
                       .is_ghosts = true};
    TRY(packing_run(&packing, working_side(dat)));
  } else {
    TRY(array_status(dat->local, ghosts_zero(halo->local.storage, &halo->ghosts)));
  }
  halo_set_state(halo, false, true);
  return MIRRORED_OK;
}
