/* A run shows a race between blocks only by chance, so the phases themselves are checked here. */
#include "parloop/traversal.h"

#include "base/numbers.h"
#include "mesh/objects.h"

static Table table_of(size_t rows, size_t arity, size_t targets, const double *numbers) {
  uint32_t *values = test_allocate(rows * arity, sizeof *values);
  for (size_t i = 0; i < rows * arity; i++) values[i] = (uint32_t)numbers[i];
  return (Table){values, false, rows, arity, targets};
}

/* The tables store into one set. With `own`, that is the loop's set, which is stored into too. */
static Footprint footprint_of(size_t count, const Table *tables, bool own) {
  Footprint footprint = {.size = tables->rows, .count = count, .own_space = own ? 0 : NO_SPACE};
  for (size_t i = 0; i < count; i++) footprint.tables[i] = tables[i];
  return footprint;
}

/* owners has, for each row, 1 more than the last turn that stored into it. */
static void claim(size_t *owners, size_t row, size_t turn, const Phase *phase) {
  ASSERT_THAT(phase->is_serial || owners[row] <= phase->first || owners[row] == turn + 1,
              "turns %zu and %zu both store into row %zu", owners[row] - 1, turn, row);
  owners[row] = turn + 1;
}

static void claim_rows(const Footprint *footprint, size_t element, size_t turn, const Phase *phase,
                       size_t *owners) {
  if (footprint->own_space != NO_SPACE) claim(owners, element, turn, phase);
  for (const Table *table = footprint->tables; table < footprint->tables + footprint->count;
       table++)
    for (size_t column = 0; column < table->arity; column++)
      claim(owners, table_at(table, element, column), turn, phase);
}

typedef struct {
  size_t phases, serial_units;
  bool is_reordered;
} Summary;

/* Every element comes once, and units that may run together store into different rows. */
static Summary check_traversal(const Footprint *footprint, Strategy strategy, size_t threads) {
  Traversal traversal;
  ASSERT_OK(traversal_choose(footprint, strategy, threads, &traversal));
  const Colouring *colouring = &traversal.colouring;
  Summary summary = {colouring->phase_count, 0, traversal.order != NULL};
  size_t *owners = test_allocate(footprint->tables[0].targets, sizeof *owners);
  size_t *visits = test_allocate(footprint->size, sizeof *visits);
  for (const Phase *phase = colouring->phases; phase < colouring->phases + summary.phases;
       phase++) {
    for (size_t turn = phase->first; turn < phase->end; turn++) {
      summary.serial_units += phase->is_serial;
      size_t first = order_at(colouring->unit_order, turn) * colouring->unit_size;
      for (size_t at = first; at < first + colouring->unit_size && at < footprint->size; at++) {
        visits[order_at(traversal.order, at)]++;
        claim_rows(footprint, order_at(traversal.order, at), turn, phase, owners);
      }
    }
  }
  for (size_t i = 0; i < footprint->size; i++)
    ASSERT_THAT(visits[i] == 1, "element %zu comes %zu times", i, visits[i]);
  traversal_free(&traversal);
  return summary;
}

/* 0 is in good order; 1 has shuffled cells; 2 has shuffled nodes too. */
TEST_LOOP(a_mesh_in_any_order_gets_a_few_parallel_phases, HOST_ONLY, 3) {
  size_t side = 300, cells = 0;
  const double *ordered = test_triangles(side, &cells);
  const size_t *cell_order = _i > 0 ? test_permutation(cells, 1) : NULL;
  const size_t *node_order = _i > 1 ? test_permutation(side * side, 2) : NULL;
  double *values = test_allocate(3 * cells, sizeof *values);
  for (size_t i = 0; i < 3 * cells; i++)
    values[i] =
        (double)order_at(node_order, (size_t)ordered[3 * order_at(cell_order, i / 3) + i % 3]);
  Table table = table_of(cells, 3, side * side, values);
  Footprint footprint = footprint_of(1, &table, false);
  for (size_t threads = 2; threads <= 8; threads *= 2) {
    Summary blocks = check_traversal(&footprint, STRATEGY_BLOCKS, threads);
    ck_assert_int_eq(blocks.is_reordered, _i > 0);
    ck_assert_uint_le(blocks.phases, 4);
    ck_assert_uint_eq(blocks.serial_units, 0);
  }
  /* A triangle touches 12 others, so first fit cannot need more colours than this. */
  ck_assert_uint_le(check_traversal(&footprint, STRATEGY_COLOURS, 2).phases, 13);
}

TEST(elements_beyond_the_last_colour_run_one_at_a_time, HOST_ONLY) {
  Table table = table_of(1000, 1, 1, test_allocate(1000, sizeof(double)));
  Footprint footprint = footprint_of(1, &table, false);
  ck_assert_uint_eq(check_traversal(&footprint, STRATEGY_COLOURS, 2).serial_units,
                    1000 - MAX_COLOURS);
  check_traversal(&footprint, STRATEGY_BLOCKS, 2);
}

/* Each map alone is a shift, and so free of conflicts. */
TEST_LOOP(conflicts_between_maps_and_with_the_own_row_are_seen, HOST_ONLY, 20) {
  uint64_t state = (uint64_t)_i;
  size_t size = 2 + test_random(&state, 40000);
  Table tables[2];
  for (size_t i = 0; i < LENGTH(tables); i++) {
    double *values = test_allocate(size, sizeof *values);
    size_t shift = 1 + test_random(&state, _i % 4 < 2 ? 100 : size);
    for (size_t row = 0; row < size; row++) values[row] = (double)((row + shift) % size);
    tables[i] = table_of(size, 1, size, values);
  }
  Footprint footprint = _i % 2 ? footprint_of(2, tables, false) : footprint_of(1, tables, true);
  check_traversal(&footprint, STRATEGY_BLOCKS, 2 + test_random(&state, 15));
  check_traversal(&footprint, STRATEGY_COLOURS, 2);
}

TEST(sorting_by_the_least_target_keeps_equal_rows_in_order, HOST_ONLY) {
  enum { ROWS = 50000, TARGETS = 30000 };
  uint64_t state = 1;
  double *values = test_allocate(ROWS, 2 * sizeof *values);
  for (size_t i = 0; i < 2 * (size_t)ROWS; i++) values[i] = (double)test_random(&state, TARGETS);
  Table table = table_of(ROWS, 2, TARGETS, values);
  size_t *order = test_allocate(ROWS, sizeof *order);
  ASSERT_OK(table_order_by_least_target(&table, order));
  for (size_t turn = 0, last = 0; turn < ROWS; turn++) {
    const size_t row = order[turn];
    const size_t key =
        size_min(table_at(&table, row, 0), table_at(&table, row, 1)) * ROWS + row + 1;
    ASSERT_THAT(row < ROWS && key > last, "row %zu comes too late, in turn %zu", row, turn);
    last = key;
  }
}
