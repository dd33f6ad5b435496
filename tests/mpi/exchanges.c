/* Explicit exchanges, and what makes ghosts fresh or stale. */
#include <math.h>

#include "ring.h"

#define ASSERT_FRESH(dat, fresh) ASSERT_EQUAL(mirrored_dat_ghosts_are_fresh(dat), fresh)

static const MirroredSide sides[] = {MIRRORED_HOST, MIRRORED_DEVICE};

TEST(a_new_dat_is_fresh_and_a_wrapped_one_is_stale, ANY_DEVICE) {
  Ring r = ring_create();
  ASSERT_OK(mirrored_dat_update_ghosts(r.out));
  ASSERT_TRAFFIC(0, 0);
  MirroredArray *array = TEST_DOUBLES(r.me, 1, 2, 3, -1);
  MirroredDat *wrapped = test_wrap("wrapped", r.nodes, array);
  ASSERT_FRESH(wrapped, false);
  ASSERT_VALUES(array, r.me, 1, 2, 3, -1);
  ASSERT_OK(mirrored_dat_update_ghosts(wrapped));
  ASSERT_VALUES(array, r.me, 1, 2, 3, r.next);
  ASSERT_FRESH(wrapped, true);
}

TEST(a_write_by_any_route_makes_ghosts_stale, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredArray *owned = mirrored_dat_owned(r.x);
  for (int route = 0; route < 4; route++) {
    ASSERT_OK(mirrored_dat_update_ghosts(r.x));
    read_rows(mirrored_dat_local(r.x), sides[route % 2]);
    ASSERT_FRESH(r.x, true);
    if (route == 0) write_rows(test_view(owned, 2, 0), MIRRORED_DEVICE, NULL);
    if (route == 1) ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), test_view(owned, 1, 0)));
    if (route == 2) ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), owned));
    if (route == 3) write_rows(ring_ghost(r.x), MIRRORED_HOST, NUMBERS(5));
    ASSERT_FRESH(r.x, false);
  }
}

TEST_LOOP(ghosts_get_the_values_of_the_begin, ANY_DEVICE, 2) {
  Ring r = ring_create();
  ring_count_from(r.x, sides[_i], r.me + 11);
  ASSERT_OK(mirrored_dat_update_ghosts_begin(r.x));
  ring_count_from(r.x, sides[_i], r.me + 21);
  ASSERT_OK(mirrored_dat_update_ghosts_end(r.x));
  ASSERT_FRESH(r.x, false);
  ASSERT_ROWS(mirrored_dat_local(r.x), r.me + 21, r.me + 22, r.me + 23, r.me + 24, r.next + 11);
}

TEST(two_exchanges_may_be_open_and_end_in_any_order, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredDat *y = field("y", r.nodes);
  for (int turn = 0; turn < 2; turn++) {
    ring_count_from(r.x, sides[turn], r.me + turn);
    ring_count_from(y, sides[turn], r.me + 50 + turn);
    ASSERT_OK(mirrored_dat_update_ghosts_begin(r.x));
    ASSERT_OK(mirrored_dat_update_ghosts_begin(y));
    ASSERT_OK(mirrored_dat_update_ghosts_end(turn ? r.x : y));
    ASSERT_OK(mirrored_dat_update_ghosts_end(turn ? y : r.x));
    ASSERT_ROWS(ring_ghost(r.x), r.next + turn);
    ASSERT_ROWS(ring_ghost(y), r.next + 50 + turn);
    ASSERT_FRESH(y, true);
  }
}

