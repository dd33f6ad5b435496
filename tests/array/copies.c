/* What each kind of access copies, and what it leaves valid. */
#include <string.h>

#include "support/harness.h"

static const MirroredSide sides[] = {MIRRORED_HOST, MIRRORED_DEVICE};

static MirroredSide other(MirroredSide side) {
  return side == MIRRORED_HOST ? MIRRORED_DEVICE : MIRRORED_HOST;
}

static MirroredAvailability only(MirroredSide side) {
  return side == MIRRORED_HOST ? MIRRORED_ON_HOST : MIRRORED_ON_DEVICE;
}

#define ASSERT_COPIED_TO(side, bytes) \
  ASSERT_COPIED((side) == MIRRORED_DEVICE ? (bytes) : 0, (side) == MIRRORED_HOST ? (bytes) : 0)

/* 1, 2, 3, 4, which only that side has. */
static MirroredArray *array_on(MirroredSide side) {
  MirroredArray *x = test_array(MIRRORED_FLOAT64, 4, NULL);
  test_store(x, side, (double[]){1, 2, 3, 4});
  return x;
}

TEST_LOOP(reading_copies_once_and_leaves_both_sides_valid, ANY_DEVICE, 2) {
  MirroredSide side = sides[_i];
  MirroredArray *x = array_on(other(side));
  ASSERT_AVAILABLE(x, only(other(side)));
  ASSERT_VALUES_ON(side, x, 1, 2, 3, 4);
  ASSERT_COPIED_TO(side, 32);
  ASSERT_AVAILABLE(x, MIRRORED_ON_BOTH);
  ASSERT_VALUES_ON(side, x, 1, 2, 3, 4);
  ASSERT_VALUES_ON(other(side), x, 1, 2, 3, 4);
  ASSERT_COPIED(0, 0);
}

TEST_LOOP(writing_copies_nothing_and_makes_the_other_side_stale, ANY_DEVICE, 2) {
  MirroredSide side = sides[_i];
  MirroredArray *x = array_on(other(side));
  test_store(x, side, (double[]){5, 6, 7, 8});
  ASSERT_COPIED(0, 0);
  ASSERT_AVAILABLE(x, only(side));
  ASSERT_VALUES_ON(other(side), x, 5, 6, 7, 8);
  ASSERT_COPIED_TO(other(side), 32);
}

TEST_LOOP(updating_copies_first_and_makes_the_other_side_stale, ANY_DEVICE, 2) {
  MirroredSide side = sides[_i];
  for (MirroredAccess access = MIRRORED_READ_WRITE; access <= MIRRORED_MAX; access++) {
    MirroredArray *x = array_on(other(side));
    MirroredPointer pointer;
    ASSERT_OK(mirrored_array_acquire(x, side, access, &pointer));
    ASSERT_COPIED_TO(side, 32);
    test_pointer_store(test_context(), &pointer, 8, &(double){9});
    ASSERT_OK(mirrored_pointer_release(&pointer));
    ASSERT_AVAILABLE(x, only(side));
    ASSERT_VALUES_ON(other(side), x, 9, 2, 3, 4);
    ASSERT_COPIED_TO(other(side), 32);
  }
}

TEST_LOOP(only_the_stale_parts_are_copied, ANY_DEVICE, 2) {
  MirroredSide side = sides[_i];
  MirroredArray *x = array_on(side);
  test_store(test_view(x, 0, 1), other(side), (double[]){5});
  test_store(test_view(x, 2, 1), other(side), (double[]){7});
  ASSERT_AVAILABLE(x, MIRRORED_SPLIT);
  ASSERT_VALUES_ON(side, x, 5, 2, 7, 4);
  ASSERT_COPIED_TO(side, 16);
  ck_assert_uint_eq(test_counter(MIRRORED_COPIES), test_one_buffer() ? 0 : 2);
  ASSERT_AVAILABLE(x, only(side));
}

TEST_LOOP(adjacent_stale_parts_go_in_one_copy, ANY_DEVICE, 2) {
  MirroredSide side = sides[_i];
  MirroredArray *x = array_on(side);
  test_store(test_view(x, 2, 1), other(side), (double[]){7});
  test_store(test_view(x, 0, 1), other(side), (double[]){5});
  test_store(test_view(x, 1, 1), other(side), (double[]){6});
  ASSERT_VALUES_ON(side, x, 5, 6, 7, 4);
  ASSERT_COPIED_TO(side, 24);
  ck_assert_uint_eq(test_counter(MIRRORED_COPIES), test_one_buffer() ? 0 : 1);
}

