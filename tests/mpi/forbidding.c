/* Collective calls where copies are forbidden: what one rank refuses, all do. */
#include "ring.h"
#include "sparse/model.h"
#include "support/forbid.h"

static bool is_last(void) {
  return my_rank == rank_count - 1;
}

static void to_device(MirroredArray *array) {
  ASSERT_OK(mirrored_array_prefetch(array, MIRRORED_DEVICE));
}

static MirroredArray *owned(MirroredDat *dat) {
  return mirrored_dat_owned(dat);
}

static void leave_on_host_of_last(MirroredArray *array) {
  to_device(array);
  if (is_last()) ASSERT_OK(mirrored_array_drop(array, MIRRORED_DEVICE));
}

#define NEEDS_TWO_SIDES()    \
  do {                       \
    if (test_one_buffer()) { \
      test_skip();           \
      return;                \
    }                        \
  } while (0)

TEST(a_loop_is_refused_on_all_ranks_in_its_first_run_and_later, ANY_DEVICE) {
  NEEDS_TWO_SIDES();
  Ring r = ring_create();
  FORBID();
  to_device(mirrored_map_values(r.ends));
  to_device(mirrored_map_values(r.same_ends));
  for (int run = 0; run < 2; run++) {
    ring_count_from(r.x, MIRRORED_HOST, r.me + 1);
    leave_on_host_of_last(owned(r.x));
    ASSERT_REFUSED(mirrored_parloop_run(r.gather), "parloop \"gather\"", "array \"x\"", "64 bytes",
                   is_last() ? "to the device" : "failed");
    to_device(owned(r.x));
    ASSERT_OK(mirrored_parloop_run(r.gather));
  }
  ASSERT_OK(mirrored_array_drop(mirrored_map_values(r.ends), MIRRORED_HOST));
  if (is_last())
    test_store(mirrored_map_values(r.ends), MIRRORED_DEVICE, (int32_t[]){0, 1, 1, 2, 2, 3, 3, 4});
  ASSERT_REFUSED(mirrored_parloop_run(r.gather), "map \"ends\"", "to the host");
  ALLOW();
  ASSERT_OWNED(r.out, 3 * r.me + 4, 3 * r.me + 7, 3 * r.me + 10, 2 * r.me + r.next + 9);
}

TEST(ghosts_that_a_loop_replaces_need_not_be_on_its_side, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredDat *out = field("sums", r.nodes);
  MirroredArray *total = TEST_DOUBLES(1);
  MirroredParloop *loop = flux_loop(r.cells, out, r.x, r.ends, total);
  ASSERT_OK(mirrored_parloop_run(loop));
  write_rows(ring_ghost(out), MIRRORED_HOST, NUMBERS(5));
  write_rows(ring_ghost(r.x), MIRRORED_HOST, NUMBERS(5));
  FORBID();
  ASSERT_OK(mirrored_parloop_run(loop));
  if (test_one_buffer() || rank_count == 1) return;
  ASSERT_VALUES(total, 1);
  if (is_last()) test_store(total, MIRRORED_DEVICE, NUMBERS(1));
  ASSERT_REFUSED(mirrored_parloop_run(loop), "8 bytes", "to the host");
}

static MirroredSet *set_without_ghosts(size_t size) {
  MirroredSet *set = NULL;
  ASSERT_OK(
      mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, size, 0, NULL, NULL, &set));
  TEST_DEFER(set);
  return set;
}

TEST(a_rank_with_no_elements_refuses_the_sums_that_it_would_receive, DEBUG_ONLY) {
  NEEDS_RANKS(2);
  MirroredSet *cells = set_without_ghosts(is_last() ? 0 : RING_ROWS), *nodes = ring_set("nodes");
  MirroredDat *sums = field("sums", nodes);
  MirroredParloop *loop =
      scatter_loop(cells, MIRRORED_INC, sums, ring_map(cells, nodes), field("in", cells));
  ASSERT_OK(mirrored_parloop_run(loop));
  leave_on_host_of_last(owned(sums));
  FORBID();
  ASSERT_REFUSED(mirrored_parloop_run(loop), "array \"sums\"", "to the device");
}

