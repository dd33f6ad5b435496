/* Running a loop over a distributed set: exchanges before it and after it, the elements that touch
 * no ghost while the first are under way, and Globals over all ranks. */
#include "base/hash.h"
#include "mesh/exchange.h"
#include "mesh/reduction.h"
#include "parloop/parloop.h"

/* The arguments that reach a distributed Dat through a map. */
typedef struct {
  Intent intent;
  size_t arguments[LOOP_MAX_OPERANDS];
} Halos;

static void find_halos(const MirroredParloop *loop, Halos *halos) {
  const Signature *signature = &loop->signature;
  Intent *intent = &halos->intent;
  intent->set = signature->set;
  intent->count = 0;
  intent->shape = signature->region;
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    intent->shape = hash_mix(hash_mix(intent->shape + argument->components) + argument->first) +
                    argument->kind + 8 * (argument->access + 8 * (uint64_t)argument->type);
    if (argument->kind != ARGUMENT_INDIRECT || !loop->bindings[i].dat->halo) continue;
    halos->arguments[intent->count] = i;
    intent->accesses[intent->count] = argument->access;
    intent->dats[intent->count++] = loop->bindings[i].dat;
  }
}

/* ---- What can fail on one rank alone, and so comes before the vote ---- */

static MirroredStatus get_ready(MirroredParloop *loop, MirroredSide side, Prepared *prepared,
                                bool *is_new) {
  *is_new = !prepared->is_agreed || !prepared_is_current(prepared, &loop->signature);
  TRY(loop_check_overlaps(loop));
  while (!prepared_is_current(prepared, &loop->signature)) TRY(prepare(loop, side, prepared));
  return loop_status(loop, loop_rehearse(loop, side));
}

/* ---- Who sends the rows of a WRITE ---- */

static MirroredStatus mark_written(const Signature *signature, const MirroredMap *map,
                                   bool *is_written) {
  HostAccess values;
  TRY(host_access_begin(&values, map_span(map), MIRRORED_READ));
  MirroredStatus status = map_check_range(map, values.data);
  if (status == MIRRORED_OK)
    status = reach_mark(&(Reach){signature->set, signature->region, map, values.data}, is_written);
  host_access_end(&values);
  return status;
}

static MirroredStatus elect_writers(const MirroredParloop *loop, size_t index, Prepared *prepared) {
  const Argument *argument = &loop->signature.arguments[index];
  const MirroredMap *map = loop->signature.maps[argument->map];
  const MirroredSet *to = map->to;
  pattern_destroy(prepared->writers[index]);
  prepared->writers[index] = NULL;
  bool *is_written = new_zeros(to->rows, sizeof *is_written);
  MirroredStatus status =
      is_written ? mark_written(&loop->signature, map, is_written) : FAIL_HOST_MEMORY("a plan");
  status = pattern_elect_writers(to->pattern, to->transport, status, to->size, is_written,
                                 &prepared->writers[index]);
  bool covers = status == MIRRORED_OK && is_written && argument_has_whole_rows(argument);
  for (size_t row = 0; covers && row < to->size; row++) covers = is_written[row];
  free(is_written);
  TRY(status);
  prepared->overwritten &= ~(UINT64_C(1) << index);
  prepared->overwritten |= (uint64_t)covers << index;
  return mirrored_private_agree(
      to->transport, exchange_set_up(loop->bindings[index].dat, prepared->writers[index], true));
}

static MirroredStatus plan_together(const MirroredParloop *loop, const Halos *halos,
                                    Prepared *prepared) {
  prepared->is_agreed = false;
  for (size_t i = 0; i < halos->intent.count; i++)
    if (halos->intent.accesses[i] == MIRRORED_WRITE)
      TRY(elect_writers(loop, halos->arguments[i], prepared));
  prepared->is_agreed = true;
  return MIRRORED_OK;
}

/* ---- The run ---- */

static void add_once(Exchange *exchange, ExchangePart part) {
  for (size_t i = 0; i < exchange->count; i++) {
    ExchangePart *other = &exchange->parts[i];
    if (other->dat->halo != part.dat->halo) continue;
    other->components = ranges_hull(other->components, part.components);
    return;
  }
  exchange->parts[exchange->count++] = part;
}

static void list_exchanges(const Signature *signature, const Halos *halos, const Prepared *prepared,
                           Exchange *before, Exchange *after) {
  const Intent *intent = &halos->intent;
  before->count = after->count = 0;
  before->channel = after->channel = NULL;
  for (size_t i = 0; i < intent->count; i++) {
    const MirroredDat *dat = intent->dats[i];
    MirroredAccess access = intent->accesses[i];
    const Argument *argument = &signature->arguments[halos->arguments[i]];
    ExchangePart part = exchange_whole_rows(dat, dat->set->pattern, access);
    if (access != MIRRORED_READ)
      part.components = (Range){argument->first, argument->first + argument->components};
    if (access == MIRRORED_WRITE) part.pattern = prepared->writers[halos->arguments[i]];
    if (access == MIRRORED_READ) {
      if (intent->stale >> i & 1) add_once(before, part);
    } else if (access != MIRRORED_READ_WRITE && dat->halo->assembly == MIRRORED_READ) {
      add_once(after, part);
    }
  }
}

static bool has_part(const Exchange *exchange, const MirroredDat *dat) {
  for (size_t i = 0; i < exchange->count; i++)
    if (exchange->parts[i].dat->halo == dat->halo) return true;
  return false;
}

