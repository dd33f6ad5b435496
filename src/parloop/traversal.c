#include "parloop/traversal.h"

#include <string.h>

#include "base/hash.h"
#include "base/numbers.h"
#include "base/pages.h"

enum {
  BLOCKS_PER_THREAD = 16, /* so that each of a few colours still has work for every thread */
  MAX_BLOCK_SIZE = 65536,
  MIN_BLOCK_ENTRIES = 2048, /* map values: less work is not worth handing to another thread */
  BLOCK_MULTIPLE = 32,      /* whole batches */
  MIN_REORDERED_SIZE = 4096,
  WINDOW = 1024, /* elements whose rows are taken to stay in the cache together */
  MOST_WINDOWS = 256,
  LINE_ROWS = 8, /* rows that are taken to share a cache line */
};

static const double tolerable_slowdown = 1.25;
static const double least_gain = 1.15; /* for which a later order replaces an earlier one */

static size_t entries_per_element(const Footprint *footprint) {
  size_t entries = 0;
  for (size_t i = 0; i < footprint->count; i++) entries += footprint->tables[i].arity;
  return entries;
}

static size_t choose_block_size(const Footprint *footprint, size_t threads) {
  size_t least = MIN_BLOCK_ENTRIES / size_max(entries_per_element(footprint), 4) /
                 size_max(footprint->layers, 1);
  size_t blocks = BLOCKS_PER_THREAD * threads;
  blocks *= size_max(divide_up(footprint->size, blocks * MAX_BLOCK_SIZE), 1);
  size_t size = size_max(divide_up(footprint->size, blocks), size_max(least, 1));
  return footprint->layers ? size : round_up(size, BLOCK_MULTIPLE);
}

/* ---- The cost of an order ---- */

/* The cache lines of the table's targets that a pass must fetch. With no values, those of the
 * elements' own rows. A long pass is judged by one window of each stretch. */
static MirroredStatus count_lines(const Table *table, const size_t *order, size_t *lines) {
  uint16_t *last_window = new_zeros(divide_up(table->targets, LINE_ROWS), sizeof *last_window);
  if (!last_window) return FAIL_HOST_MEMORY("planning a loop");
  const size_t windows = divide_up(table->rows, WINDOW), stretch = divide_up(windows, MOST_WINDOWS);
  size_t fetched = 0, turns = 0;
  for (size_t i = 0; i * stretch < windows; i++) {
    const size_t first = (i * stretch + hash_mix(i) % stretch) * WINDOW;
    const size_t end = size_min(first + WINDOW, table->rows);
    for (size_t turn = first; turn < end; turn++, turns++) {
      size_t element = table_row_of_turn(table, order, turn, end);
      for (size_t column = 0; column < table->arity; column++) {
        size_t line = (table->values ? table_at(table, element, column) : element) / LINE_ROWS;
        fetched += last_window[line] != i + 1;
        last_window[line] = (uint16_t)(i + 1);
      }
    }
  }
  free(last_window);
  *lines += (size_t)((double)fetched * ((double)table->rows / (double)size_max(turns, 1)));
  return MIRRORED_OK;
}

/* The time of the phases, as a multiple of the time with no thread idle. */
static double find_slowdown(const Colouring *colouring, size_t threads) {
  size_t steps = 0;
  for (size_t i = 0; i < colouring->phase_count; i++) {
    const Phase *phase = &colouring->phases[i];
    steps += divide_up(phase->end - phase->first, phase->is_serial ? 1 : threads);
  }
  return (double)steps / (double)size_max(divide_up(colouring->units, threads), 1);
}

typedef struct {
  const Footprint *footprint;
  Strategy strategy;
  size_t threads;
} Problem;

typedef struct {
  Traversal traversal;
  double cost;      /* until it is coloured, the least that this can be */
  bool is_coloured; /* which is slow for a poor order, and so waits until that might be chosen */
  bool is_local;    /* few lines are fetched twice */
  bool is_good;     /* so that no other order need be tried */
} Candidate;