TEST(written_ghosts_combine_into_their_owners, ANY_DEVICE) {
  Ring r = ring_create();
  for (MirroredAccess access = MIRRORED_INC; access <= MIRRORED_MAX; access++)
    for (int turn = 0; turn < 4; turn++) {
      ASSERT_OK(mirrored_context_set_offloading(test_context(), turn / 2));
      write_rows(ring_ghost(r.x), sides[turn % 2], NUMBERS(r.me + 10 * turn));
      ring_count_from(r.x, MIRRORED_HOST, r.me + 15);
      forget_traffic();
      ASSERT_OK(mirrored_dat_combine_ghosts_begin(r.x, access));
      ASSERT_OK(mirrored_dat_combine_ghosts_end(r.x));
      ASSERT_EQUAL(exchanges_since_check(), 1);
      ASSERT_FRESH(r.x, false);
      double mine = r.me + 15, theirs = r.previous + 10 * turn;
      double first = access == MIRRORED_INC   ? mine + theirs
                     : access == MIRRORED_MIN ? fmin(mine, theirs)
                                              : fmax(mine, theirs);
      ASSERT_OWNED(r.x, first, mine + 1, mine + 2, mine + 3);
    }
}

TEST(rows_of_any_width_and_type_travel, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredDat *bytes = test_dat("bytes", r.nodes, MIRRORED_INT8, 3, NULL);
  int8_t rows[RING_ROWS + 1][3] = {{(int8_t)my_rank, -2, 3}, {0}, {0}, {0}, {10, 20, -30}};
  test_store(mirrored_dat_local(bytes), MIRRORED_DEVICE, rows);
  ASSERT_OK(mirrored_dat_combine_ghosts_begin(bytes, MIRRORED_INC));
  ASSERT_OK(mirrored_dat_combine_ghosts_end(bytes));
  ASSERT_OK(mirrored_dat_update_ghosts(bytes));
  ASSERT_VALUES(ring_ghost(bytes), r.next / 100 + 10, 18, -27);
}

TEST(stale_ghosts_are_not_copied_unless_the_user_wrote_them, ANY_DEVICE) {
  Ring r = ring_create();
  ASSERT_OK(mirrored_dat_update_ghosts(r.x));
  ring_count_from(r.x, MIRRORED_HOST, 1);
  ASSERT_AVAILABLE(mirrored_dat_local(r.x), MIRRORED_ON_HOST);
  forget_traffic();
  read_rows(mirrored_dat_local(r.x), MIRRORED_DEVICE);
  ASSERT_COPIED(RING_ROWS * ROW_BYTES, 0);

  write_rows(ring_ghost(r.x), MIRRORED_DEVICE, NUMBERS(77));
  ring_count_from(r.x, MIRRORED_HOST, 11);
  ASSERT_ROWS(mirrored_dat_local(r.x), 11, 12, 13, 14, 77);
  ASSERT_COPIED(0, ROW_BYTES);
  ASSERT_TRAFFIC(0, 0);
}

TEST(marks_decide_whether_a_loop_exchanges, ANY_DEVICE) {
  Ring r = ring_create();
  write_rows(mirrored_dat_local(r.x), MIRRORED_HOST, NUMBERS(r.me, 0, 0, 0, 77));
  ASSERT_OK(mirrored_dat_mark_ghosts(r.x, true));
  ASSERT_OK(mirrored_parloop_run(r.gather));
  ASSERT_EQUAL(exchanges_since_check(), 0);
  ASSERT_OWNED(r.out, 2 * r.me, 0, 0, 77);
  ASSERT_OK(mirrored_dat_mark_ghosts(r.x, false));
  ASSERT_OK(mirrored_parloop_run(r.gather));
  ASSERT_EQUAL(exchanges_since_check(), 1);
  ASSERT_OWNED(r.out, 2 * r.me, 0, 0, r.next);
}

/* ---- Uneven writes ---- */

static void write_seven_on_rank_0(const Ring *r) {
  if (my_rank == 0) write_rows(mirrored_dat_owned(r->x), MIRRORED_HOST, NUMBERS(7, 0, 0, 0));
}

static Ring ring_of_fresh_zeros(void) {
  Ring r = ring_create();
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), mirrored_dat_owned(r.x)));
  ASSERT_OK(mirrored_parloop_run(r.gather));
  forget_traffic();
  return r;
}

static void check_seven(const Ring *r) {
  ASSERT_OWNED(r->out, my_rank == 0 ? 14 : 0, 0, 0, r->next == 0 ? 7 : 0);
}

