#include "objects.h"

#define ASSERT_REFUSED(call, ...) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, __VA_ARGS__)

static MirroredArray *named(const char *name, MirroredArray *array) {
  ASSERT_OK(mirrored_array_set_name(array, name));
  return array;
}

static MirroredSet *set_of_another_context(size_t size) {
  MirroredContext *context = test_open(NULL);
  TEST_DEFER(context);
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create(context, size, &set));
  TEST_DEFER(set);
  return set;
}

TEST(a_null_is_refused_by_name, HOST_ONLY) {
  MirroredSet *set = test_set("cells", 1), *new_set = NULL;
  MirroredMap *map = test_map("self", set, set, MIRRORED_INT32, 1, NULL), *new_map = NULL;
  MirroredDat *dat = test_dat("x", set, MIRRORED_INT32, 1, NULL), *new_dat = NULL;
  MirroredArray *array = mirrored_map_values(map), *new_array = NULL;
  ASSERT_REFUSED(mirrored_set_create(NULL, 1, &new_set), "context is NULL");
  ASSERT_REFUSED(mirrored_set_create(test_context(), 1, NULL), "set is NULL");
  ASSERT_REFUSED(mirrored_set_retain(NULL), "set is NULL");
  ASSERT_REFUSED(mirrored_set_set_name(NULL, "a"), "set is NULL");
  ASSERT_REFUSED(mirrored_set_set_name(set, NULL), "name is NULL");
  ASSERT_REFUSED(mirrored_map_create(NULL, set, array, &new_map), "from is NULL");
  ASSERT_REFUSED(mirrored_map_create(set, NULL, array, &new_map), "to is NULL");
  ASSERT_REFUSED(mirrored_map_create(set, set, NULL, &new_map), "values is NULL");
  ASSERT_REFUSED(mirrored_map_create(set, set, array, NULL), "map is NULL");
  ASSERT_REFUSED(mirrored_map_retain(NULL), "map is NULL");
  ASSERT_REFUSED(mirrored_map_set_name(NULL, "a"), "map is NULL");
  ASSERT_REFUSED(mirrored_map_set_name(map, NULL), "name is NULL");
  ASSERT_REFUSED(mirrored_dat_create(NULL, MIRRORED_INT8, 1, &new_dat), "set is NULL");
  ASSERT_REFUSED(mirrored_dat_create(set, MIRRORED_INT8, 1, NULL), "dat is NULL");
  ASSERT_REFUSED(mirrored_dat_wrap(NULL, array, &new_dat), "set is NULL");
  ASSERT_REFUSED(mirrored_dat_wrap(set, NULL, &new_dat), "array is NULL");
  ASSERT_REFUSED(mirrored_dat_wrap(set, array, NULL), "dat is NULL");
  ASSERT_REFUSED(mirrored_dat_retain(NULL), "dat is NULL");
  ASSERT_REFUSED(mirrored_dat_set_name(NULL, "a"), "dat is NULL");
  ASSERT_REFUSED(mirrored_dat_set_name(dat, NULL), "name is NULL");
  ASSERT_REFUSED(mirrored_dat_update_ghosts(NULL), "dat is NULL");
  ASSERT_REFUSED(mirrored_map_find_numbering(NULL, &new_array), "map is NULL");
  ASSERT_REFUSED(mirrored_map_find_numbering(map, NULL), "numbering is NULL");
  ASSERT_REFUSED(mirrored_map_renumber(NULL, set, array), "map is NULL");
  ASSERT_REFUSED(mirrored_map_renumber(map, NULL, array), "set is NULL");
  ASSERT_REFUSED(mirrored_map_renumber(map, set, NULL), "numbering is NULL");
  ASSERT_REFUSED(mirrored_dat_renumber(NULL, array), "dat is NULL");
  ASSERT_REFUSED(mirrored_dat_renumber(dat, NULL), "numbering is NULL");
}

TEST(a_map_needs_wide_integers_with_a_row_for_each_element, HOST_ONLY) {
  MirroredSet *cells = test_set("cells", 2), *nodes = test_set("nodes", 3);
  MirroredMap *map = NULL;
#define CREATE(values) mirrored_map_create(cells, nodes, named("corners", values), &map)
  ASSERT_REFUSED(CREATE(test_table(MIRRORED_FLOAT64, 2, 3, NULL)),
                 "a map from set \"cells\" to set \"nodes\"", "\"corners\" holds float64");
  ASSERT_REFUSED(CREATE(test_table(MIRRORED_INT16, 2, 3, NULL)), "int16, not 32- or 64-bit");
  ASSERT_REFUSED(CREATE(test_array(MIRRORED_INT32, 2, NULL)), "1 dimension,", "{rows, arity}");
  ASSERT_REFUSED(CREATE(test_table(MIRRORED_INT32, 2, 0, NULL)), "arity must be 1 or more");
  ASSERT_REFUSED(CREATE(test_table(MIRRORED_INT32, 3, 2, NULL)),
                 "\"corners\" has 3 rows, but set \"cells\" has 2");
  ck_assert_ptr_null(map);
}

