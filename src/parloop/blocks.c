#include "parloop/blocks.h"

typedef struct {
  const MirroredParloop *loop;
  const Prepared *prepared;
  Range elements; /* of the base, from the set's first to its last: the rows of the pass */
  Cut cuts[LAUNCH_MAX_BUFFERS];
  uint64_t words[WORD_COUNT];
} Blocks;

/* How many of the set's elements come before that row of the pass. With no maps, a plan keeps them
 * in ascending order. */
static size_t turn_at(const Blocks *blocks, size_t row) {
  const MirroredSet *set = blocks->loop->signature.set;
  Range turns = {0, set->size};
  if (!set->elements) return row;
  while (!range_is_empty(turns)) {
    size_t middle = turns.begin + range_size(turns) / 2;
    if (set->elements[middle] < blocks->elements.begin + row) {
      turns.begin = middle + 1;
    } else {
      turns.end = middle;
    }
  }
  return turns.begin;
}

static Range locate_order(const void *user, Range rows) {
  const Blocks *blocks = user;
  const size_t bytes = blocks->cuts[blocks->prepared->layout.order_operand].row_bytes;
  return (Range){turn_at(blocks, rows.begin) * bytes, turn_at(blocks, rows.end) * bytes};
}

static void cut_rows(Blocks *blocks, Job *job, size_t operand, size_t row_bytes) {
  Range *range = &job->operands[operand].hold.range;
  *range = (Range){range->begin + blocks->elements.begin * row_bytes,
                   range->begin + blocks->elements.end * row_bytes};
  blocks->cuts[operand].row_bytes = row_bytes;
}

static void cut_operands(const MirroredParloop *loop, const Prepared *prepared, Job *job,
                         Blocks *blocks) {
  const Signature *signature = &loop->signature;
  const MirroredSet *set = signature->set;
  const Layout *layout = &prepared->layout;
  *blocks = (Blocks){.loop = loop,
                     .prepared = prepared,
                     .elements = {set_element(set, 0), set_element(set, set->size - 1) + 1}};
  for (size_t i = 0; i < signature->count; i++) {
    const Argument *argument = &signature->arguments[i];
    if (argument_is_dat(argument))
      cut_rows(blocks, job, i, argument->stride * type_info(argument->type)->size);
  }
  if (layout->layers_operand != NO_OPERAND)
    cut_rows(blocks, job, layout->layers_operand, 2 * sizeof(int32_t));
  if (layout->order_operand != NO_OPERAND)
    blocks->cuts[layout->order_operand] =
        (Cut){type_info(prepared->plan->order->type)->size, locate_order, blocks};
}

/* A block has no more units than the whole loop, so the work space is enough. They shrink with it,
 * so that as many threads are busy. */
static MirroredStatus launch_block(Job *job, Range rows, void *user) {
  enum { UNIT_STEP = 64 };
  Blocks *blocks = user;
  const size_t size = blocks->loop->signature.set->size;
  const size_t turns = turn_at(blocks, rows.end) - turn_at(blocks, rows.begin);
  if (!turns) return MIRRORED_OK;
  const size_t whole_unit = blocks->prepared->plan->parts[PART_INTERIOR].unit_size;
  const size_t shrunk = divide_up(turns, divide_up(size, whole_unit));
  const size_t unit = size_min(whole_unit, round_up(shrunk, UNIT_STEP));
  blocks->words[WORD_ORIGIN] = blocks->elements.begin + rows.begin;
  blocks->words[WORD_SIZE] = turns;
  blocks->words[WORD_BLOCK_SIZE] = unit;
  TRY(loop_launch_phase(blocks->prepared, (Phase){0, divide_up(turns, unit), false}, blocks->words,
                        job));
  if (rows.end < range_size(blocks->elements)) return MIRRORED_OK;
  return loop_launch_finish(blocks->loop, blocks->prepared, blocks->words, job);
}

MirroredStatus loop_run_in_blocks(const MirroredParloop *loop, const Prepared *prepared, Job *job) {
  Blocks blocks;
  cut_operands(loop, prepared, job, &blocks);
  loop_start_words(loop, prepared, blocks.words);
  return job_run_in_blocks(job, range_size(blocks.elements), blocks.cuts, launch_block, &blocks);
}

MirroredStatus loop_check_blocks(const MirroredParloop *loop, const Prepared *prepared, Job *job) {
  Blocks blocks;
  cut_operands(loop, prepared, job, &blocks);
  return job_check_blocks(job, range_size(blocks.elements), blocks.cuts);
}