TEST_LOOP(a_part_that_was_never_written_is_not_copied, ANY_DEVICE, 2) {
  MirroredSide side = sides[_i];
  MirroredArray *x = test_array(MIRRORED_INT8, 5, NULL);
  ASSERT_VALUES_ON(other(side), x, 0, 0, 0, 0, 0);
  test_store(test_view(x, 1, 3), other(side), (int8_t[]){1, 2, 3});
  ASSERT_AVAILABLE(x, only(other(side)));
  ASSERT_VALUES_ON(side, x, 0, 1, 2, 3, 0);
  ASSERT_COPIED_TO(side, 3);
}

TEST_LOOP(a_fill_with_zeros_is_never_copied, ANY_DEVICE, 2) {
  MirroredSide side = sides[_i];
  MirroredArray *x = array_on(side);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), test_view(x, 1, 2)));
  ASSERT_VALUES_ON(other(side), x, 1, 0, 0, 4);
  ASSERT_COPIED_TO(other(side), 16);
  ASSERT_VALUES_ON(side, x, 1, 0, 0, 4);

  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), x));
  ASSERT_AVAILABLE(x, MIRRORED_ON_BOTH);
  ASSERT_VALUES_ON(side, x, 0, 0, 0, 0);
  ASSERT_VALUES_ON(other(side), x, 0, 0, 0, 0);
  ASSERT_COPIED(0, 0);
}

TEST(plain_reads_and_writes_go_through_the_host, ANY_DEVICE) {
  MirroredArray *x = array_on(MIRRORED_DEVICE);
  double values[2] = {0};
  ASSERT_OK(mirrored_array_read(test_view(x, 1, 2), sizeof values, values));
  ck_assert(values[0] == 2 && values[1] == 3);
  ASSERT_COPIED(0, 16);

  ASSERT_OK(mirrored_array_write(x, 32, (double[]){5, 6, 7, 8}));
  ASSERT_COPIED(0, 0);
  ASSERT_AVAILABLE(x, MIRRORED_ON_HOST);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 5, 6, 7, 8);
  ASSERT_COPIED(32, 0);
}

TEST(the_version_grows_with_writes_and_only_with_them, ANY_DEVICE) {
  MirroredArray *x = array_on(MIRRORED_HOST);
  MirroredArray *left = test_view(x, 0, 2);
  MirroredArray *right = test_view(x, 2, 2);
  uint64_t version = mirrored_array_version(left);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 1, 2, 3, 4);
  ASSERT_OK(mirrored_array_drop(x, MIRRORED_HOST));
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_HOST));
  ck_assert_uint_eq(mirrored_array_version(left), version);

  for (int route = 0; route < 5; route++) {
    if (route == 0) test_store(left, MIRRORED_HOST, (double[]){5, 6});
    if (route == 1) test_store(right, MIRRORED_DEVICE, (double[]){7, 8});
    if (route == 2) ASSERT_OK(mirrored_array_write(x, 32, (double[]){1, 2, 3, 4}));
    if (route == 3) ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), x));
    if (route == 4) test_store(test_view(x, 4, 0), MIRRORED_HOST, NULL);
    ASSERT_THAT(mirrored_array_version(left) > version, "route %d left the version", route);
    version = mirrored_array_version(left);
  }
}

TEST(the_offloading_switch_picks_the_active_side_and_copies_nothing, ANY_DEVICE) {
  MirroredArray *x = array_on(MIRRORED_HOST);
  ck_assert(mirrored_context_offloading(test_context()));
  test_store(x, MIRRORED_ACTIVE, (double[]){5, 6, 7, 8});
  ASSERT_AVAILABLE(x, MIRRORED_ON_DEVICE);

  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ck_assert(!mirrored_context_offloading(test_context()));
  ASSERT_COPIED(0, 0);
  ASSERT_VALUES_ON(MIRRORED_ACTIVE, x, 5, 6, 7, 8);
  ASSERT_COPIED(0, 32);
  test_store(x, MIRRORED_ACTIVE, (double[]){4, 3, 2, 1});
  ASSERT_AVAILABLE(x, MIRRORED_ON_HOST);

  ASSERT_OK(mirrored_context_set_offloading(test_context(), true));
  ASSERT_COPIED(0, 0);
  ASSERT_OK(mirrored_array_prefetch(x, MIRRORED_ACTIVE));
  ASSERT_COPIED(32, 0);
}