/* Elements are coloured once their order is settled, since any order suits that. */
static MirroredStatus colour_blocks(const Problem *problem, const size_t *order,
                                    Colouring *colouring) {
  if (problem->strategy != STRATEGY_BLOCKS) {
    *colouring = (Colouring){.unit_size = 1, .units = problem->footprint->size};
    colouring_merge(colouring, false);
    return MIRRORED_OK;
  }
  TRY(colouring_find(problem->footprint, order,
                     choose_block_size(problem->footprint, problem->threads), colouring));
  bool launches_outweigh_gain = colouring->phase_count * 3 > colouring->units * 2;
  if (colouring->phase_count > 1 && (problem->threads == 1 || launches_outweigh_gain))
    colouring_merge(colouring, true);
  return MIRRORED_OK;
}

static MirroredStatus colour(const Problem *problem, Candidate *candidate) {
  if (candidate->is_coloured) return MIRRORED_OK;
  TRY(colour_blocks(problem, candidate->traversal.order, &candidate->traversal.colouring));
  const double slowdown = find_slowdown(&candidate->traversal.colouring, problem->threads);
  candidate->cost *= slowdown;
  candidate->is_coloured = true;
  candidate->is_good = candidate->is_local && slowdown <= tolerable_slowdown;
  return MIRRORED_OK;
}

static MirroredStatus assess(const Problem *problem, Candidate *candidate) {
  const Footprint *footprint = problem->footprint;
  const size_t *order = candidate->traversal.order;
  size_t lines = 0;
  for (size_t i = 0; i < footprint->count; i++)
    TRY(count_lines(&footprint->tables[i], order, &lines));
  size_t entries = footprint->size * entries_per_element(footprint);
  candidate->is_local = lines <= 2 * entries / LINE_ROWS;

  Table own_rows = {.rows = footprint->size, .arity = 1, .targets = footprint->size};
  TRY(count_lines(&own_rows, order, &lines));
  candidate->cost = (double)(entries + footprint->size) / 2 + (double)lines;
  return candidate->is_local ? colour(problem, candidate) : MIRRORED_OK;
}

/* ---- Choosing ---- */

/* The table to sort by: one that stores, since its conflicts matter too, and the widest of them. */
static const Table *leading_table(const Footprint *footprint) {
  size_t best = 0;
  for (size_t i = 1; i < footprint->count; i++) {
    int stores_more = (footprint->spaces[i] != NO_SPACE) - (footprint->spaces[best] != NO_SPACE);
    if (stores_more ? stores_more > 0 : footprint->tables[i].arity > footprint->tables[best].arity)
      best = i;
  }
  return &footprint->tables[best];
}

typedef enum { BY_LEAST_TARGET, BY_WALK, SORTS } Sort;

static MirroredStatus sort_and_assess(const Problem *problem, Sort sort, Candidate *candidate) {
  size_t *order = candidate->traversal.order =
      pages_allocate(problem->footprint->size * sizeof *order);
  if (!order) return FAIL_HOST_MEMORY("planning a loop");
  const Table *table = leading_table(problem->footprint);
  TRY(sort == BY_LEAST_TARGET ? table_order_by_least_target(table, order)
                              : table_order_by_walk(table, order, NULL));
  return assess(problem, candidate);
}

/* Colours no more of the two than it takes to tell. */
static MirroredStatus compare(const Problem *problem, Candidate *next, Candidate *best,
                              bool *is_better) {
  if (!best->is_coloured || next->cost * least_gain < best->cost) TRY(colour(problem, next));
  if (next->cost * least_gain >= best->cost) TRY(colour(problem, best));
  *is_better = next->cost * least_gain < best->cost;
  return MIRRORED_OK;
}

/* ---- The final order ---- */

static bool touches_ghost(const Footprint *footprint, size_t element) {
  for (size_t i = 0; i < footprint->count; i++) {
    const Table *table = &footprint->tables[i];
    for (size_t column = 0; footprint->ghosts[i] && column < table->arity; column++)
      if (table_at(table, element, column) >= table->targets - footprint->ghosts[i]) return true;
  }
  return false;
}

