#include "mesh/route.h"

#include <string.h>

#include "array/ban.h"
#include "array/history.h"
#include "base/trace.h"
#include "mesh/packing.h"
#include "mesh/vote.h"

static Range travelling(const Route *route) {
  return range_is_empty(route->travelling) ? (Range){0, route->components} : route->travelling;
}

static size_t row_bytes(const Route *route) {
  return range_size(travelling(route)) * type_info(route->array->type)->size;
}

static bool goes_to_ghosts(const Route *route) {
  return route->access == MIRRORED_READ;
}

static Span destination(const Route *route) {
  return goes_to_ghosts(route) ? route->ghosts : route->owned;
}

/* Such a storage is only ever on the device in blocks, unless its memory there is borrowed. */
static bool is_too_large(const Storage *storage) {
  const MirroredContext *context = storage->context;
  const size_t budget = context->pools[side_index(MIRRORED_DEVICE)].limit;
  return storage->bytes > size_min(budget, context_largest_buffer(context)) &&
         !(storage->borrowed & MIRRORED_DEVICE);
}

/* On one buffer the host does the work, and needs no kernel. */
MirroredSide route_side(const Route *route, Span rows) {
  return route->stays_on_host || rows.storage->one_buffer || is_too_large(rows.storage)
             ? MIRRORED_HOST
             : context_active_side(route->set->context);
}

static MirroredSide message_side(const Route *route, MirroredSide rows_side) {
  return route->set->context->options.mpi_device ? rows_side : MIRRORED_HOST;
}

/* ---- Setting up ---- */

void depot_release(Depot *depot) {
  if (depot->sending.side) mirrored_pointer_release(&depot->sending);
  if (depot->receiving.side) mirrored_pointer_release(&depot->receiving);
}

void depot_free(Depot *depot) {
  depot_release(depot);
  storage_release(depot->shared_buffer);
  storage_release(depot->ghost_buffer);
}

static MirroredStatus make_buffer(const Route *route, const RowList *list, Storage **buffer) {
  if (*buffer) return MIRRORED_OK;
  TRY(storage_create(route->set->context, list->count * row_bytes(route), buffer));
  span_label(storage_span(*buffer), "halo buffer of ", array_label(route->array));
  return MIRRORED_OK;
}

static MirroredStatus allocate_buffers(const Depot *depot, MirroredSide side) {
  TRY(span_allocate(storage_span(depot->shared_buffer), side));
  return span_allocate(storage_span(depot->ghost_buffer), side);
}

MirroredStatus route_set_up(const Route *route) {
  const MirroredSet *set = route->set;
  Depot *depot = route->depot;
  MirroredSide side = route_side(route, destination(route));
  TRY(make_buffer(route, &set->pattern->shared, &depot->shared_buffer));
  TRY(make_buffer(route, &set->pattern->ghosts, &depot->ghost_buffer));
  TRY(allocate_buffers(depot, message_side(route, side)));
  if (!route->pattern->shared.count && !route->pattern->ghosts.count) return MIRRORED_OK;
  TRY(span_allocate(destination(route), side));
  if (side == MIRRORED_HOST) return MIRRORED_OK;
  TRY(allocate_buffers(depot, side));
  TRY(pattern_make_tables(route->pattern, set->context, set->size));
  return packing_compile(set->context, route->array->type);
}

/* ---- One end: the owned rows, or the ghosts ---- */

static Span buffer_of(const Route *route, bool is_ghosts) {
  const Depot *depot = route->depot;
  size_t rows = is_ghosts ? route->pattern->ghosts.count : route->pattern->shared.count;
  return (Span){is_ghosts ? depot->ghost_buffer : depot->shared_buffer,
                {0, rows * row_bytes(route)}};
}

static MirroredStatus run_packing(const Route *route, PackingStep step, bool is_ghosts,
                                  MirroredSide side) {
  if (side == MIRRORED_DEVICE && !route->pattern->links)
    TRY(pattern_make_tables(route->pattern, route->set->context, route->set->size));
  Packing packing = {.step = step,
                     .access = route->access,
                     .array = route->array,
                     .components = route->components,
                     .moved = travelling(route),
                     .data = is_ghosts ? route->ghosts : route->owned,
                     .is_ghosts = is_ghosts,
                     .pattern = route->pattern,
                     .buffer = buffer_of(route, is_ghosts)};
  return packing_run(&packing, side);
}

/* ---- The steps ---- */

MirroredStatus route_pack(const Route *route, State *sides) {
  bool is_ghosts = !goes_to_ghosts(route);
  Span rows = is_ghosts ? route->ghosts : route->owned;
  Span buffer = buffer_of(route, is_ghosts);
  if (range_is_empty(buffer.range)) return MIRRORED_OK;
  State state = span_state(rows);
  if (state & STATE_ZERO) return span_zero(buffer);
  MirroredSide side = MIRRORED_HOST;
  if (!(state & MIRRORED_HOST)) side = state ? MIRRORED_DEVICE : route_side(route, rows);
  *sides |= side;
  return run_packing(route, STEP_PACK, is_ghosts, side);
}

MirroredStatus route_check_ban(const Route *route, bool packs, bool unpacks) {
  const char *name = array_name(route->array);
  bool is_ghosts = !goes_to_ghosts(route);
  Span rows = is_ghosts ? route->ghosts : route->owned;
  if (packs && !range_is_empty(buffer_of(route, is_ghosts).range) && !span_state(rows))
    TRY(span_check_ban(rows, route_side(route, rows), name));
  if (!unpacks || !is_ghosts || !route->pattern->shared.count) return MIRRORED_OK;
  return span_check_ban(route->owned, route_side(route, route->owned), name);
}