/* ---- Prefetching and dropping ---- */

TEST_LOOP(after_a_prefetch_reading_copies_nothing, ANY_DEVICE, 2) {
  MirroredSide side = sides[_i];
  MirroredArray *x = array_on(other(side));
  ASSERT_OK(mirrored_array_prefetch(test_view(x, 0, 1), side));
  ASSERT_COPIED_TO(side, 8);
  ASSERT_OK(mirrored_array_prefetch(x, side));
  ASSERT_COPIED_TO(side, 24);
  ASSERT_AVAILABLE(x, MIRRORED_ON_BOTH);
  ASSERT_VALUES_ON(side, x, 1, 2, 3, 4);
  ASSERT_COPIED(0, 0);
}

TEST_LOOP(a_prefetch_in_flight_does_not_undo_a_later_write, ANY_DEVICE, 2) {
  MirroredSide side = sides[_i];
  MirroredArray *x = array_on(other(side));
  ASSERT_OK(mirrored_array_prefetch(x, side));
  test_store(x, side, (double[]){5, 6, 7, 8});
  ASSERT_OK(mirrored_context_synchronize(test_context()));
  ASSERT_VALUES_ON(side, x, 5, 6, 7, 8);
}

TEST_LOOP(dropping_moves_only_what_the_other_side_lacks, ANY_DEVICE, 2) {
  MirroredSide side = sides[_i];
  MirroredArray *x = array_on(side);
  ASSERT_OK(mirrored_array_prefetch(test_view(x, 0, 1), other(side)));
  test_forget_copies();
  ASSERT_OK(mirrored_array_drop(x, side));
  ASSERT_COPIED_TO(other(side), 24);
  ASSERT_AVAILABLE(x, only(other(side)));
  ASSERT_VALUES_ON(side, x, 1, 2, 3, 4);
  ASSERT_COPIED_TO(side, 32);
}

TEST_LOOP(only_dropping_a_whole_storage_frees_its_memory, ANY_DEVICE, 2) {
  MirroredSide side = sides[_i];
  MirroredCounter used = _i == 0 ? MIRRORED_HOST_BYTES_USED : MIRRORED_DEVICE_BYTES_USED;
  MirroredArray *x = array_on(side);
  uint64_t before = test_counter(used);
  ASSERT_OK(mirrored_array_drop(test_view(x, 0, 3), side));
  ck_assert_uint_eq(test_counter(used), before);
  ASSERT_AVAILABLE(x, MIRRORED_SPLIT);
  ASSERT_OK(mirrored_array_drop(x, side));
  ck_assert_uint_eq(test_counter(used), test_one_buffer() ? before : 0);
  ASSERT_VALUES_ON(other(side), x, 1, 2, 3, 4);
}

TEST(dropping_both_sides_of_zeros_leaves_zeros, ANY_DEVICE) {
  MirroredArray *x = array_on(MIRRORED_DEVICE);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), x));
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 0, 0, 0, 0);
  ASSERT_OK(mirrored_array_drop(x, MIRRORED_DEVICE));
  ASSERT_OK(mirrored_array_drop(x, MIRRORED_HOST));
  array_on(MIRRORED_DEVICE); /* takes the block that x had, and spoils it */
  ASSERT_AVAILABLE(x, MIRRORED_ON_BOTH);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, x, 0, 0, 0, 0);
  ASSERT_COPIED(0, 0);
}

/* A CPU device shares it among its threads. */
TEST(a_large_fill_with_zeros_covers_its_range_and_no_more, HOST_ONLY | DRIVER_ONLY) {
  enum { BYTES = (3 << 20) + 77 };
  char *bytes = memset(test_allocate(BYTES, 1), 1, BYTES);
  MirroredArray *x = test_array(MIRRORED_INT8, BYTES, NULL);
  test_store(x, MIRRORED_DEVICE, bytes);
  ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(0), test_view(x, 3, BYTES - 5)));
  test_load(x, MIRRORED_DEVICE, bytes);
  for (size_t i = 0; i < BYTES; i++)
    ASSERT_THAT(bytes[i] == (i < 3 || i >= BYTES - 2), "byte %zu is %d", i, bytes[i]);
  ASSERT_COPIED(0, 0);
}
