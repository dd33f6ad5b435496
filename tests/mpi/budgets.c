/* Distributed Dats that are larger than the device's budget. */
#include "ring.h"

enum { ROWS = 700 };

/* A ring whose one ghost is the next rank's first row. Row i is 1000 * rank + i. */
static MirroredDat *large_field(MirroredSet **set) {
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, ROWS, 1,
                                            (int[]){(my_rank + 1) % rank_count}, (int64_t[]){0},
                                            set));
  TEST_DEFER(*set);
  MirroredDat *x = field("x", *set);
  double rows[ROWS];
  for (int i = 0; i < ROWS; i++) rows[i] = 1000 * my_rank + i;
  write_rows(mirrored_dat_owned(x), MIRRORED_HOST, rows);
  return x;
}

TEST(a_dat_that_never_fits_is_streamed_and_exchanged, ANY_DEVICE) {
  test_use_options("memory=2K");
  MirroredSet *set = NULL;
  MirroredDat *x = large_field(&set);
  MirroredArray *local = mirrored_dat_local(x);
  MirroredArray *totals[] = {TEST_DOUBLES(0), TEST_DOUBLES(1e9), TEST_DOUBLES(0)};
  ASSERT_OK(mirrored_dat_update_ghosts(x));
  ASSERT_OK(mirrored_parloop_run(shift_loop(set, x)));
  ASSERT_OK(mirrored_parloop_run(totals_loop(set, x, totals)));
  ASSERT_VALUES(totals[0], rank_count * ROWS * (500.0 * (rank_count - 1) + (ROWS + 1) / 2.0));
  ASSERT_EQUAL(mirrored_dat_ghosts_are_fresh(x), false);

  test_forget_copies();
  ASSERT_OK(mirrored_dat_update_ghosts(x));
  ASSERT_ROWS(test_view(local, ROWS, 1), 1000 * ((my_rank + 1) % rank_count) + 1);
  write_rows(test_view(local, ROWS, 1), MIRRORED_HOST, NUMBERS(0.5));
  ASSERT_OK(mirrored_dat_combine_ghosts_begin(x, MIRRORED_INC));
  ASSERT_OK(mirrored_dat_combine_ghosts_end(x));
  ASSERT_ROWS(test_view(local, 0, 1), 1000 * my_rank + 1.5);
  ASSERT_COPIED(0, 0);
}

TEST(a_rank_with_no_room_for_one_row_costs_no_rank_its_values, DEBUG_ONLY | ANY_CUDA) {
  test_use_options(my_rank ? "memory=2K" : "memory=30");
  MirroredSet *set = NULL;
  MirroredDat *x = large_field(&set);
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_parloop_run(shift_loop(set, x)),
               "even one row at a time");
  ASSERT_ROWS(test_view(mirrored_dat_owned(x), 1, 1), 1000 * my_rank + 1);
}

/* The budget is exactly its two Dats and two maps. */
TEST(a_loop_that_just_fits_has_room_while_its_halo_travels, DEBUG_ONLY | ANY_CUDA) {
  test_use_options("memory=224");
  Ring r = ring_create();
  for (int turn = 1; turn <= 2; turn++) {
    ring_count_from(r.x, MIRRORED_DEVICE, r.me + turn);
    ASSERT_OK(mirrored_parloop_run(r.gather));
    const double first = 3 * (r.me + turn) + 1;
    ASSERT_OWNED(r.out, first, first + 3, first + 6, 2 * (r.me + turn + 3) + r.next + turn);
  }
}