/* Where there are elements, they bring the rows to the side on which the exchanges want them. */
static MirroredStatus check_ban(const MirroredParloop *loop, MirroredSide side, const Halos *halos,
                                const Exchange *before, const Exchange *after) {
  uint64_t renewed = 0;
  for (size_t i = 0; i < halos->intent.count; i++)
    if (has_part(before, halos->intent.dats[i]) || has_part(after, halos->intent.dats[i]))
      renewed |= UINT64_C(1) << halos->arguments[i];
  TRY(loop_check_ban(loop, side, renewed));
  if (loop->signature.set->size) return MIRRORED_OK;
  TRY(exchange_check_ban(before, true, false));
  return exchange_check_ban(after, false, true);
}

/* In a first run there are voters, and no rank sends a message unless all can. */
static MirroredStatus start(Exchange *exchange, Transport *voters, MirroredStatus status) {
  if (voters) return exchange_start_together(exchange, voters, status);
  return status == MIRRORED_OK ? exchange_start(exchange) : status;
}

static MirroredStatus run_elements(const MirroredParloop *loop, MirroredSide side, Exchange *before,
                                   Progress *progress) {
  TRY(loop_run_parts(loop, side, PART_INTERIOR, before->count ? PART_BOUNDARY : PARTS, progress));
  progress->has_stored = true;
  if (!before->count) return MIRRORED_OK;
  TRY(exchange_finish(before));
  return loop_run_parts(loop, side, PART_BOUNDARY, PARTS, progress);
}

static MirroredStatus reduce_globals(const MirroredParloop *loop, const Prepared *prepared,
                                     MirroredStatus status) {
  const Signature *signature = &loop->signature;
  Term terms[LOOP_MAX_OPERANDS];
  size_t count = 0;
  for (size_t i = 0; prepared->contributions && i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    if (!argument_is_reduced_global(argument)) continue;
    Span mine = signature->set->size ? prepared_contribution(prepared, signature, i) : (Span){0};
    terms[count++] =
        (Term){argument->type, argument->access,       binding_name(&loop->bindings[i]),
               mine,           loop->bindings[i].span, argument->is_located};
  }
  return count ? reduction_run(signature->set, terms, count, true, status) : status;
}

/* The ranks may have got to different steps, so none of them trusts the ghosts. */
static void give_up(Exchange *exchange) {
  exchange_abandon(exchange);
  for (size_t i = 0; i < exchange->count; i++) {
    Halo *halo = exchange->parts[i].dat->halo;
    halo_set_state(halo, false, false);
  }
}

static void lose_outputs(const MirroredParloop *loop) {
  for (size_t i = 0; i < loop->signature.count; i++) {
    const Binding *binding = &loop->bindings[i];
    if (argument_stores(&loop->signature.arguments[i]))
      span_lose(binding->dat ? binding->dat->owned->span : binding->span, binding_name(binding));
  }
}

static MirroredStatus run(const MirroredParloop *loop, MirroredSide side, const Halos *halos) {
  const Prepared *prepared = &loop->prepared[side_index(side)];
  const MirroredSet *set = loop->signature.set;
  Transport *voters = halos->intent.is_new && set_has_other_ranks(set) ? set->transport : NULL;
  Exchange before;
  Exchange after;
  list_exchanges(&loop->signature, halos, prepared, &before, &after);
  if (halos->intent.forbids_copies)
    TRY(mirrored_private_agree(set->transport, check_ban(loop, side, halos, &before, &after)));
  MirroredStatus status = MIRRORED_OK;
  for (size_t i = 0; i < after.count && status == MIRRORED_OK; i++)
    status = exchange_clear_ghosts(after.parts[i].dat, after.parts[i].access);
  status = start(&before, voters, status);
  Progress progress = {.has_stored = voters && status == MIRRORED_OK};
  if (status == MIRRORED_OK) status = run_elements(loop, side, &before, &progress);
  status = start(&after, voters, status);
  status = reduce_globals(loop, prepared, status); /* while those rows travel */
  if (status == MIRRORED_OK) status = exchange_finish(&after);
  if (voters) status = mirrored_private_agree(voters, status);
  if (status != MIRRORED_OK) {
    give_up(&before);
    give_up(&after);
    if (progress.has_stored) lose_outputs(loop);
  }
  /* The loop was their only reader. */
  for (size_t i = 0; status == MIRRORED_OK && i < before.count; i++) {
    Halo *halo = before.parts[i].dat->halo;
    halo_set_state(halo, halo_state(halo).is_fresh, false);
  }
  return status;
}

MirroredStatus loop_run_distributed(MirroredParloop *loop, MirroredSide side) {
  Prepared *prepared = &loop->prepared[side_index(side)];
  Halos halos;
  Intent *intent = &halos.intent;
  find_halos(loop, &halos);
  MirroredStatus own = get_ready(loop, side, prepared, &intent->is_new);
  MirroredStatus status = halo_consult(intent, own);
  if (own != MIRRORED_OK) return status;
  if (status == MIRRORED_OK && intent->is_new) status = plan_together(loop, &halos, prepared);
  TRY(loop_status(loop, status));

  /* The loop's own writes to a storage must not cost it ghosts that it has yet to read. */
  for (size_t i = 0; i < intent->count; i++) halo_pin(intent->dats[i]->halo);
  status = run(loop, side, &halos);
  for (size_t i = 0; i < intent->count; i++) halo_unpin(intent->dats[i]->halo);
  if (status != MIRRORED_OK && intent->is_new) prepared->is_agreed = false;
  return loop_status(loop, status);
}
