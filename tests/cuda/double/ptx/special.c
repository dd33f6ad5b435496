/* Special registers. */
#include "decode.h"
#include "machine.h"

/* The mode is the axis. */
COMPUTE(thread_id, thread->id[in->mode])
COMPUTE(block_size, thread->machine->launch->block[in->mode])
COMPUTE(block_id, thread->machine->block[in->mode])
COMPUTE(grid_size, thread->machine->launch->grid[in->mode])
COMPUTE(lane_id, thread->index % WARP)
COMPUTE(warp_id, thread->index / WARP)
COMPUTE(lane_equal, UINT64_C(1) << thread->index % WARP)
COMPUTE(lanes_below, low_bits(thread->index % WARP))
COMPUTE(lanes_up_to, low_bits(thread->index % WARP + 1))
COMPUTE(lanes_above, ~low_bits(thread->index % WARP + 1))
COMPUTE(lanes_from, ~low_bits(thread->index % WARP))
COMPUTE(dynamic_shared_size, thread->machine->launch->dynamic_shared_bytes)

bool ptx_parse_special(Parser *parser, uint32_t *slot) {
  static const struct {
    const char *name;
    Handler *run;
    bool has_axes;
  } specials[] = {
      {"%tid", thread_id, true},
      {"%ntid", block_size, true},
      {"%ctaid", block_id, true},
      {"%nctaid", grid_size, true},
      {"%laneid", lane_id, false},
      {"%warpid", warp_id, false},
      {"%lanemask_eq", lane_equal, false},
      {"%lanemask_lt", lanes_below, false},
      {"%lanemask_le", lanes_up_to, false},
      {"%lanemask_gt", lanes_above, false},
      {"%lanemask_ge", lanes_from, false},
      {"%dynamic_smem_size", dynamic_shared_size, false},
  };
  if (parser->token->text[0] != '%' || ptx_find(parser, parser->token->text)) return false;
  for (size_t i = 0; i < COUNT(specials); i++) {
    if (!ptx_accept(parser, specials[i].name)) continue;
    Instruction *in = ptx_append(parser, specials[i].run);
    if (specials[i].has_axes) {
      in->mode = ptx_accept(parser, ".z") ? 2 : ptx_accept(parser, ".y");
      if (!in->mode) ptx_expect(parser, ".x");
    }
    *slot = in->slot[0] = (uint32_t)parser->object->function.slots++;
    return true;
  }
  return false;
}
