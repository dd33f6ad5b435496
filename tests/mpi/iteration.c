/* Subsets, columns, derived maps, components and mixed Dats across ranks. */
#include <math.h>

#include "parloop/iteration/climb.h"
#include "parloop/iteration/extremes.h"
#include "ring.h"

static int next_rank(void) {
  return (my_rank + 1) % rank_count;
}

static int previous_rank(void) {
  return (my_rank + rank_count - 1) % rank_count;
}

/* ---- Derived maps and subsets ---- */

/* Facet i lies between cells i and i + 1, so the last one's second cell is a ghost, and both nodes
 * of that are ghosts. */
TEST(a_composition_goes_through_ghost_rows, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredSet *nodes = NULL;
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, RING_ROWS, 2,
                                            (int[]){next_rank(), next_rank()}, (int64_t[]){0, 1},
                                            &nodes));
  TEST_DEFER(nodes);
  MirroredDat *x = field("x", nodes);
  ring_count_from(x, MIRRORED_HOST, r.me + 1);
  MirroredMap *ends = NULL;
  ASSERT_OK(mirrored_map_create(
      r.cells, nodes, test_table(MIRRORED_INT32, 5, 2, NUMBERS(0, 1, 1, 2, 2, 3, 3, 4, 4, 5)),
      &ends));
  TEST_DEFER(ends);
  MirroredMap *all = test_compose(r.pairs, ends);
  MirroredMap *outer = test_select(all, ENTRIES(0, 3));
  MirroredMap *further = test_compose(test_select(r.pairs, ENTRIES(1)), ends);
  ASSERT_OK(mirrored_parloop_run(gather_loop(r.cells, r.out, x, outer, x, further)));
  ASSERT_TRAFFIC(1, 1);
  ASSERT_OWNED(r.out, 3 * r.me + 6, 3 * r.me + 9, 2 * r.me + r.next + 8, r.me + 2 * r.next + 7);

  /* One rank's fault is every rank's failure. */
  MirroredMap *mine =
      test_map("mine", r.cells, r.cells, MIRRORED_INT32, 1, NUMBERS(0, 1, 2, my_rank == 0 ? 4 : 3));
  MirroredParloop *loop = gather_loop(r.cells, r.out, r.x, test_compose(mine, r.ends), r.x, r.ends);
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_parloop_run(loop), "\"mine\" holds the ghost 4",
               "\"ends\" has rows only for owned");
  MirroredSet *subset = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_set_create_subset(r.cells, mirrored_map_values(r.pairs), &subset),
               "holds 4 at 7", "owns 4");
}

/* Even ranks take their last cell, and odd ones none. */
TEST_LOOP(a_subset_that_is_empty_on_some_ranks_stores_into_ghosts, ANY_DEVICE, 2) {
  Ring r = ring_create();
  const bool has_cell = my_rank % 2 == 0, gets_row = previous_rank() % 2 == 0;
  MirroredSet *last = test_subset(r.cells, has_cell, NUMBERS(3));
  MirroredDat *y = field("y", r.nodes);
  ring_count_from(y, MIRRORED_DEVICE, 1);
  MirroredArray *sum = TEST_DOUBLES(0);
  ASSERT_OK(mirrored_parloop_run(_i ? negate_loop(last, y, r.x, r.ends)
                                    : flux_loop(last, y, r.x, r.ends, sum)));
  if (_i) {
    ASSERT_OWNED(y, gets_row ? -r.me - 1 : 1, 2, 3, has_cell ? -r.me - 4 : 4);
    return;
  }
  ASSERT_OWNED(y, 1 - gets_row * (r.previous + 3 - r.me), 2, 3, 4 + has_cell * (r.me + 3 - r.next));
  double expected = 0;
  for (int rank = 0; rank < rank_count; rank += 2)
    expected += 100 * (rank - (rank + 1) % rank_count) + 3;
  ASSERT_VALUES(sum, expected);
}

/* ---- Columns: each rank has two of three nodes, and the next one's first as ghosts ---- */

static MirroredSet *stacked_nodes(void) {
  MirroredSet *nodes = NULL;
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, 6, 3,
                                            (int[]){next_rank(), next_rank(), next_rank()},
                                            (int64_t[]){0, 1, 2}, &nodes));
  TEST_DEFER(nodes);
  return nodes;
}

