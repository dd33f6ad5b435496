/* What loops send, and when. */
#include "ring.h"

/* The check of the debug backend costs collectives of its own. */
#define ASSERT_COLLECTIVES(count) \
  ASSERT_EQUAL(test_runs_on(DEBUG_ONLY) ? (count) : traffic.collectives, count)

static void check_gathered(const Ring *r) {
  ASSERT_OWNED(r->out, 3 * r->me + 4, 3 * r->me + 7, 3 * r->me + 10, 2 * r->me + r->next + 9);
}

TEST(a_repeated_read_costs_nothing, ANY_DEVICE) {
  Ring r = ring_create();
  ASSERT_OK(mirrored_parloop_run(r.gather));
  ASSERT_EQUAL(exchanges_since_check(), 1);
  forget_traffic();
  for (int i = 0; i < 3; i++) ASSERT_OK(mirrored_parloop_run(r.gather));
  ASSERT_COLLECTIVES(0);
  ASSERT_EQUAL(traffic.receives, 0);
  ASSERT_TRAFFIC(0, 0);
  ASSERT_COPIED(0, 0);
  check_gathered(&r);
}

TEST(only_packed_rows_cross_and_requests_are_reused, ANY_DEVICE) {
  Ring r = ring_create();
  size_t requests = 0;
  for (int turn = 0; turn < 3; turn++) {
    ring_count_from(r.x, MIRRORED_DEVICE, r.me + 1);
    forget_traffic();
    requests = spy_requests();
    ASSERT_OK(mirrored_parloop_run(r.gather));
  }
  ASSERT_EQUAL(spy_requests(), requests);
  ASSERT_COLLECTIVES(0);
  ASSERT_EQUAL(traffic.bytes_sent, ROW_BYTES);
  ASSERT_TRAFFIC(1, 1);
  ASSERT_COPIED(ROW_BYTES, ROW_BYTES);
  check_gathered(&r);
}

TEST(stale_dats_of_different_sets_share_one_message, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredParloop *loop = gather_loop(r.cells, r.out, r.x, r.ends, r.weights, r.pairs);
  ASSERT_OK(mirrored_parloop_run(loop));
  ring_count_from(r.x, MIRRORED_HOST, r.me + 11);
  ring_count_from(r.weights, MIRRORED_DEVICE, r.me + 21);
  forget_traffic();
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_EQUAL(traffic.receives, 1);
  ASSERT_EQUAL(traffic.bytes_sent, 2 * ROW_BYTES);
  ASSERT_TRAFFIC(2, 1);
  ASSERT_OWNED(r.out, 3 * r.me + 34, 3 * r.me + 37, 3 * r.me + 40, 2 * r.me + r.next + 39);

  ring_count_from(r.weights, MIRRORED_HOST, r.me + 1);
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_EQUAL(traffic.bytes_sent, ROW_BYTES);
  ASSERT_TRAFFIC(1, 1);
}

TEST(the_interior_runs_while_the_messages_travel, ANY_DEVICE) {
  Ring r = ring_create();
  for (int turn = 0; turn < 2; turn++) {
    ring_count_from(r.x, MIRRORED_ACTIVE, r.me + 1);
    ASSERT_OK(mirrored_parloop_run(r.gather));
  }
  ASSERT_THAT(traffic.launches_at_wait > traffic.launches_at_send, "nothing ran before the wait");
  ASSERT_THAT(test_counter(MIRRORED_KERNEL_LAUNCHES) > traffic.launches_at_wait,
              "nothing ran after the wait");
  check_gathered(&r);
}

TEST(all_the_globals_of_a_loop_share_one_collective, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredArray *totals[] = {TEST_DOUBLES(1000), TEST_DOUBLES(50), TEST_DOUBLES(2)};
  MirroredParloop *loop = totals_loop(r.nodes, r.x, totals);
  ASSERT_OK(mirrored_dat_update_ghosts(r.x)); /* a ghost must not count */
  ASSERT_OK(mirrored_parloop_run(loop));
  forget_traffic();
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_COLLECTIVES(rank_count > 1 ? 1U : 0U);
  ASSERT_TRAFFIC(0, 0);
  ASSERT_VALUES(totals[0], 1000 + 2 * rank_count * (10 + 200 * (rank_count - 1)));
  ASSERT_VALUES(totals[1], 1);
  ASSERT_VALUES(totals[2], 100 * (rank_count - 1) + 4);
}