static size_t count_boundary(const Footprint *footprint) {
  size_t ghosts = 0;
  size_t count = 0;
  for (size_t i = 0; i < footprint->count; i++) ghosts += footprint->ghosts[i];
  for (size_t element = 0; ghosts && element < footprint->size; element++)
    count += touches_ghost(footprint, element);
  return count;
}

/* Colours the `size` elements that order lists. Under STRATEGY_COLOURS it also sorts them by
 * colour, so that each phase is a range of turns. */
static MirroredStatus colour_part(const Problem *whole, size_t size, size_t *order,
                                  Colouring *colouring) {
  Footprint footprint = *whole->footprint;
  footprint.size = size;
  colouring_merge(colouring, false);
  if (whole->strategy != STRATEGY_COLOURS)
    return colour_blocks(&(Problem){&footprint, whole->strategy, whole->threads}, order, colouring);
  TRY(colouring_find(&footprint, order, 1, colouring));
  size_t *sorted = colouring->unit_order;
  if (!sorted) return MIRRORED_OK;
  for (size_t turn = 0; turn < size; turn++) sorted[turn] = order[sorted[turn]];
  memcpy(order, sorted, size * sizeof *order);
  free(sorted);
  colouring->unit_order = NULL;
  return MIRRORED_OK;
}

/* Puts the elements that touch ghosts last, and colours the two parts apart. */
static MirroredStatus settle(const Problem *problem, Traversal *traversal) {
  const Footprint *footprint = problem->footprint;
  size_t boundary = traversal->boundary_size = count_boundary(footprint);
  if (!boundary && problem->strategy != STRATEGY_COLOURS) return MIRRORED_OK;
  size_t interior = footprint->size - boundary;
  size_t *order = new_zeros(footprint->size, sizeof *order);
  if (!order) return FAIL_HOST_MEMORY("planning a loop");
  size_t next[] = {0, interior};
  for (size_t turn = 0; turn < footprint->size; turn++) {
    size_t element = order_at(traversal->order, turn);
    order[next[boundary && touches_ghost(footprint, element)]++] = element;
  }
  free(traversal->order);
  traversal->order = order;
  TRY(colour_part(problem, interior, order, &traversal->colouring));
  if (boundary) TRY(colour_part(problem, boundary, order + interior, &traversal->boundary));

  for (size_t turn = 0; turn < footprint->size; turn++)
    if (order[turn] != turn) return MIRRORED_OK;
  free(order);
  traversal->order = NULL;
  return MIRRORED_OK;
}

MirroredStatus traversal_choose(const Footprint *footprint, Strategy strategy, size_t threads,
                                Traversal *traversal) {
  const Problem problem = {footprint, strategy, threads};
  Candidate best = {0};
  const bool may_reorder = footprint->count && footprint->size >= MIN_REORDERED_SIZE;
  MirroredStatus status = may_reorder ? assess(&problem, &best) : MIRRORED_OK;
  for (Sort sort = 0; may_reorder && sort < SORTS && status == MIRRORED_OK && !best.is_good;
       sort++) {
    Candidate next = {0};
    bool is_better = false;
    status = sort_and_assess(&problem, sort, &next);
    if (status == MIRRORED_OK) status = compare(&problem, &next, &best, &is_better);
    traversal_free(is_better ? &best.traversal : &next.traversal);
    if (is_better) best = next;
  }
  if (status == MIRRORED_OK) status = colour(&problem, &best);
  if (status == MIRRORED_OK) status = settle(&problem, &best.traversal);
  if (status != MIRRORED_OK) traversal_free(&best.traversal);
  *traversal = best.traversal;
  return status;
}

void traversal_free(Traversal *traversal) {
  free(traversal->order);
  free(traversal->colouring.unit_order);
  free(traversal->boundary.unit_order);
  traversal->order = traversal->colouring.unit_order = traversal->boundary.unit_order = NULL;
}
