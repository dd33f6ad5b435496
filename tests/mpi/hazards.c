/* Orders of calls in which ghosts could be lost, or a loop be left half run. */
#include "ring.h"

TEST_LOOP(ghosts_that_were_fresh_at_the_begin_survive_a_write_before_the_end, ANY_DEVICE, 2) {
  Ring r = ring_create();
  ASSERT_OK(mirrored_dat_update_ghosts(r.x));
  forget_traffic();
  ASSERT_OK(mirrored_dat_update_ghosts_begin(r.x));
  if (_i) ring_count_from(r.x, MIRRORED_HOST, r.me + 21);
  ASSERT_OK(mirrored_dat_update_ghosts_end(r.x));
  ASSERT_TRAFFIC(0, 0);
  ASSERT_EQUAL(mirrored_dat_ghosts_are_fresh(r.x), !_i);
  ASSERT_ROWS(ring_ghost(r.x), r.next + 1);
}

TEST(a_loop_that_finds_stale_ghosts_held_is_busy_before_it_adds_anything, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredDat *y = field("y", r.nodes);
  MirroredArray *sum = TEST_DOUBLES(0);
  MirroredParloop *flux = flux_loop(r.cells, y, r.x, r.ends, sum);
  MirroredPointer pointer = {0};
  if (my_rank == 0)
    ASSERT_OK(mirrored_array_acquire(ring_ghost(r.x), MIRRORED_HOST, MIRRORED_READ, &pointer));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_parloop_run(flux), "\"x\"");
  if (my_rank == 0) ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_TRAFFIC(0, 0);
  ASSERT_OWNED(y, 0, 0, 0, 0);

  ASSERT_OK(mirrored_parloop_run(flux));
  ASSERT_OWNED(y, r.me - r.previous - 4, 0, 0, r.me - r.next + 4);

  /* Fresh ghosts are only read. */
  ASSERT_OK(mirrored_array_acquire(ring_ghost(r.x), MIRRORED_HOST, MIRRORED_READ, &pointer));
  ASSERT_OK(mirrored_parloop_run(flux));
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

/* As when boundary values are set, and only rank 0 has a boundary. */
TEST(a_serial_loop_over_no_elements_makes_ghosts_stale, ANY_DEVICE) {
  Ring r = ring_create();
  size_t rows = my_rank == 0 && rank_count > 1;
  MirroredSet *boundary = test_set("boundary", rows);
  MirroredDat *values = test_wrap("values", boundary, test_view(mirrored_dat_owned(r.x), 0, rows));
  ASSERT_OK(mirrored_dat_update_ghosts(r.x));
  ASSERT_OK(mirrored_parloop_run(shift_loop(boundary, values)));
  ASSERT_EQUAL(mirrored_dat_ghosts_are_fresh(r.x), false);
  ASSERT_OK(mirrored_dat_update_ghosts(r.x));
  ASSERT_ROWS(ring_ghost(r.x), r.next + 1 + (r.next == 0 && rank_count > 1));
}