TEST(ranks_that_agree_on_staleness_see_an_uneven_write, ANY_DEVICE) {
  Ring r = ring_of_fresh_zeros();
  ASSERT_OK(mirrored_dat_allow_uneven_writes(r.x, true));
  write_seven_on_rank_0(&r);
  ASSERT_OK(mirrored_parloop_run(r.gather));
  ASSERT_TRAFFIC(1, 1);
  check_seven(&r);
  ASSERT_OK(mirrored_parloop_run(r.gather));
  ASSERT_THAT(test_runs_on(DEBUG_ONLY) || traffic.collectives <= 1, "agreeing took %zu collectives",
              traffic.collectives);
  ASSERT_TRAFFIC(0, 0);
  write_seven_on_rank_0(&r);
  ASSERT_OK(mirrored_dat_update_ghosts(r.x));
  ASSERT_TRAFFIC(1, 1);
}

TEST(the_check_makes_an_uneven_write_an_error_on_every_rank, ANY_DEVICE) {
  NEEDS_RANKS(2);
  if (!test_runs_on(DEBUG_ONLY)) test_use_options("halo_check=on");
  Ring r = ring_of_fresh_zeros();
  write_seven_on_rank_0(&r);
  ASSERT_FAILS(MIRRORED_ERROR_COMMUNICATION, mirrored_parloop_run(r.gather), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_COMMUNICATION, mirrored_dat_update_ghosts(r.x), "\"x\"");
  ASSERT_TRAFFIC(0, 0);

  /* It compares staleness, not the number of writes. */
  write_rows(test_view(mirrored_dat_owned(r.x), 0, 0), MIRRORED_HOST, NULL);
  ASSERT_OK(mirrored_parloop_run(r.gather));
  check_seven(&r);
}

/* ---- Dats that share storage ---- */

TEST(each_component_of_a_mixed_field_is_exchanged_once, ANY_DEVICE) {
  enum { LOCAL = RING_ROWS + 1 };
  Ring r = ring_create();
  MirroredArray *mixed = test_table(MIRRORED_FLOAT64, (size_t)2 * LOCAL, 2, NULL);
  MirroredDat *u = test_wrap("u", r.nodes, test_view(mixed, 0, LOCAL));
  MirroredDat *p = test_wrap("p", r.cells, test_view(mixed, LOCAL, LOCAL));
  MirroredParloop *loop = gather_loop(r.cells, r.out, u, r.ends, p, r.pairs);
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_EQUAL(exchanges_since_check(), 2);
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_EQUAL(exchanges_since_check(), 2);

  write_rows(mirrored_dat_owned(u), MIRRORED_HOST, NUMBERS(7, 7, 7, 7));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_ROWS(ring_ghost(u), 7);
  ASSERT_OWNED(r.out, 21, 21, 21, 21);

  write_rows(mixed, MIRRORED_DEVICE, NUMBERS(1, 1, 1, 1, -1, 5, 0, 0, 0, -1));
  forget_traffic();
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_TRAFFIC(2, 1);
  ASSERT_OWNED(r.out, 8, 3, 3, -2);
}

TEST(a_loop_may_write_one_component_while_it_reads_the_ghosts_of_another, ANY_DEVICE) {
  enum { LOCAL = RING_ROWS + 1 };
  Ring r = ring_create();
  MirroredArray *mixed = test_table(MIRRORED_FLOAT64, (size_t)2 * LOCAL, 2, NULL);
  MirroredDat *u = test_wrap("u", r.nodes, test_view(mixed, 0, LOCAL));
  MirroredDat *p = test_wrap("p", r.cells, test_view(mixed, LOCAL, LOCAL));
  MirroredParloop *loop = gather_loop(r.cells, p, u, r.ends, r.x, r.same_ends);
  for (int turn = 0; turn < 2; turn++) {
    double me = r.me + turn, next = r.next + turn;
    ring_count_from(u, MIRRORED_HOST, me);
    ring_count_from(r.x, MIRRORED_HOST, me); /* stale, so the loop runs in two parts */
    if (turn) ASSERT_OK(mirrored_dat_update_ghosts(u));
    ASSERT_OK(mirrored_parloop_run(loop));
    ASSERT_OWNED(p, 3 * me + 1, 3 * me + 4, 3 * me + 7, 2 * me + next + 6);
    ASSERT_FRESH(p, false);
  }
}