/* The second entry of column 1 starts in owned rows and climbs into the ghosts. */
TEST(columns_add_into_ghosts, ANY_DEVICE) {
  MirroredSet *nodes = stacked_nodes();
  MirroredSet *columns = test_extrude_unevenly(ring_set("cells"), RING_ROWS,
                                               NUMBERS(0, 3, 0, 2, 4, 4, my_rank ? 2 : 1, 3));
  MirroredMap *ends = test_extruded_map(
      "ends", columns, nodes,
      test_table(MIRRORED_INT32, RING_ROWS, 2, NUMBERS(0, 3, 2, 5, 0, 0, 4, my_rank ? 8 : 7)),
      OFFSETS(1, 1), NULL);
  MirroredDat *sums = test_dat("sums", nodes, MIRRORED_FLOAT64, 1, NULL);
  MirroredArray *visits = TEST_DOUBLES(0);
  forget_traffic();
  ASSERT_OK(mirrored_parloop_run(climb_loop(columns, sums, ends, visits)));
  ASSERT_TRAFFIC(1, 1);
  ASSERT_DAT(sums, 21, previous_rank() ? 2 : 22, 34, 12, my_rank ? 23 : 22, my_rank ? 40 : 43);
  ASSERT_VALUES(visits, 6 * rank_count + 1);
}

/* Each facet takes the cell on its right in layer 1, and the last one's is a ghost. */
TEST_LOOP(vertical_facets_need_the_layers_of_a_ghost_column, ANY_DEVICE, 2) {
  MirroredSet *nodes = stacked_nodes(), *cells = ring_set("cells");
  MirroredSet *columns =
      test_extrude_unevenly(cells, RING_ROWS + _i, NUMBERS(0, 2, 1, 2, 1, 3, 0, 2, 0, 2));
  MirroredMap *ends = test_extruded_map(
      "ends", columns, nodes,
      test_table(MIRRORED_INT32, RING_ROWS + 1, 2, NUMBERS(0, 1, 1, 2, 3, 4, 3, 4, 6, 7)),
      OFFSETS(1, 1), NULL);
  MirroredSet *facets =
      test_extrude_unevenly(ring_set("facets"), RING_ROWS, NUMBERS(1, 2, 1, 2, 1, 2, 1, 2));
  MirroredMap *right =
      test_extruded_map("right", facets, cells,
                        test_table(MIRRORED_INT32, RING_ROWS, 1, NUMBERS(1, 2, 3, 4)), NULL, NULL);
  MirroredDat *sums = test_dat("sums", nodes, MIRRORED_FLOAT64, 1, NULL);
  MirroredParloop *loop = climb_loop(facets, sums, test_compose(right, ends), TEST_DOUBLES(0));
  if (_i) {
    ASSERT_OK(mirrored_parloop_run(loop));
    ASSERT_DAT(sums, 0, 4, 40, 2, 22, 20);
  } else {
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_parloop_run(loop), "ghost 4", "given no layers");
  }
}

/* Only the top cell of one column writes, into a ghost, what it reads from another. */
TEST(the_top_of_a_column_reads_and_writes_ghosts, ANY_DEVICE) {
  MirroredSet *nodes = stacked_nodes();
  MirroredSet *columns = test_extrude(ring_set("cells"), 3, false);
  MirroredMap *sides =
      test_extruded_map("sides", columns, nodes,
                        test_table(MIRRORED_INT32, RING_ROWS, 2, NUMBERS(0, 3, 0, 3, 0, 3, 3, 6)),
                        OFFSETS(1, 1), NULL);
  const double me = 100 * my_rank;
  MirroredDat *x = field("x", nodes), *y = field("y", nodes);
  write_rows(mirrored_dat_owned(x), MIRRORED_HOST, NUMBERS(me, me + 1, me + 2, 3, 4, me + 5));
  write_rows(mirrored_dat_owned(y), MIRRORED_HOST, NUMBERS(9, 9, 9, 9, 9, 9));
  MirroredParloop *loop = test_new_loop(test_subset(columns, 1, NUMBERS(3)), "copy",
                                        KERNEL(void copy(double *to, const double *from) {
                                          for (int i = 0; i < 4; i++) to[i] = from[i];
                                        }));
  ASSERT_OK(mirrored_parloop_set_region(loop, MIRRORED_REGION_TOP));
  ASSERT_OK(mirrored_parloop_add_dat(loop, y, sides, MIRRORED_WRITE));
  ASSERT_OK(mirrored_parloop_add_dat(loop, x, sides, MIRRORED_READ));
  forget_traffic();
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_EQUAL(exchanges_since_check(), 2);
  ASSERT_OWNED(y, 9, 9, me + 2, 9, 9, me + 5);
}

/* ---- Components and mixed Dats ---- */

