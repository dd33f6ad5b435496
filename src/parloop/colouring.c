#include "parloop/colouring.h"

#include <string.h>

#include "base/numbers.h"

enum { COLOURS_PER_PASS = 64, NO_COLOUR = MAX_COLOURS };

typedef struct {
  const Footprint *footprint;
  const size_t *order;
  size_t unit_size;
  size_t space_starts[DERIVED_MAX_MAPS];
  uint64_t *taken; /* for each row of each space: the colours of this pass that store into it */
  size_t *rows;    /* of one unit, as places in `taken` */
} Painter;

/* Lists the rows that the unit stores into, and gives their number. They are used twice, and an
 * order may leap about tables that are far larger than the cache. */
static size_t list_rows(const Painter *painter, size_t unit) {
  const Footprint *footprint = painter->footprint;
  const size_t first = unit * painter->unit_size;
  const size_t end = size_min(first + painter->unit_size, footprint->size);
  size_t *restrict next = painter->rows;
  for (size_t i = 0; i < footprint->count; i++) {
    if (footprint->spaces[i] == NO_SPACE) continue;
    const Table table = footprint->tables[i];
    const size_t start = painter->space_starts[footprint->spaces[i]];
    const bool has_own_row = i == footprint->own_space;
    for (size_t turn = first; turn < end; turn++) {
      const size_t element = table_row_of_turn(&table, painter->order, turn, end);
      for (size_t column = 0; column < table.arity; column++)
        *next++ = start + table_at(&table, element, column);
      if (has_own_row) *next++ = start + element;
    }
  }
  return (size_t)(next - painter->rows);
}

/* True if every unit now has a colour. */
static bool paint(const Painter *painter, size_t first_colour, size_t units, uint16_t *colours) {
  uint64_t *const taken = painter->taken;
  const size_t *const rows = painter->rows;
  bool is_complete = true;
  for (size_t unit = 0; unit < units; unit++) {
    if (colours[unit] != NO_COLOUR) continue;
    const size_t count = list_rows(painter, unit);
    uint64_t free_colours = UINT64_MAX;
    for (size_t i = 0; i < count; i++) free_colours &= ~taken[rows[i]];
    if (!free_colours) {
      is_complete = false;
      continue;
    }
    size_t colour = (size_t)__builtin_ctzll(free_colours);
    for (size_t i = 0; i < count; i++) taken[rows[i]] |= UINT64_C(1) << colour;
    colours[unit] = (uint16_t)(first_colour + colour);
  }
  return is_complete;
}

static void sort_by_colour(const uint16_t *colours, Colouring *colouring) {
  size_t next[MAX_COLOURS + 1] = {0};
  for (size_t unit = 0; unit < colouring->units; unit++) next[colours[unit]]++;
  for (size_t colour = 0, first = 0; colour <= MAX_COLOURS; colour++) {
    size_t end = first + next[colour];
    if (end > first)
      colouring->phases[colouring->phase_count++] = (Phase){first, end, colour == NO_COLOUR};
    next[colour] = first;
    first = end;
  }
  for (size_t unit = 0; unit < colouring->units; unit++)
    colouring->unit_order[next[colours[unit]]++] = unit;
}

void colouring_merge(Colouring *colouring, bool is_serial) {
  free(colouring->unit_order);
  colouring->unit_order = NULL;
  colouring->phase_count = 1;
  colouring->phases[0] = (Phase){0, colouring->units, is_serial};
}

MirroredStatus colouring_find(const Footprint *footprint, const size_t *order, size_t unit_size,
                              Colouring *colouring) {
  size_t units = divide_up(footprint->size, unit_size);
  *colouring = (Colouring){.unit_size = unit_size, .units = units};
  Painter painter = {.footprint = footprint, .order = order, .unit_size = unit_size};
  size_t rows = 0, element_rows = 1;
  for (size_t i = 0; i < footprint->count; i++) {
    painter.space_starts[i] = rows;
    if (footprint->spaces[i] == i) rows += footprint->tables[i].targets;
    if (footprint->spaces[i] != NO_SPACE) element_rows += footprint->tables[i].arity;
  }
  if (!rows || units < 2) {
    colouring_merge(colouring, false);
    return MIRRORED_OK;
  }

  painter.taken = new_zeros(rows, sizeof *painter.taken);
  painter.rows = new_zeros(unit_size, element_rows * sizeof *painter.rows);
  uint16_t *colours = new_zeros(units, sizeof *colours);
  colouring->unit_order = new_zeros(units, sizeof *colouring->unit_order);
  bool has_memory = painter.taken && painter.rows && colours && colouring->unit_order;
  if (has_memory) {
    for (size_t unit = 0; unit < units; unit++) colours[unit] = NO_COLOUR;
    for (size_t first = 0; first < MAX_COLOURS && !paint(&painter, first, units, colours);
         first += COLOURS_PER_PASS)
      memset(painter.taken, 0, rows * sizeof *painter.taken);
    sort_by_colour(colours, colouring);
  }
  if (!has_memory || colouring->phase_count == 1) colouring_merge(colouring, false);
  free(colours);
  free(painter.rows);
  free(painter.taken);
  return has_memory ? MIRRORED_OK : FAIL_HOST_MEMORY("colouring a loop");
}