TEST(two_dats_on_the_same_rows_share_an_exchange_and_their_freshness, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredDat *alias = test_wrap("alias", r.nodes, mirrored_dat_local(r.x));
  ASSERT_OK(mirrored_parloop_set_dat(r.gather, 2, alias));
  ASSERT_OK(mirrored_parloop_run(r.gather));
  ASSERT_EQUAL(exchanges_since_check(), 1);
  ASSERT_FRESH(alias, true);
  ring_count_from(alias, MIRRORED_HOST, r.me);
  ASSERT_FRESH(r.x, false);
  ASSERT_OK(mirrored_dat_update_ghosts(r.x));
  ASSERT_FRESH(alias, true);
  ASSERT_ROWS(ring_ghost(alias), r.next);
}

TEST(on_a_serial_set_the_same_calls_send_nothing, ANY_DEVICE) {
  MirroredDat *x = field("x", test_set("nodes", RING_ROWS));
  ring_count_from(x, MIRRORED_HOST, 1);
  ASSERT_FRESH(x, true);
  ASSERT_OK(mirrored_dat_update_ghosts_begin(x));
  ASSERT_OK(mirrored_dat_update_ghosts_end(x));
  ASSERT_OK(mirrored_dat_combine_ghosts_begin(x, MIRRORED_INC));
  ASSERT_OK(mirrored_dat_combine_ghosts_end(x));
  ASSERT_OK(mirrored_dat_assembly_begin(x, MIRRORED_MAX));
  ASSERT_OK(mirrored_dat_assembly_end(x));
  ASSERT_EQUAL(traffic.collectives, 0);
  ASSERT_TRAFFIC(0, 0);
  ASSERT_OWNED(x, 1, 2, 3, 4);
}

/* Each rank is its own neighbour. The first update votes, and later ones take a short way. */
TEST_LOOP(updates_on_the_host_fill_ghosts_in_any_order, ANY_DEVICE, 2) {
  const int64_t sent[] = {3, 0, 2}, received[][3] = {{4, 5, 6}, {6, 4, 5}};
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create_from_neighbours(test_context(), MPI_COMM_WORLD, 4, 3, 1, &my_rank,
                                                &(size_t){3}, sent, &(size_t){3}, received[_i],
                                                &set));
  TEST_DEFER(set);
  MirroredDat *x = test_dat("x", set, MIRRORED_FLOAT64, 1, NULL);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  for (int turn = 0; turn < 3; turn++) {
    double local[7] = {10 * turn + 1, 10 * turn + 2, 10 * turn + 3, 10 * turn + 4};
    for (size_t i = 0; i < LENGTH(sent); i++) local[received[_i][i]] = local[sent[i]];
    test_store(mirrored_dat_owned(x), MIRRORED_HOST, local);
    forget_traffic();
    ASSERT_OK(mirrored_dat_update_ghosts(x));
    ASSERT_TRAFFIC(1, 1);
    ASSERT_FRESH(x, true);
    ASSERT_CLOSE(mirrored_dat_local(x), LENGTH(local), local, 0);
    ASSERT_COPIED(0, 0);
  }
}

/* A pointer keeps one rank from the short way. */
TEST(ranks_may_update_on_the_host_in_different_ways, ANY_DEVICE) {
  Ring r = ring_create();
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  for (int turn = 0; turn < 3; turn++) {
    ring_count_from(r.x, MIRRORED_HOST, r.me + turn);
    MirroredPointer held = {0};
    if (turn % rank_count == my_rank)
      ASSERT_OK(
          mirrored_array_acquire(mirrored_dat_owned(r.x), MIRRORED_HOST, MIRRORED_READ, &held));
    ASSERT_OK(mirrored_dat_update_ghosts(r.x));
    if (held.read) ASSERT_OK(mirrored_pointer_release(&held));
    ASSERT_ROWS(ring_ghost(r.x), r.next + turn);
  }
}