TEST(a_stored_component_travels_alone, ANY_DEVICE) {
  Ring r = ring_create();
  const double start[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
  MirroredDat *added = test_dat("added", r.nodes, MIRRORED_FLOAT64, 3, start);
  MirroredDat *written = test_dat("written", r.nodes, MIRRORED_FLOAT64, 3, start);
  MirroredDat *lowered = test_dat("lowered", r.nodes, MIRRORED_FLOAT64, 3, start);
  MirroredMap *right = test_select(r.ends, ENTRIES(1));
  MirroredParloop *loop = test_new_loop(
      r.cells, "spread",
      KERNEL(void spread(const double *in, double *out) { out[0] = out[1] = *in, out[2] = -*in; }));
  ASSERT_OK(mirrored_parloop_add_component(loop, r.weights, 0, NULL, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_component(loop, added, 1, right, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_add_component(loop, written, 2, right, MIRRORED_WRITE));
  ASSERT_OK(mirrored_parloop_add_component(loop, lowered, 0, right, MIRRORED_MIN));
  ASSERT_OK(mirrored_parloop_join(loop, 3));
  ASSERT_OK(mirrored_parloop_run(loop));
  forget_traffic();
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_EQUAL(traffic.bytes_sent, 3 * sizeof(double));
  ASSERT_TRAFFIC(3, 1);
  ASSERT_COPIED(3 * sizeof(double), 3 * sizeof(double));
  const double a = r.previous + 4, b = r.me + 1, c = r.me + 2, d = r.me + 3;
  ASSERT_DAT(added, 1, 2 + 2 * a, 3, 4, 5 + 2 * b, 6, 7, 8 + 2 * c, 9, 10, 11 + 2 * d, 12);
  ASSERT_DAT(written, 1, 2, a, 4, 5, b, 7, 8, c, 10, 11, d);
  ASSERT_DAT(lowered, -a, 2, 3, -b, 5, 6, -c, 8, 9, -d, 11, 12);

  /* Whole rows then follow by the same buffers. */
  ASSERT_OK(mirrored_dat_update_ghosts(written));
  ASSERT_VALUES(ring_ghost(written), 1, 2, r.me + 4);
}

/* The mixed Dat is x and the weights. The loop also takes the weights alone, and one component of
 * x. */
TEST(each_stale_part_of_a_mixed_dat_is_exchanged_once, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredParloop *loop = test_new_loop(r.cells, "mix",
                                        KERNEL(void mix(const double mixed[8], const double part[4],
                                                        const double one[2], double *out) {
                                          out[0] = mixed[2] + 1000 * mixed[6] + part[2] - one[1];
                                          out[1] = 2 * out[0];
                                        }));
  ASSERT_OK(mirrored_parloop_add_dat(loop, r.x, r.ends, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_dat(loop, r.weights, r.pairs, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_join(loop, 2));
  ASSERT_OK(mirrored_parloop_add_dat(loop, r.weights, r.pairs, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_component(loop, r.x, 1, r.ends, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_dat(loop, r.out, NULL, MIRRORED_WRITE));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_EQUAL(traffic.bytes_sent, 2 * ROW_BYTES);
  ASSERT_TRAFFIC(2, 1);
  ASSERT_OWNED(r.out, 1000 * (r.me + 2), 1000 * (r.me + 3), 1000 * (r.me + 4), 1000 * (r.next + 1));

  write_rows(mirrored_dat_owned(r.weights), MIRRORED_HOST, NUMBERS(7, 7, 7, 7));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_TRAFFIC(1, 1);
  ASSERT_OWNED(r.out, 7005 - r.me, 7004 - r.me, 7003 - r.me, 7006 - r.next);
  ASSERT_ROWS(ring_ghost(r.weights), 7);
}

/* ---- Located reductions ---- */

/* Rank 1 has no elements. Places are 10 times a rank's distance from the last, plus the element. */
TEST(every_rank_learns_the_least_place_of_an_extreme, ANY_DEVICE) {
  MirroredSet *cells = ring_set("cells");
  const int last = rank_count == 2 ? 0 : rank_count - 1;
  const double first_place = 10 * (rank_count - 1), last_place = first_place - 10 * last;
  MirroredDat *x =
      test_dat("x", cells, MIRRORED_FLOAT64, 2, NUMBERS(-99, -99, my_rank, 5, 50, 3, my_rank, 3));
  Extremes e = extremes_over(test_subset(cells, my_rank == 1 ? 0 : 3, NUMBERS(1, 2, 3)), cells, x,
                             10 * (int64_t)(rank_count - 1 - my_rank));
  ASSERT_OK(mirrored_parloop_run(e.loop));
  ASSERT_EXTREMES(e, 0, first_place + 1, 3, last_place + 2, 50, last_place + 2);

  /* A NaN on one rank wins, and an old value that is better stays. */
  test_write_numbers(mirrored_dat_owned(x), NUMBERS(0, 0, -1, 9, -1, 9, my_rank ? -1 : NAN, 9));
  ASSERT_OK(mirrored_parloop_run(e.loop));
  ASSERT_EXTREMES(e, NAN, first_place + 3, 3, last_place + 2, NAN, first_place + 3);
}
