/* Sets, maps and Dats on their own. */
#include "objects.h"

TEST(a_new_dat_is_zeros_with_a_row_for_each_element, ANY_DEVICE) {
  MirroredSet *set = test_set("nodes", 3);
  MirroredDat *dat = test_dat("velocity", set, MIRRORED_FLOAT32, 2, NULL);
  MirroredArray *owned = mirrored_dat_owned(dat);
  ck_assert_uint_eq(mirrored_set_size(set), 3);
  ck_assert_ptr_eq(mirrored_set_context(set), test_context());
  ck_assert_ptr_eq(mirrored_dat_set(dat), set);
  ck_assert_uint_eq(mirrored_dat_components(dat), 2);
  ck_assert(!mirrored_set_context(NULL) && !mirrored_dat_set(NULL) &&
            !mirrored_dat_components(NULL));
  ck_assert_int_eq(mirrored_array_type(owned), MIRRORED_FLOAT32);
  ck_assert_int_eq(mirrored_array_ndim(owned), 2);
  ck_assert(mirrored_array_shape(owned)[0] == 3 && mirrored_array_shape(owned)[1] == 2);
  ASSERT_VALUES_ON(MIRRORED_DEVICE, owned, 0, 0, 0, 0, 0, 0);
  ASSERT_VALUES(mirrored_dat_local(dat), 0, 0, 0, 0, 0, 0);
  ASSERT_COPIED(0, 0);
}

TEST(a_wrapped_dat_shares_its_array, ANY_DEVICE) {
  MirroredArray *base = TEST_DOUBLES(1, 2, 3, 4);
  MirroredDat *dat = test_wrap("x", test_set("nodes", 2), test_view(base, 1, 2));
  ASSERT_DAT(dat, 2, 3);
  test_store(mirrored_dat_owned(dat), MIRRORED_DEVICE, NUMBERS(20, 30));
  ASSERT_OK(mirrored_dat_update_ghosts(dat));
  ASSERT_COPIED(0, 0);
  ASSERT_VALUES(base, 1, 20, 30, 4);
  ASSERT_VALUES(mirrored_dat_local(dat), 20, 30);
  ASSERT_COPIED(0, 16);
  ASSERT_COUNTER(MIRRORED_HALO_EXCHANGES, 0);
}

TEST(a_map_shares_its_values_and_outlives_their_handle, ANY_DEVICE) {
  MirroredArray *values = NULL;
  MirroredMap *map = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_UINT64, 2, (size_t[]){1, 2}, &values));
  ASSERT_OK(mirrored_map_create(test_set("edges", 1), test_set("nodes", 3), values, &map));
  TEST_DEFER(map);
  test_write_numbers(values, NUMBERS(2, 1));
  ASSERT_OK(mirrored_array_destroy(values));
  ASSERT_VALUES(mirrored_map_values(map), 2, 1);
  ASSERT_COPIED(0, 0);
}

TEST(a_dat_does_not_prolong_a_borrow, ANY_DEVICE) {
  double data[] = {1, 2};
  MirroredArray *array = NULL;
  ASSERT_OK(
      mirrored_array_wrap_host(test_context(), MIRRORED_FLOAT64, 1, (size_t[]){2}, data, &array));
  MirroredDat *dat = test_wrap("x", test_set("nodes", 2), array);
  test_store(mirrored_dat_owned(dat), MIRRORED_DEVICE, NUMBERS(3, 4));
  ASSERT_OK(mirrored_array_destroy(array));
  ck_assert(data[0] == 3 && data[1] == 4);
  data[0] = -1;
  ASSERT_DAT(dat, 3, 4);
}

TEST(names_are_copied_and_retains_are_counted, ANY_DEVICE) {
  char name[] = "first";
  MirroredSet *set = test_set(name, 1);
  MirroredMap *map = test_map(name, set, set, MIRRORED_INT32, 1, NULL);
  MirroredDat *dat = test_dat(name, set, MIRRORED_INT8, 1, NULL);
  name[0] = '?';
  ASSERT_OK(mirrored_set_retain(set));
  ASSERT_OK(mirrored_map_retain(map));
  ASSERT_OK(mirrored_dat_retain(dat));
  ASSERT_OK(mirrored_set_destroy(set));
  ASSERT_OK(mirrored_map_destroy(map));
  ASSERT_OK(mirrored_dat_destroy(dat));
  ck_assert_str_eq(mirrored_set_name(set), "first");
  ck_assert_str_eq(mirrored_map_name(map), "first");
  ck_assert_str_eq(mirrored_dat_name(dat), "first");
}

TEST(null_can_be_destroyed_and_queried, HOST_ONLY) {
  ASSERT_OK(mirrored_set_destroy(NULL));
  ASSERT_OK(mirrored_map_destroy(NULL));
  ASSERT_OK(mirrored_dat_destroy(NULL));
  ck_assert_uint_eq(mirrored_set_size(NULL), 0);
  ck_assert(!mirrored_map_values(NULL) && !mirrored_dat_owned(NULL) && !mirrored_dat_local(NULL));
  ck_assert(!*mirrored_set_name(NULL) && !*mirrored_map_name(NULL) && !*mirrored_dat_name(NULL));
}