TEST(a_ghost_is_sent_only_after_the_kernel_that_writes_it, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredParloop *shift = shift_loop(r.nodes, r.x);
  for (int i = 0; i < 200; i++) ASSERT_OK(mirrored_parloop_run(shift));
  ASSERT_TRAFFIC(0, 0);
  ASSERT_OK(mirrored_dat_update_ghosts(r.x));
  ASSERT_ROWS(ring_ghost(r.x), r.next + 201);
}

TEST(loops_in_an_assembly_share_one_exchange, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredParloop *add = scatter_loop(r.cells, MIRRORED_INC, r.x, r.ends, r.weights);
  MirroredParloop *other = scatter_loop(r.cells, MIRRORED_INC, r.x, r.same_ends, r.weights);
  for (int turn = 0; turn < 2; turn++) {
    ring_count_from(r.x, MIRRORED_HOST, 1);
    ASSERT_OK(mirrored_dat_update_ghosts(r.x)); /* these ghosts must not be added */
    forget_traffic();
    ASSERT_OK(mirrored_dat_assembly_begin(r.x, MIRRORED_INC));
    ASSERT_OK(mirrored_parloop_run(add));
    ASSERT_OK(mirrored_context_set_offloading(test_context(), turn));
    ASSERT_OK(mirrored_parloop_run(other));
    ASSERT_EQUAL(exchanges_since_check(), 0);
    ASSERT_OK(mirrored_dat_assembly_end(r.x));
    ASSERT_OWNED(r.x, 2 * r.me + 4 * r.previous + 19, 6 * r.me + 10, 6 * r.me + 17, 6 * r.me + 24);
    ASSERT_EQUAL(mirrored_dat_ghosts_are_fresh(r.x), false);
  }
  ASSERT_TRAFFIC(1, 1);
}

TEST(an_assembly_by_min_starts_from_the_identity, ANY_DEVICE) {
  Ring r = ring_create();
  ring_count_from(r.x, MIRRORED_HOST, 5000);
  ASSERT_OK(mirrored_dat_assembly_begin(r.x, MIRRORED_MIN));
  ASSERT_OK(mirrored_dat_assembly_end(r.x));
  ASSERT_OWNED(r.x, 5000, 5001, 5002, 5003);
  ring_count_from(r.weights, MIRRORED_HOST, 10);
  ASSERT_OK(mirrored_dat_assembly_begin(r.x, MIRRORED_MIN));
  ASSERT_OK(mirrored_parloop_run(scatter_loop(r.cells, MIRRORED_MIN, r.x, r.ends, r.weights)));
  ASSERT_OK(mirrored_dat_assembly_end(r.x));
  ASSERT_OWNED(r.x, 10, 11, 12, 13);
}

TEST(a_row_that_only_a_neighbour_writes_reaches_its_owner, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredDat *y = field("y", r.nodes);
  ring_count_from(y, MIRRORED_HOST, 51);
  MirroredMap *map =
      test_map("map", r.cells, r.nodes, MIRRORED_INT32, 2, NUMBERS(1, 1, 1, 1, 1, 1, 1, 4));
  MirroredParloop *loop = negate_loop(r.cells, y, r.x, map);
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_OWNED(y, -r.me - 1, -r.me - 2, 53, 54);

  /* A write to the map changes who must send. */
  ring_count_from(y, MIRRORED_HOST, 51);
  test_write_numbers(mirrored_map_values(map), NUMBERS(2, 2, 2, 2, 2, 2, 2, 2));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_OWNED(y, 51, 52, -r.me - 3, 54);
}

TEST(with_mpi_device_nothing_is_copied, DEBUG_ONLY) {
  test_use_options("mpi_device=on");
  Ring r = ring_create();
  MirroredParloop *add = scatter_loop(r.cells, MIRRORED_INC, r.x, r.ends, r.weights);
  for (int turn = 0; turn < 2; turn++) {
    ring_count_from(r.x, MIRRORED_DEVICE, r.me + 1);
    forget_traffic();
    ASSERT_OK(mirrored_parloop_run(r.gather));
    ASSERT_OK(mirrored_parloop_run(add));
  }
  ASSERT_TRAFFIC(2, 2);
  ASSERT_COPIED(0, 0);
  check_gathered(&r);
  ASSERT_OWNED(r.x, 2 * r.me + 2 * r.previous + 10, 4 * r.me + 6, 4 * r.me + 10, 4 * r.me + 14);
}
