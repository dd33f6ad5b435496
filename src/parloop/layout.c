#include "parloop/layout.h"

#include "launch/source.h"

enum {
  MAX_ELEMENT_BYTES = 512 << 10, /* well within a thread's stack */
  MAX_GROUP_BYTES = 1 << 20,     /* a CPU driver keeps all of a group's private values on one */
  MAX_COPIED_GLOBAL = 64, /* values; a larger one is read where it is, if the kernel allows */
  MAX_SMALL_WIDTH = 96,   /* values of an element; more do not gain from vector lanes */
  LANES = 32,             /* GCC unrolls a loop of 16 or fewer before it could vectorise it */
  SLOT_ALIGNMENT = 16,
};

static bool may_share_own_row(const Signature *signature, const Argument *indirect) {
  if (signature->maps[indirect->map]->to != signature->set) return false;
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

/* An element that reads what an earlier one stored cannot be in a batch with it. */
static bool allows_batches(const Signature *signature) {
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    if (argument->kind == ARGUMENT_INDIRECT && argument->access == MIRRORED_READ_WRITE)
      return false;
  }
  return true;
}

static void place_operands(const Signature *signature, Layout *layout) {
  bool has_direct = false;
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    has_direct = has_direct || argument->kind == ARGUMENT_DIRECT;
    layout->slot_offsets[i] = layout->slot_bytes;
    if (argument_is_reduced_global(argument))
      layout->slot_bytes += round_up(size_max(argument_bytes(argument), 1), SLOT_ALIGNMENT);
  }
  bool orders_blocks = layout->strategy == STRATEGY_BLOCKS && layout->stored_maps;
  layout->operands = signature->count + signature->map_count;
  layout->order_operand = has_direct && signature->map_count ? layout->operands++ : NO_OPERAND;
  layout->block_order_operand = orders_blocks ? layout->operands++ : NO_OPERAND;
  layout->partials_operand = layout->slot_bytes ? layout->operands++ : NO_OPERAND;
}

static bool is_table(const Argument *argument) {
  return argument->kind == ARGUMENT_GLOBAL && argument->access == MIRRORED_READ &&
         argument->components > MAX_COPIED_GLOBAL;
}

static const char table_remedy[] =
    "; a READ Global has no limit if its parameter is const, and is only subscripted in a kernel "
    "that has no prototype";

static ElementArgument describe(const Argument *argument, const Element *element, size_t index) {
  return (ElementArgument){.type = argument->type,
                           .rows = argument->kind == ARGUMENT_INDIRECT ? argument->rows : 0,
                           .components = argument->components,
                           .is_in_buffer =
                               is_table(argument) && element_reads_in_buffer(element, index)};
}

MirroredStatus layout_choose(const Signature *signature, const Executor *executor, Element *element,
                             Layout *layout) {
  size_t width = 0;
  size_t bytes = 0;
  element->count = signature->count;
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    TRY_IN(source_check_type(executor, argument->type), "argument %zu", i);
    element->arguments[i] = describe(argument, element, i);
    if (element->arguments[i].is_in_buffer) continue;
    size_t row_bytes = argument->components * type_info(argument->type)->size;
    if (row_bytes > (MAX_ELEMENT_BYTES - bytes) / argument->rows)
      return FAIL_ARGUMENT("argument %zu: with its %zu by %zu values, one element's arguments pass "
                           "the limit of %d KiB%s",
                           i, argument->rows, argument->components, MAX_ELEMENT_BYTES >> 10,
                           is_table(argument) ? table_remedy : "");
    width += argument_width(argument);
    bytes += argument_bytes(argument);
  }

  *layout = (Layout){.group_size = executor->group_size, .is_small = width <= MAX_SMALL_WIDTH};
  find_conflicts(signature, layout);
  layout->strategy = choose_strategy(signature, executor, layout);
  bool has_batches =
      layout->strategy == STRATEGY_BLOCKS && layout->is_small && allows_batches(signature);
  layout->lanes = has_batches ? LANES : 1;
  element->unrolls = layout->strategy == STRATEGY_BLOCKS && layout->is_small;
  while (layout->group_size * bytes > MAX_GROUP_BYTES) layout->group_size /= 2;
  place_operands(signature, layout);
  return MIRRORED_OK;
}
