/* The work of a loop's first run on a side, and of the first run after a write to a map. */
#include "mesh/reduction.h"
#include "parloop/parloop.h"

enum { MAX_SLOTS = 1024, MAX_PARTIAL_BYTES = 16 << 20, MAX_ALL_SCRATCH_BYTES = 256 << 20 };

/* Notes the oldest version that was seen of each map, so that no later one goes unchecked. */
static MirroredStatus check_maps(const MirroredParloop *loop, Prepared *prepared) {
  const Signature *signature = &loop->signature;
  for (size_t i = 0; i < signature->map_count; i++) prepared->versions[i] = UINT64_MAX;
  prepared->overwritten = 0;
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    MapFacts facts = {.covers = !signature->set->base};
    if (argument->kind == ARGUMENT_INDIRECT) {
      MirroredStatus status = map_check(signature->maps[argument->map], signature->set,
                                        signature->region, argument->access, &facts);
      if (status != MIRRORED_OK && argument->columns)
        error_prefix("matrix \"%s\"", dat_label(loop->bindings[i].dat));
      TRY(argument_status(loop, i, status));
      uint64_t *version = &prepared->versions[argument->map];
      if (facts.version < *version) *version = facts.version;
    }
    if (argument->access == MIRRORED_WRITE && facts.covers && argument_has_whole_rows(argument))
      prepared->overwritten |= UINT64_C(1) << i;
  }
  return MIRRORED_OK;
}

size_t prepared_groups(const Prepared *prepared, Phase phase) {
  size_t groups =
      divide_up((phase.end - phase.first) * prepared->spread, prepared->layout.group_size);
  return size_min(groups, phase.is_serial ? 1 : prepared->max_groups);
}

/* Each group has a slot for partial results, and each worker a place in the scratch. */
static MirroredStatus make_work_space(MirroredContext *context, const Executor *executor,
                                      Prepared *prepared) {
  const Layout *layout = &prepared->layout;
  const size_t scratch_bytes = layout->scratch_bytes * layout->group_size;
  const size_t share = context_work_space(context);
  size_t most = executor_properties(executor)->max_groups;
  if (layout->slot_bytes)
    most = size_min(size_min(most, MAX_SLOTS),
                    size_min(MAX_PARTIAL_BYTES, share) / layout->slot_bytes);
  if (scratch_bytes) most = size_min(most, size_min(MAX_ALL_SCRATCH_BYTES, share) / scratch_bytes);
  if (scratch_bytes && executor_properties(executor)->is_cpu)
    most = size_min(most, plan_threads(context, executor));
  prepared->max_groups = size_max(most, 1);
  size_t groups = 1, units = 1;
  for (size_t i = 0; i < prepared->plan->phase_count; i++) {
    const Phase phase = prepared->plan->phases[i];
    groups = size_max(groups, prepared_groups(prepared, phase));
    units = size_max(units, (phase.end - phase.first) * prepared->spread);
  }
  const size_t busy_workers = size_min(groups * layout->group_size, units);
  if (scratch_bytes)
    TRY(storage_create(context, busy_workers * layout->scratch_bytes, &prepared->scratch));
  if (!layout->slot_bytes) return MIRRORED_OK;
  return storage_create(context, groups * layout->slot_bytes, &prepared->partials);
}

/* A plan serves one side, so the host need not keep what a device has. Under a ban the run may yet
 * be refused, and must then have copied nothing. Where memory is short, it is for the run to find
 * whether all of the loop fits, before anything is evicted. */
static MirroredStatus move_to(MirroredSide side, MirroredArray *array) {
  if (!array || side == MIRRORED_HOST) return MIRRORED_OK;
  MirroredContext *context = array_context(array);
  const size_t unused = context->pools[side_index(side)].limit -
                        counter_get(&context->counters, MIRRORED_DEVICE_BYTES_USED);
  if (context_forbids_copies(context) || range_size(array->span.range) > unused) return MIRRORED_OK;
  return mirrored_array_drop(array, MIRRORED_HOST);
}

/* As many workers as the tallest column has cells would leave most of them idle in the others. */
static size_t choose_spread(const Signature *signature) {
  const Extrusion *extrusion = signature->set->extrusion;
  const Range steps = region_steps(extrusion, signature->region, extrusion->mean_layers);
  return size_max(range_size(steps), 1);
}

static MirroredStatus adopt_plan(const Signature *signature, MirroredSide side,
                                 Prepared *prepared) {
  const Plan *plan = prepared->plan;
  MirroredContext *context = signature->set->context;
  for (size_t i = 0; i < signature->map_count; i++) {
    MirroredArray *copy = plan_map(plan, signature->maps[i]);
    prepared->maps[i] = copy ? copy->span : map_span(signature->maps[i]);
    TRY(move_to(side, copy));
  }
  if (prepared->layout.order_operand != NO_OPERAND) TRY(move_to(side, plan->order));
  TRY(move_to(side, plan->block_order));
  prepared->spread = prepared->layout.spreads_columns ? choose_spread(signature) : 1;
  size_t slot_bytes = prepared->layout.slot_bytes;
  if (slot_bytes && set_has_other_ranks(signature->set))
    TRY(storage_create(context, slot_bytes, &prepared->contributions));
  return make_work_space(context, context_executor(context, side), prepared);
}

Span prepared_contribution(const Prepared *prepared, const Signature *signature, size_t argument) {
  size_t offset = prepared->layout.slot_offsets[argument];
  return (Span){prepared->contributions,
                {offset, offset + argument_bytes(&signature->arguments[argument])}};
}

static void forget_plan(Prepared *prepared) {
  plan_release(prepared->plan);
  storage_release(prepared->partials);
  storage_release(prepared->scratch);
  prepared->plan = NULL;
  storage_release(prepared->contributions);
  prepared->partials = prepared->scratch = prepared->contributions = NULL;
  prepared->is_agreed = false;
  for (size_t i = 0; i < COUNT_OF(prepared->writers); i++) {
    pattern_destroy(prepared->writers[i]);
    prepared->writers[i] = NULL;
  }
}

MirroredStatus prepare(const MirroredParloop *loop, MirroredSide side, Prepared *prepared) {
  const Signature *signature = &loop->signature;
  Executor *executor = context_executor(signature->set->context, side);
  if (!prepared->kernels.run) TRY(loop_status(loop, loop_compile(loop, executor, prepared)));
  forget_plan(prepared);
  TRY(check_maps(loop, prepared));
  MirroredStatus status =
      plan_get(signature, prepared->versions, &prepared->layout, side, &prepared->plan);
  if (prepared->plan) status = adopt_plan(signature, side, prepared);
  if (status != MIRRORED_OK) forget_plan(prepared);
  return loop_status(loop, status);
}

bool prepared_is_current(const Prepared *prepared, const Signature *signature) {
  if (!prepared->plan) return false;
  for (size_t i = 0; i < signature->map_count; i++)
    if (prepared->versions[i] != map_version(signature->maps[i])) return false;
  return true;
}

void prepared_clear(Prepared *prepared) {
  forget_plan(prepared);
  prepared->kernels = (Kernels){0};
}