TEST(a_dat_needs_a_type_components_and_a_row_for_each_element, HOST_ONLY) {
  MirroredSet *nodes = test_set("nodes", 3), *set = NULL;
  MirroredDat *dat = NULL;
  MirroredArray *scalar = NULL;
  ASSERT_OK(mirrored_array_create(test_context(), MIRRORED_INT8, 0, NULL, &scalar));
  TEST_DEFER(scalar);
  ASSERT_REFUSED(mirrored_dat_create(nodes, (MirroredType)99, 1, &dat), "set \"nodes\"", "99");
  ASSERT_REFUSED(mirrored_dat_create(nodes, MIRRORED_INT8, 0, &dat), "1 or more components");
  ASSERT_REFUSED(mirrored_dat_create(nodes, MIRRORED_INT64, SIZE_MAX / 4, &dat), "set \"nodes\"");
  ASSERT_REFUSED(mirrored_dat_wrap(nodes, named("x", TEST_DOUBLES(1, 2)), &dat),
                 "\"x\" has 2 rows, but set \"nodes\" has 3");
  ASSERT_REFUSED(mirrored_dat_wrap(nodes, scalar, &dat), "no dimensions");
  ASSERT_REFUSED(mirrored_set_create(test_context(), SIZE_MAX, &set), "under 2^63 elements");
  ck_assert(!dat && !set);
}

TEST(objects_of_different_contexts_do_not_mix, HOST_ONLY) {
  MirroredSet *own = test_set("own", 1), *foreign = set_of_another_context(1);
  MirroredArray *array = test_table(MIRRORED_INT32, 1, 1, NULL);
  MirroredMap *map = NULL;
  MirroredDat *dat = NULL;
  ASSERT_REFUSED(mirrored_map_create(own, foreign, array, &map), "different contexts");
  ASSERT_REFUSED(mirrored_map_create(foreign, foreign, array, &map), "different contexts");
  ASSERT_REFUSED(mirrored_dat_wrap(foreign, array, &dat), "different contexts");
  ASSERT_REFUSED(mirrored_dat_renumber(test_dat("x", foreign, MIRRORED_INT8, 1, NULL), array),
                 "different contexts");
}

TEST(the_views_of_a_dat_or_a_map_are_not_the_callers_to_destroy, HOST_ONLY) {
  MirroredSet *set = test_set("cells", 1);
  MirroredDat *dat = test_dat("x", set, MIRRORED_INT32, 1, NUMBERS(7));
  MirroredMap *map = test_map("self", set, set, MIRRORED_INT32, 1, NULL);
  ASSERT_REFUSED(mirrored_array_destroy(mirrored_dat_owned(dat)), "\"x\"");
  ASSERT_REFUSED(mirrored_array_destroy(mirrored_map_values(map)), "\"self\"");
  ASSERT_DAT(dat, 7);
}

TEST(a_numbering_that_is_not_a_permutation_changes_nothing, ANY_DEVICE) {
  MirroredSet *cells = test_set("cells", 3);
  MirroredMap *map = test_map("next", cells, cells, MIRRORED_INT32, 1, NUMBERS(1, 2, 0));
  MirroredDat *dat = test_dat("x", cells, MIRRORED_INT8, 1, NUMBERS(4, 5, 6));
  const struct {
    MirroredArray *numbering;
    const char *cause;
  } cases[] = {
      {test_table(MIRRORED_INT64, 3, 1, NUMBERS(1, 0, 1)), "row 2 goes to 1, which an earlier"},
      {test_table(MIRRORED_INT64, 3, 1, NUMBERS(1, 0, 3)), "row 2 goes to 3, which is out of"},
      {test_table(MIRRORED_INT32, 3, 1, NUMBERS(1, -1, 0)), "row 1 goes to -1, which is out of"},
      {test_table(MIRRORED_INT64, 2, 1, NUMBERS(1, 0)), "2 rows, but set \"cells\" has 3"},
      {test_table(MIRRORED_INT64, 3, 2, NULL), "6 values, but set \"cells\" has 3"},
      {TEST_DOUBLES(1, 2, 0), "float64, not 32- or 64-bit integers"},
  };
  for (size_t i = 0; i < LENGTH(cases); i++) {
    MirroredArray *numbering = named("new", cases[i].numbering);
    ASSERT_REFUSED(mirrored_map_renumber(map, cells, numbering), "\"new\"", cases[i].cause);
    ASSERT_REFUSED(mirrored_dat_renumber(dat, numbering), "\"new\"", cases[i].cause);
  }
  ASSERT_VALUES(mirrored_map_values(map), 1, 2, 0);
  ASSERT_DAT(dat, 4, 5, 6);
}

TEST(a_map_is_renumbered_only_for_its_own_sets_and_with_values_in_range, ANY_DEVICE) {
  MirroredSet *cells = test_set("cells", 2);
  MirroredMap *map = test_map("next", cells, cells, MIRRORED_INT32, 1, NUMBERS(1, 2));
  MirroredArray *swap = test_array(MIRRORED_INT64, 2, (int64_t[]){1, 0}), *found = NULL;
  const char *cause = "map \"next\" holds 2 at row 1, column 0, but set \"cells\" has 2 rows";
  ASSERT_REFUSED(mirrored_map_renumber(map, test_set("other", 2), swap), "\"other\" is neither");
  ASSERT_REFUSED(mirrored_map_renumber(map, cells, swap), cause);
  ASSERT_REFUSED(mirrored_map_find_numbering(map, &found), cause);
  ck_assert_ptr_null(found);
  ASSERT_VALUES(mirrored_map_values(map), 1, 2);
}

TEST(renumbering_is_busy_while_a_pointer_is_held, ANY_DEVICE) {
  MirroredDat *dat = test_dat("x", test_set("cells", 2), MIRRORED_INT8, 1, NUMBERS(4, 5));
  MirroredArray *swap = test_array(MIRRORED_INT64, 2, (int64_t[]){1, 0});
  MirroredPointer pointer;
  ASSERT_OK(
      mirrored_array_acquire(mirrored_dat_owned(dat), MIRRORED_DEVICE, MIRRORED_READ, &pointer));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_dat_renumber(dat, swap), "\"x\"");
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_OK(mirrored_dat_renumber(dat, swap));
  ASSERT_DAT(dat, 5, 4);
}
