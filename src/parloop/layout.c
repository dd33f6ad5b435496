#include "parloop/layout.h"

#include "launch/source.h"

enum {
  MAX_GROUP_BYTES = 1 << 20, /* a CPU driver keeps a group's private values on one stack */
  LANES = 32,                /* GCC unrolls a loop of 16 or fewer before it could vectorise it */
  SLOT_ALIGNMENT = 16,
  LOCATED_BYTES = 16, /* at most, for a value and its place */
};

static bool may_share_own_row(const Signature *signature, const Argument *indirect) {
  if (signature->maps[indirect->map]->to != set_base(signature->set)) return false;
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *other = &signature->arguments[i];
    if (other->kind == ARGUMENT_DIRECT && access_is_reduction(other->access) &&
        other->access == indirect->access && other->type == indirect->type)
      return true;
  }
  return false;
}

static void find_conflicts(const Signature *signature, Layout *layout) {
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    if (argument->kind != ARGUMENT_INDIRECT || !argument_stores(argument)) continue;
    layout->stored_maps |= UINT64_C(1) << argument->map;
    layout->shares_own_row = layout->shares_own_row || may_share_own_row(signature, argument);
  }
}

static bool may_conflict(const Layout *layout, const Argument *argument) {
  if (argument->kind == ARGUMENT_INDIRECT) return argument_stores(argument);
  return argument->kind == ARGUMENT_DIRECT && layout->shares_own_row &&
         access_is_reduction(argument->access);
}

bool layout_is_atomic(const Layout *layout, const Argument *argument) {
  return layout->strategy == STRATEGY_ATOMICS && may_conflict(layout, argument);
}

static bool has_atomics_for(const Executor *executor, const Argument *argument) {
  size_t size = type_info(type_info(argument->type)->part)->size;
  return access_is_reduction(argument->access) &&
         (size == 4 || (size == 8 && executor_properties(executor)->has_atomics64));
}

static Strategy choose_strategy(const Signature *signature, const Executor *executor,
                                const Layout *layout) {
  if (executor->strategy == STRATEGY_BLOCKS) return STRATEGY_BLOCKS;
  if (!layout->stored_maps) return STRATEGY_ATOMICS;
  if (signature->set->context->options.deterministic) return STRATEGY_COLOURS;
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    if (may_conflict(layout, argument) && !has_atomics_for(executor, argument))
      return STRATEGY_COLOURS;
  }
  return executor->strategy;
}

/* An element that reads what an earlier one stored cannot be in a batch with it, and a batch
 * gathers without looking at the rows. */
static bool allows_batches(const Signature *signature) {
  if (signature->set->extrusion) return false;
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    if (argument->kind == ARGUMENT_INDIRECT && argument->access == MIRRORED_READ_WRITE)
      return false;
    if (argument_skips(signature, argument) && argument_loads(argument)) return false;
  }
  return true;
}

static bool has_doubles_alone(const Signature *signature) {
  for (size_t i = 0; i < signature->count; i++)
    if (argument_is_dat(&signature->arguments[i]) &&
        signature->arguments[i].type != MIRRORED_FLOAT64)
      return false;
  return true;
}

/* The cells of a column share its row of a direct argument. */
static bool allows_spreading(const Signature *signature) {
  for (size_t i = 0; i < signature->count; i++)
    if (signature->arguments[i].kind == ARGUMENT_DIRECT &&
        argument_stores(&signature->arguments[i]))
      return false;
  return signature->set->extrusion != NULL;
}

static MirroredStatus place_operands(const Signature *signature, Layout *layout) {
  const MirroredSet *set = signature->set;
  const bool has_layers = set->extrusion && set->extrusion->columns;
  bool needs_element = has_layers;
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    needs_element |= argument->kind == ARGUMENT_DIRECT || argument->kind == ARGUMENT_ELEMENT;
    const size_t bytes =
        argument->is_located ? argument->components * LOCATED_BYTES : argument_bytes(argument);
    layout->slot_offsets[i] = layout->slot_bytes;
    if (argument_is_reduced_global(argument))
      layout->slot_bytes += round_up(size_max(bytes, 1), SLOT_ALIGNMENT);
  }
  const bool has_order = needs_element && (signature->map_count || set->elements);
  const bool orders_blocks = layout->strategy == STRATEGY_BLOCKS && layout->stored_maps;
  layout->operands = signature->count + signature->map_count;
  layout->order_operand = has_order ? layout->operands++ : NO_OPERAND;
  layout->block_order_operand = orders_blocks ? layout->operands++ : NO_OPERAND;
  layout->partials_operand = layout->slot_bytes ? layout->operands++ : NO_OPERAND;
  layout->layers_operand = has_layers ? layout->operands++ : NO_OPERAND;
  layout->scratch_operand = layout->scratch_bytes ? layout->operands++ : NO_OPERAND;
  if (layout->operands <= LAUNCH_MAX_BUFFERS) return MIRRORED_OK;
  return FAIL_ARGUMENT("with uneven layers, a reduced Global and a large argument, a loop has at "
                       "most %d arguments and distinct maps together",
                       LOOP_MAX_OPERANDS - 1);
}

MirroredStatus layout_choose(const Signature *signature, const Executor *executor, Element *element,
                             Layout *layout) {
  for (size_t i = 0; i < signature->count; i++)
    TRY_IN(source_check_type(executor, signature->arguments[i].type), "argument %zu", i);
  *layout = (Layout){.group_size = executor->group_size};
  size_t stack_bytes = 0;
  TRY(layout_place_values(signature, element, layout, &stack_bytes));

  find_conflicts(signature, layout);
  layout->strategy = choose_strategy(signature, executor, layout);
  layout->spreads_columns = layout->strategy == STRATEGY_ATOMICS && allows_spreading(signature);
  bool has_batches =
      layout->strategy == STRATEGY_BLOCKS && layout->is_small && allows_batches(signature);
  layout->lanes = has_batches ? LANES : 1;
  layout->has_doubles_alone = has_batches && has_doubles_alone(signature);
  element->unrolls = layout->strategy == STRATEGY_BLOCKS && layout->is_small;
  while (layout->group_size * stack_bytes > MAX_GROUP_BYTES ||
         layout->group_size * layout->scratch_bytes > MAX_SCRATCH_BYTES)
    layout->group_size /= 2;
  return place_operands(signature, layout);
}