TEST(a_direct_loop_with_no_room_on_one_rank_runs_on_none, DEBUG_ONLY) {
  test_use_options("memory=1K");
  MirroredSet *cells = set_without_ghosts(is_last() ? 100 : 1);
  MirroredDat *x = field("x", cells);
  FORBID();
  ASSERT_REFUSED(mirrored_parloop_run(shift_loop(cells, x)), "array \"x\"", "1600 bytes",
                 "memory=");
  ASSERT_ROWS(test_view(owned(x), 0, 1), 0);
}

TEST(exchanges_and_reductions_are_refused_on_all_ranks, ANY_DEVICE) {
  NEEDS_TWO_SIDES();
  Ring r = ring_create();
  FORBID();
  ASSERT_OK(mirrored_dat_update_ghosts(r.x));
  leave_on_host_of_last(owned(r.x));
  ASSERT_REFUSED(mirrored_dat_combine_ghosts_begin(r.x, MIRRORED_INC), "\"x\"", "to the device");
  MirroredScalar sum;
  ASSERT_FAILS(MIRRORED_ERROR_FORBIDDEN, mirrored_dat_reduce(MIRRORED_REDUCE_SUM, r.x, &sum),
               "array \"x\"");
  write_rows(test_view(owned(r.x), 3, is_last()), MIRRORED_DEVICE, NUMBERS(r.me + 4));
  ASSERT_REFUSED(mirrored_dat_update_ghosts(r.x), "\"x\"", "48 bytes", "to the device");
  to_device(owned(r.x));
  ASSERT_OK(mirrored_dat_update_ghosts(r.x));
  ASSERT_OK(mirrored_dat_reduce(MIRRORED_REDUCE_SUM, r.x, &sum));
  ASSERT_EQUAL(sum.real, 3 * (200 * rank_count * (rank_count - 1) + 10 * rank_count));
  ALLOW();
  ASSERT_ROWS(ring_ghost(r.x), r.next + 1);
}

TEST(a_product_is_refused_on_all_ranks, ANY_DEVICE) {
  NEEDS_TWO_SIDES();
  MirroredSet *set = ring_set("nodes");
  MirroredMatrix *a = matrix_on(set, set,
                                &(Sparse){MIRRORED_FLOAT64, 4, 5, 4, (double[]){0, 1, 2, 3, 4},
                                          (double[]){1, 2, 3, 4}, (Complex[]){1, 1, 1, 1}},
                                MIRRORED_INT32, MIRRORED_INT32);
  MirroredArray *x = TEST_DOUBLES(1, 2, 3, 4), *y = TEST_DOUBLES(9, 9, 9, 9);
  ASSERT_OK(mirrored_array_set_name(x, "x"));
  FORBID();
  to_device(mirrored_matrix_starts(a));
  to_device(mirrored_matrix_indices(a));
  to_device(mirrored_matrix_values(a));
  for (int run = 0; run < 4; run++) {
    leave_on_host_of_last(x);
    ASSERT_REFUSED((run < 2 ? apply : apply_transpose)(a, x, y), "array \"x\"", "32 bytes");
    to_device(x);
    ASSERT_OK((run < 2 ? apply : apply_transpose)(a, x, y));
  }
  leave_on_host_of_last(mirrored_matrix_values(a));
  ASSERT_REFUSED(mirrored_matrix_read_diagonal(a, y), "32 bytes", "to the device");
  ALLOW();
  ASSERT_VALUES(y, 4, 1, 2, 3);
}

TEST(a_vote_finds_a_region_that_only_some_ranks_are_in, DEBUG_ONLY) {
  NEEDS_RANKS(2);
  Ring r = ring_create();
  if (is_last()) FORBID();
  ASSERT_FAILS(MIRRORED_ERROR_COMMUNICATION, mirrored_parloop_run(r.gather), "on some ranks");
}
