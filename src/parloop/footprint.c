#include "parloop/footprint.h"

#include "mesh/reach.h"

static bool needs_stand_in(const LoopMaps *loop, size_t i) {
  return loop->set->base || loop->maps[i]->allows_negative;
}

static size_t height_of(const LoopMaps *loop, size_t element) {
  return column_height(extrusion_column(loop->set->extrusion, element));
}

/* Negative if the entry names no row. */
static int64_t entry_of(const LoopMaps *loop, size_t i, size_t element, size_t entry) {
  const MirroredMap *map = loop->maps[i];
  if (!height_of(loop, element)) return -1;
  return integer_load(loop->values[i], map->values->type, element * map_width(map) + entry);
}

static size_t row_above(const MirroredMap *map, size_t entry, int64_t value, size_t step,
                        size_t height) {
  return (size_t)(value + map->offsets[entry] * map_growth(map, entry, step, height));
}

/* ---- Stacks: the rows that one entry of an extruded map passes through, joined where they meet.
 * Two columns can conflict only in a stack that both store into. ---- */

/* The last row stands for its stack, so that is a ghost if any of them is. */
static size_t top_of_stack(size_t *stacks, size_t row) {
  while (stacks[row] != row) row = stacks[row] = stacks[stacks[row]];
  return row;
}

static void join_stacks(const LoopMaps *loop, size_t i, size_t *stacks) {
  const MirroredMap *map = loop->maps[i];
  for (size_t turn = 0; turn < loop->set->size; turn++) {
    const size_t element = set_element(loop->set, turn), height = height_of(loop, element);
    for (size_t entry = 0; entry < map->arity; entry++) {
      const int64_t value = entry_of(loop, i, element, entry);
      for (size_t step = 1; value >= 0 && map->offsets[entry] && step < height; step++) {
        const size_t a = top_of_stack(stacks, (size_t)value);
        const size_t b = top_of_stack(stacks, row_above(map, entry, value, step, height));
        stacks[size_min(a, b)] = size_max(a, b);
      }
    }
  }
}

/* Leaves *stacks NULL if no extruded map stores into that space. */
static MirroredStatus find_stacks(const LoopMaps *loop, const Footprint *footprint, size_t space,
                                  size_t **stacks) {
  const size_t rows = loop->maps[space]->to->rows;
  for (size_t i = 0; i < loop->count; i++) {
    if (footprint->spaces[i] != space || !loop->maps[i]->extrusion) continue;
    if (!*stacks) {
      *stacks = new_zeros(rows, sizeof **stacks);
      if (!*stacks) return FAIL_HOST_MEMORY("planning a loop");
      for (size_t row = 0; row < rows; row++) (*stacks)[row] = row;
    }
    join_stacks(loop, i, *stacks);
  }
  return MIRRORED_OK;
}

/* ---- Tables that stand in for maps ---- */

/* Of the rows that an entry passes through, the last is a ghost if any is. */
static size_t last_row_of(const LoopMaps *loop, size_t i, size_t element, size_t entry) {
  const MirroredMap *map = loop->maps[i];
  const int64_t value = entry_of(loop, i, element, entry);
  if (value < 0 || !map->extrusion) return value < 0 ? NO_ROW : (size_t)value;
  const int64_t height = (int64_t)height_of(loop, element);
  const int64_t least = map->extrusion->is_periodic ? -(map->quotients[entry] % height) : 0;
  const int64_t offset = map->offsets[entry];
  return (size_t)(value + offset * (offset < 0 ? least : least + height - 1));
}

/* In place of no row comes another of the element's; or, if it has none, any that is owned. */
static void fill_row(const LoopMaps *loop, size_t i, size_t turn, size_t *stacks,
                     const Table *table, void *values) {
  const MirroredMap *map = loop->maps[i];
  const size_t element = set_element(loop->set, turn);
  size_t spare = NO_ROW;
  for (size_t entry = 0; entry < map_width(map) && spare == NO_ROW; entry++)
    spare = last_row_of(loop, i, element, entry);
  if (spare == NO_ROW) spare = map->to->size ? turn % map->to->size : 0;
  for (size_t entry = 0; entry < table->arity; entry++) {
    size_t row = entry < map_width(map) ? last_row_of(loop, i, element, entry) : element;
    if (row == NO_ROW) row = spare;
    if (stacks && map->to->rows) row = top_of_stack(stacks, row);
    index_store(values, table->is_wide, turn * table->arity + entry, row);
  }
}

/* The planner numbers a subset's elements from 0, so an element's own row becomes one more entry.
 */
static MirroredStatus make_stand_in(const LoopMaps *loop, size_t i, size_t *stacks,
                                    Footprint *footprint) {
  const MirroredMap *map = loop->maps[i];
  const bool has_own_row =
      loop->shares_own_row && map->to == loop->set->base && footprint->spaces[i] != NO_SPACE;
  Table *table = &footprint->tables[i];
  *table = (Table){NULL, (uint64_t)map->to->rows > UINT32_MAX, loop->set->size,
                   map_width(map) + has_own_row, size_max(map->to->rows, 1)};
  void *values = new_zeros(table->rows * table->arity, table->is_wide ? 8 : 4);
  if (!values) return FAIL_HOST_MEMORY("planning a loop");
  table->values = values;
  for (size_t turn = 0; turn < table->rows; turn++) fill_row(loop, i, turn, stacks, table, values);
  return MIRRORED_OK;
}

static MirroredStatus make_stand_ins(const LoopMaps *loop, size_t space, Footprint *footprint) {
  size_t *stacks = NULL;
  MirroredStatus status =
      space == NO_SPACE ? MIRRORED_OK : find_stacks(loop, footprint, space, &stacks);
  for (size_t i = 0; i < loop->count && status == MIRRORED_OK; i++)
    if (footprint->spaces[i] == space && needs_stand_in(loop, i))
      status = make_stand_in(loop, i, stacks, footprint);
  free(stacks);
  return status;
}

MirroredStatus footprint_find(const LoopMaps *loop, Footprint *footprint) {
  const MirroredSet *set = loop->set;
  *footprint = (Footprint){.size = set->size,
                           .layers = set->extrusion ? set->extrusion->most_layers : 0,
                           .count = loop->count,
                           .own_space = NO_SPACE};
  for (size_t i = 0; i < loop->count; i++) {
    const MirroredMap *map = loop->maps[i];
    if (!needs_stand_in(loop, i)) footprint->tables[i] = map_table(map, loop->values[i]);
    footprint->ghosts[i] = map->to->rows - map->to->size;
    footprint->spaces[i] = NO_SPACE;
    if (!(loop->stored_maps >> i & 1)) continue;
    size_t space = 0;
    while (!(loop->stored_maps >> space & 1) || loop->maps[space]->to != map->to) space++;
    footprint->spaces[i] = space;
    if (loop->shares_own_row && map->to == set) footprint->own_space = space;
  }
  for (size_t i = 0; i < loop->count; i++)
    if (footprint->spaces[i] == i) TRY(make_stand_ins(loop, i, footprint));
  return make_stand_ins(loop, NO_SPACE, footprint);
}

void footprint_free(const LoopMaps *loop, Footprint *footprint) {
  for (size_t i = 0; i < loop->count; i++)
    if (needs_stand_in(loop, i)) free((void *)footprint->tables[i].values);
}
