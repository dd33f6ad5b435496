/* The bytes that a loop copies. */
#include "scatter.h"
#include "support/forbid.h"

static const char copy[] = KERNEL(void copy(double *out, const double *in) { *out = *in; });

static MirroredDat *doubles(MirroredSet *set, const double *numbers) {
  return test_dat("x", set, MIRRORED_FLOAT64, 1, numbers);
}

TEST(a_direct_write_copies_nothing_first, ANY_DEVICE) {
  MirroredSet *set = test_set("cells", 3);
  MirroredDat *in = doubles(set, NUMBERS(1, 2, 3)), *out = doubles(set, NUMBERS(9, 9, 9));
  ASSERT_OK(RUN(set, "copy", copy, DIRECT(WRITE, out), DIRECT(READ, in)));
  ASSERT_COPIED(24, 0);
  ASSERT_AVAILABLE(mirrored_dat_owned(in), MIRRORED_ON_BOTH);
  ASSERT_AVAILABLE(mirrored_dat_owned(out), MIRRORED_ON_DEVICE);
  ASSERT_DAT(out, 1, 2, 3);
  ASSERT_COPIED(0, 24);
}

TEST(a_dat_on_a_view_moves_only_its_own_rows, ANY_DEVICE) {
  MirroredSet *set = test_set("cells", 2);
  MirroredArray *base = TEST_DOUBLES(1, 2, 3, 4, 5, 6);
  ASSERT_OK(RUN(set, "copy", copy, DIRECT(WRITE, test_wrap("out", set, test_view(base, 1, 2))),
                DIRECT(READ, test_wrap("in", set, test_view(base, 3, 2)))));
  ASSERT_COPIED(16, 0);
  ASSERT_VALUES(base, 1, 4, 5, 4, 5, 6);
  ASSERT_COPIED(0, 16);
}

/* The first run puts the plan and the input on the device. */
static MirroredDat *write_through_map(const double *rows) {
  MirroredSet *cells = test_set("cells", 3), *nodes = test_set("nodes", 3);
  MirroredDat *out = doubles(nodes, NULL);
  MirroredParloop *loop =
      LOOP(cells, "copy", copy,
           INDIRECT(WRITE, out, test_map("node", cells, nodes, MIRRORED_INT32, 1, rows)),
           DIRECT(READ, doubles(cells, NUMBERS(1, 1, 3))));
  ASSERT_OK(mirrored_parloop_run(loop));
  test_write_numbers(mirrored_dat_owned(out), NUMBERS(9, 9, 9));
  test_forget_copies();
  ASSERT_OK(mirrored_parloop_run(loop));
  return out;
}

TEST(an_indirect_write_that_reaches_every_row_copies_nothing_first, ANY_DEVICE) {
  MirroredDat *out = write_through_map(NUMBERS(2, 0, 1));
  ASSERT_COPIED(0, 0);
  ASSERT_DAT(out, 1, 3, 1);
}

TEST(an_indirect_write_that_misses_a_row_keeps_it, ANY_DEVICE) {
  MirroredDat *out = write_through_map(NUMBERS(2, 2, 0));
  ASSERT_COPIED(24, 0);
  ASSERT_DAT(out, 3, 9, 1);
}

TEST(a_later_run_copies_only_what_the_host_changed, ANY_DEVICE) {
  Scatter s = scatter_path();
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ck_assert_uint_eq(test_counter(MIRRORED_BYTES_TO_HOST), 0);
  ASSERT_AVAILABLE(s.total, MIRRORED_ON_DEVICE);
  test_forget_copies();
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_COPIED(0, 0);
  test_write_numbers(test_view(mirrored_dat_owned(s.weight), 2, 1), NUMBERS(1000));
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_COPIED(8, 0);
  ASSERT_VALUES(s.total, 1233);
  ASSERT_COPIED(0, 8);
  ASSERT_DAT(s.sums, 3, 36, 1260, 2400);
}

TEST(later_runs_reach_no_allocator, ANY_DEVICE) {
  Scatter s = scatter_path();
  ASSERT_OK(mirrored_parloop_run(s.loop));
  uint64_t allocations = test_counter(MIRRORED_DEVICE_ALLOCATIONS);
  for (int i = 0; i < 9; i++) ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_COUNTER(MIRRORED_DEVICE_ALLOCATIONS, allocations);
  ASSERT_VALUES(s.total, 1110);
}

TEST(with_offloading_off_a_loop_leaves_the_device_alone, ANY_DEVICE) {
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  Scatter s = scatter_path();
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_AVAILABLE(mirrored_dat_owned(s.sums), MIRRORED_ON_HOST);
  ASSERT_DAT(s.sums, 1, 12, 120, 200);
  ASSERT_VALUES(s.total, 111);
  ASSERT_COPIED(0, 0);
  if (!test_one_buffer()) ASSERT_COUNTER(MIRRORED_DEVICE_BYTES_PEAK, 0);
}

TEST(one_loop_follows_the_offloading_switch, ANY_DEVICE) {
  Scatter s = scatter_path();
  ASSERT_OK(mirrored_parloop_run(s.loop));
  test_forget_copies();
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_COPIED(0, 32 + 8);
  uint64_t plans = test_counter(MIRRORED_PLAN_BUILDS);
  ASSERT_OK(mirrored_context_set_offloading(test_context(), true));
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_COPIED(32 + 8, 0);
  ASSERT_COUNTER(MIRRORED_PLAN_BUILDS, plans);
  ASSERT_DAT(s.sums, 3, 36, 360, 600);
  ASSERT_VALUES(s.total, 333);
}

TEST(a_first_run_where_copies_are_forbidden_may_send_only_its_plan, ANY_DEVICE) {
  Scatter s = scatter_path();
  FORBID();
  ASSERT_OK(mirrored_array_prefetch(s.scale, MIRRORED_DEVICE));
  ASSERT_OK(mirrored_array_prefetch(mirrored_map_values(s.ends), MIRRORED_DEVICE));
  if (!test_one_buffer())
    ASSERT_REFUSED(mirrored_parloop_run(s.loop), "parloop \"scatter\"", "\"weight\"", "24 bytes");
  ASSERT_OK(mirrored_array_prefetch(mirrored_dat_owned(s.weight), MIRRORED_DEVICE));
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ALLOW();
  ASSERT_DAT(s.sums, 1, 12, 120, 200);
}
