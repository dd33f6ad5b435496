/* What columns and subsets cost, and what is kept for them. */
#include "climb.h"

TEST(a_subset_of_columns_has_their_own_heights, ANY_DEVICE) {
  Towers t = towers_create(5);
  MirroredSet *last = test_subset(t.columns, 1, NUMBERS(2));
  ASSERT_OK(mirrored_parloop_run(climb_loop(last, t.sums, t.ends, t.visits)));
  ASSERT_VALUES(t.visits, 5);
  ASSERT_DAT(t.sums, 0, 0, 0, 0, 0, 1, 12, 23, 34, 45, 50);

  ASSERT_OK(mirrored_parloop_run(climb_loop(t.columns, t.sums, t.ends, t.visits)));
  ASSERT_VALUES(t.visits, 5 + 8);
  ASSERT_DAT(t.sums, 1, 10, 2, 23, 30, 2, 24, 46, 68, 90, 100);
}

/* Only the map's six values and the columns' six go to the device, and the Dat starts as zeros. */
TEST(no_full_map_is_stored, ANY_DEVICE) {
  test_use_options("pool=off");
  uint64_t overhead[2] = {0};
  for (size_t i = 0; i < LENGTH(overhead); i++) {
    const size_t tallest = i ? 1018 : 2;
    Towers t = towers_create(tallest);
    ASSERT_VALUES_ON(MIRRORED_ACTIVE, t.visits, 0);
    test_load(mirrored_dat_owned(t.sums), MIRRORED_ACTIVE, test_allocate(6 + tallest, 8));
    const uint64_t before =
        test_counter(MIRRORED_DEVICE_BYTES_USED) + test_counter(MIRRORED_HOST_BYTES_USED);
    test_forget_copies();
    ASSERT_OK(mirrored_parloop_run(climb_loop(t.columns, t.sums, t.ends, t.visits)));
    ASSERT_COPIED(12 * sizeof(int32_t), 0);
    overhead[i] =
        test_counter(MIRRORED_DEVICE_BYTES_USED) + test_counter(MIRRORED_HOST_BYTES_USED) - before;
    ASSERT_VALUES(t.visits, (double)(3 + tallest));
  }
  /* A GPU's further groups each have a partial sum; a full map would take 8 KiB. */
  ck_assert_uint_le(overhead[1], overhead[0] + 1024);
}

static uint64_t bytes_used(void) {
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  return test_counter(MIRRORED_DEVICE_BYTES_USED) + test_counter(MIRRORED_HOST_BYTES_USED);
}

static void climb_once(const Towers *t, MirroredSet *set) {
  MirroredParloop *loop = NULL;
  ASSERT_OK(mirrored_parloop_create(set, "climb", CLIMB_SOURCE, &loop));
  ASSERT_OK(mirrored_parloop_add_index(loop, MIRRORED_INDEX_LAYER, MIRRORED_INT32));
  ASSERT_OK(mirrored_parloop_add_dat(loop, t->sums, t->ends, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_add_global(loop, t->visits, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_OK(mirrored_parloop_destroy(loop));
}

TEST(loops_over_a_subset_share_a_plan_that_goes_with_it, ANY_DEVICE) {
  Towers t = towers_create(5);
  MirroredArray *elements = test_table(MIRRORED_INT64, 2, 1, NUMBERS(2, 0));
  climb_once(&t, t.columns);
  const uint64_t before = bytes_used();
  for (uint64_t plans = 2; plans <= 3; plans++) {
    MirroredSet *subset = NULL;
    ASSERT_OK(mirrored_set_create_subset(t.columns, elements, &subset));
    climb_once(&t, subset);
    climb_once(&t, subset);
    climb_once(&t, t.columns);
    ASSERT_COUNTER(MIRRORED_PLAN_BUILDS, plans);
    ck_assert_uint_gt(bytes_used(), before);
    ASSERT_OK(mirrored_set_destroy(subset));
    ck_assert_uint_eq(bytes_used(), before);
  }
  ASSERT_VALUES(t.visits, 3 * 8 + 4 * 6);
}

TEST(elements_and_layers_are_copied_when_the_set_is_made, ANY_DEVICE) {
  Towers t = towers_create(5);
  MirroredArray *layers = test_table(MIRRORED_INT64, 3, 2, NUMBERS(0, 1, 0, 0, 2, 4));
  MirroredArray *elements = test_table(MIRRORED_INT64, 2, 1, NUMBERS(1, 2));
  MirroredSet *columns = NULL, *subset = NULL;
  ASSERT_OK(mirrored_set_create_extruded_unevenly(t.base, layers, &columns));
  ASSERT_OK(mirrored_set_create_subset(columns, elements, &subset));
  test_write_numbers(layers, NUMBERS(0, 9, 0, 9, 0, 9));
  test_write_numbers(elements, NUMBERS(0, 0));

  /* The values of a column with no cells mean nothing. */
  MirroredMap *ends = test_extruded_map(
      "ends", columns, t.nodes, test_table(MIRRORED_INT64, 3, 2, NUMBERS(0, 1, -7, 1e12, 5, 6)),
      OFFSETS(1, 1), NULL);
  MirroredParloop *loop = climb_loop(subset, t.sums, ends, t.visits);
  ASSERT_OK(mirrored_set_destroy(columns));
  ASSERT_OK(mirrored_set_destroy(subset));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_DAT(t.sums, 0, 0, 0, 0, 0, 3, 34, 40, 0, 0, 0);
}

TEST(a_map_of_a_map_of_a_map_follows_a_write_on_the_device, ANY_DEVICE) {
  Towers t = towers_create(5);
  MirroredMap *swapped = test_select(t.ends, ENTRIES(1, 0));
  MirroredMap *restored = test_select(swapped, ENTRIES(1, 0));
  MirroredParloop *loop = climb_loop(t.columns, t.sums, restored, t.visits);
  ASSERT_OK(mirrored_parloop_run(loop));
  test_store(mirrored_map_values(t.ends), MIRRORED_ACTIVE, (int32_t[]){9, 10, 6, 7, 0, 1});
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_DAT(t.sums, 2, 22, 25, 57, 75, 51, 14, 46, 64, 46, 60);
  ASSERT_VALUES(mirrored_map_values(swapped), 10, 9, 7, 6, 1, 0);
}