/* MPI knows nothing of the device's queue. */
static MirroredStatus wait_for_device(MirroredContext *context) {
  Executor *executor = context_executor(context, MIRRORED_DEVICE);
  Stamp stamp = {0};
  TRY(executor_mark(executor, &stamp));
  MirroredStatus status = stamp.fence ? context_wait(context, stamp.fence) : MIRRORED_OK;
  stamp_clear(executor, &stamp);
  return status;
}

MirroredStatus route_make_parcel(const Route *route, State sides, Parcel *parcel) {
  Depot *depot = route->depot;
  bool to_ghosts = goes_to_ghosts(route);
  depot->unpacking_side = route_side(route, destination(route));
  /* One message cannot be partly in each side's memory. */
  MirroredSide from =
      message_side(route, sides == MIRRORED_DEVICE ? MIRRORED_DEVICE : MIRRORED_HOST);
  MirroredSide to = message_side(route, depot->unpacking_side);
  TRY(span_acquire(buffer_of(route, !to_ghosts), from, MIRRORED_READ, &depot->sending));
  TRY(span_acquire(buffer_of(route, to_ghosts), to, MIRRORED_WRITE, &depot->receiving));
  *parcel = pattern_parcel(route->pattern, to_ghosts, row_bytes(route), depot->sending.read,
                           depot->receiving.write);
  if ((from | to) & MIRRORED_DEVICE) TRY(wait_for_device(route->set->context));
  if (route->set->context->journal)
    depot->transit = (Transit){clock_now(), range_size(buffer_of(route, !to_ghosts).range),
                               range_size(buffer_of(route, to_ghosts).range)};
  return MIRRORED_OK;
}

MirroredStatus routes_receive(const Route *routes, size_t count, Channel *channel) {
  Transport *transport = routes->set->transport;
  Journal *journal = routes->set->context->journal;
  if (!journal) return transport->finish(transport, channel);
  Nanoseconds began = clock_now();
  TRY(transport->finish(transport, channel));
  Nanoseconds share = (clock_now() - began) / (Nanoseconds)count;
  for (size_t i = 0; i < count; i++)
    journal_add_transit(journal, array_name(routes[i].array), routes[i].depot->transit, share);
  return MIRRORED_OK;
}

MirroredStatus route_unpack(const Route *route) {
  return run_packing(route, access_is_reduction(route->access) ? STEP_COMBINE : STEP_PLACE,
                     goes_to_ghosts(route), route->depot->unpacking_side);
}

/* ---- A route on its own ---- */

static MirroredStatus send_packed(const Route *route, State sides, Channel **channel) {
  Transport *transport = route->set->transport;
  Parcel parcel;
  MirroredStatus status = route_make_parcel(route, sides, &parcel);
  if (status == MIRRORED_OK) status = transport->start(transport, &parcel, 1, channel);
  if (status != MIRRORED_OK) depot_release(route->depot);
  return status;
}

static MirroredStatus pack_and_send(const Route *route, Channel **channel) {
  State sides = 0;
  TRY(route_pack(route, &sides));
  return send_packed(route, sides, channel);
}

MirroredStatus route_start(const Route *route, Channel **channel) {
  TRY(TRACED(HALO_START, "halo start", array_name(route->array), pack_and_send(route, channel)));
  counter_add(&route->set->context->counters, MIRRORED_HALO_EXCHANGES, 1);
  return MIRRORED_OK;
}

static MirroredStatus pack_and_vote(const Route *route, MirroredStatus status, Channel **channel) {
  State sides = 0;
  Parcel parcel;
  if (status == MIRRORED_OK) status = route_pack(route, &sides);
  if (status == MIRRORED_OK) status = route_make_parcel(route, sides, &parcel);
  status = vote_and_start(route->set->transport, status, &parcel, 1, channel);
  if (status != MIRRORED_OK) depot_release(route->depot);
  return status;
}

MirroredStatus route_start_together(const Route *route, MirroredStatus status, Channel **channel) {
  TRY(TRACED(HALO_START, "halo start", array_name(route->array),
             pack_and_vote(route, status, channel)));
  counter_add(&route->set->context->counters, MIRRORED_HALO_EXCHANGES, 1);
  return MIRRORED_OK;
}

static MirroredStatus receive(const Route *route, Channel *channel) {
  MirroredStatus status = routes_receive(route, 1, channel);
  depot_release(route->depot);
  return status;
}

static MirroredStatus receive_and_unpack(const Route *route, Channel *channel) {
  TRY(receive(route, channel));
  return route_unpack(route);
}

MirroredStatus route_finish(const Route *route, Channel *channel, MirroredStatus status) {
  if (status == MIRRORED_OK)
    return TRACED(HALO_FINISH, "halo finish", array_name(route->array),
                  receive_and_unpack(route, channel));
  (void)receive(route, channel);
  return status;
}

void route_send_nans(const Route *route) {
  Span buffer = buffer_of(route, !goes_to_ghosts(route));
  HostAccess rows;
  if (host_access_begin(&rows, buffer, MIRRORED_WRITE) != MIRRORED_OK) return;
  if (rows.data) memset(rows.data, 0xff, range_size(buffer.range));
  host_access_end(&rows);
  Channel *channel = NULL;
  if (send_packed(route, MIRRORED_HOST, &channel) == MIRRORED_OK) (void)receive(route, channel);
}
