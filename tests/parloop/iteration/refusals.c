/* None of these compiles a kernel, except to show that nothing was harmed. */
#include "climb.h"

#define ASSERT_REFUSED(call, ...) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, __VA_ARGS__)
#define INTEGERS(rows, columns, ...) test_table(MIRRORED_INT32, rows, columns, NUMBERS(__VA_ARGS__))

static MirroredArray *foreign_array(void) {
  MirroredContext *context = test_open(NULL);
  MirroredArray *array = NULL;
  TEST_DEFER(context);
  ASSERT_OK(mirrored_array_create(context, MIRRORED_INT32, 2, (size_t[]){3, 2}, &array));
  TEST_DEFER(array);
  return array;
}

TEST(a_null_is_refused_by_name, HOST_ONLY) {
  Towers t = towers_create(5);
  MirroredArray *a = mirrored_map_values(t.ends);
  MirroredParloop *loop = test_new_loop(t.columns, "f", "");
  MirroredSet *set = NULL;
  MirroredMap *map = NULL;
  ASSERT_REFUSED(mirrored_set_create_subset(NULL, a, &set), "set is NULL");
  ASSERT_REFUSED(mirrored_set_create_subset(t.base, NULL, &set), "elements is NULL");
  ASSERT_REFUSED(mirrored_set_create_subset(t.base, a, NULL), "subset is NULL");
  ASSERT_REFUSED(mirrored_set_create_extruded(NULL, 1, false, &set), "base is NULL");
  ASSERT_REFUSED(mirrored_set_create_extruded(t.base, 1, false, NULL), "set is NULL");
  ASSERT_REFUSED(mirrored_set_create_extruded_unevenly(NULL, a, &set), "base is NULL");
  ASSERT_REFUSED(mirrored_set_create_extruded_unevenly(t.base, NULL, &set), "layers is NULL");
  ASSERT_REFUSED(mirrored_map_create_extruded(NULL, t.nodes, a, NULL, NULL, &map), "from is NULL");
  ASSERT_REFUSED(mirrored_map_create_extruded(t.columns, NULL, a, NULL, NULL, &map), "to is NULL");
  ASSERT_REFUSED(mirrored_map_create_selection(NULL, ENTRIES(0), &map), "map is NULL");
  ASSERT_REFUSED(mirrored_map_create_selection(t.ends, 1, NULL, &map), "entries is NULL");
  ASSERT_REFUSED(mirrored_map_create_composition(NULL, t.ends, &map), "first is NULL");
  ASSERT_REFUSED(mirrored_map_create_composition(t.ends, NULL, &map), "second is NULL");
  ASSERT_REFUSED(mirrored_map_allow_negative(NULL), "map is NULL");
  ASSERT_REFUSED(mirrored_parloop_add_component(loop, NULL, 0, NULL, MIRRORED_READ), "dat is NULL");
  ASSERT_REFUSED(mirrored_parloop_add_located(loop, a, NULL, MIRRORED_MIN), "places is NULL");
  ASSERT_REFUSED(mirrored_parloop_add_constant(loop, NULL, a), "name is NULL");
  ASSERT_REFUSED(mirrored_parloop_add_constant(loop, "a", NULL), "array is NULL");
  ASSERT_REFUSED(mirrored_parloop_add_index(NULL, 0, MIRRORED_INT32), "loop is NULL");
  ASSERT_REFUSED(mirrored_parloop_add_unused(NULL), "loop is NULL");
  ASSERT_REFUSED(mirrored_parloop_join(NULL, 1), "loop is NULL");
  ASSERT_REFUSED(mirrored_parloop_set_region(NULL, MIRRORED_REGION_ALL), "loop is NULL");
}

/* ---- Sets ---- */

TEST(bad_elements_and_layers_are_refused, HOST_ONLY) {
  MirroredSet *base = test_set("base", 3), *set = base;
  ASSERT_REFUSED(mirrored_set_create_subset(base, INTEGERS(2, 1, 0, 3), &set), "\"base\"",
                 "holds 3 at 1", "owns 3");
  ck_assert_ptr_null(set);
  ASSERT_REFUSED(mirrored_set_create_subset(base, INTEGERS(1, 1, -1), &set), "holds -1 at 0");
  ASSERT_REFUSED(
      mirrored_set_create_subset(test_subset(base, 1, NUMBERS(2)), INTEGERS(1, 1, 2), &set),
      "holds 2 at 0", "owns 1");
  ASSERT_REFUSED(mirrored_set_create_subset(base, TEST_DOUBLES(0), &set), "float64", "integers");
  ASSERT_REFUSED(mirrored_set_create_subset(base, foreign_array(), &set), "different contexts");

  ASSERT_REFUSED(mirrored_set_create_extruded(base, (size_t)1 << 31, false, &set), "\"base\"",
                 "2147483648");
  ASSERT_REFUSED(mirrored_set_create_extruded_unevenly(base, INTEGERS(3, 1, 1, 1, 1), &set),
                 "{rows, 2}");
  ASSERT_REFUSED(mirrored_set_create_extruded_unevenly(base, INTEGERS(1, 2, 0, 1), &set),
                 "has 1 rows", "has 3");
  ASSERT_REFUSED(
      mirrored_set_create_extruded_unevenly(base, INTEGERS(3, 2, 0, 1, 3, 2, 0, 1), &set),
      "column 1", "from 3 up to 2");
  ASSERT_REFUSED(
      mirrored_set_create_extruded_unevenly(base, INTEGERS(3, 2, 0, 1, 0, 1, -1, 1), &set),
      "column 2", "from -1 up to 1");
  ASSERT_REFUSED(mirrored_set_create_extruded_unevenly(base, foreign_array(), &set),
                 "different contexts");
}

TEST_LOOP(only_a_loop_takes_a_subset_or_an_extruded_set, HOST_ONLY, 2) {
  MirroredSet *base = test_set("base", 1), *made = NULL;
  MirroredSet *set = _i ? test_extrude(base, 2, false) : test_subset(base, 1, NUMBERS(0));
  const char *kind = _i ? "extruded" : "a subset";
  MirroredArray *zero = INTEGERS(1, 1, 0), *starts = INTEGERS(2, 1, 0, 1);
  MirroredDat *dat = NULL;
  MirroredMap *map = NULL;
  MirroredMatrix *matrix = NULL;
  ASSERT_REFUSED(mirrored_dat_create(set, MIRRORED_INT32, 1, &dat), "\"base\"", kind);
  ASSERT_REFUSED(mirrored_dat_wrap(set, zero, &dat), kind);
  ASSERT_REFUSED(mirrored_map_create(set, base, zero, &map), kind);
  ASSERT_REFUSED(mirrored_map_create(base, set, zero, &map), kind);
  ASSERT_REFUSED(mirrored_set_create_extruded(set, 1, false, &made), kind);
  ASSERT_REFUSED(mirrored_matrix_create(set, base, starts, zero, TEST_DOUBLES(1), &matrix), kind);
  ASSERT_REFUSED(mirrored_matrix_create(base, set, starts, zero, TEST_DOUBLES(1), &matrix), kind);
}

/* ---- Maps ---- */

TEST(a_map_that_cannot_be_made_is_refused, HOST_ONLY) {
  Towers t = towers_create(5);
  MirroredArray *values = mirrored_map_values(t.ends), *numbering = NULL;
  MirroredMap *map = NULL;
  ASSERT_REFUSED(mirrored_map_create_extruded(t.base, t.nodes, values, NULL, NULL, &map),
                 "\"base\" is not extruded");
  ASSERT_REFUSED(mirrored_map_create_extruded(test_subset(t.columns, 0, NULL), t.nodes, values,
                                              NULL, NULL, &map),
                 "is a subset");
  ASSERT_REFUSED(
      mirrored_map_create_extruded(t.columns, t.nodes, values, NULL, OFFSETS(0, -1), &map),
      "quotient 1 is -1");
  ck_assert_ptr_null(map);
  ASSERT_REFUSED(mirrored_map_create_selection(t.ends, 0, NULL, &map), "\"ends\"", "1 or more");
  ASSERT_REFUSED(mirrored_map_create_selection(t.ends, ENTRIES(0, 2), &map), "no entry 2");

  MirroredMap *flat = test_map("flat", t.base, t.base, MIRRORED_UINT32, 1, NULL);
  MirroredMap *upward = test_map("upward", t.nodes, t.nodes, MIRRORED_INT32, 1, NULL);
  MirroredMap *round = test_extruded_map("round", test_extrude(t.base, 2, true), t.base,
                                         mirrored_map_values(flat), NULL, NULL);
  ASSERT_REFUSED(mirrored_map_create_composition(flat, upward, &map), "\"flat\" and \"upward\"",
                 "to set \"base\"", "another set, \"nodes\"");
  ASSERT_REFUSED(mirrored_map_create_composition(t.ends, upward, &map), "the first has offsets");
  ASSERT_REFUSED(mirrored_map_create_composition(flat, t.ends, &map), "the second is extruded");
  ASSERT_REFUSED(mirrored_map_create_composition(round, t.ends, &map), "periodic");

  ASSERT_REFUSED(mirrored_map_allow_negative(flat), "\"flat\"", "uint32");
  MirroredMap *selection = test_select(upward, ENTRIES(0));
  ASSERT_REFUSED(mirrored_map_allow_negative(upward), "\"upward\"", "already");
  ASSERT_REFUSED(mirrored_map_find_numbering(selection, &numbering), "a selection of upward");
  ASSERT_REFUSED(mirrored_map_renumber(t.ends, t.base, INTEGERS(3, 1, 0, 1, 2)), "is extruded");
}

TEST(a_run_refuses_rows_out_of_range_and_works_once_they_are_mended, ANY_DEVICE) {
  Towers t = towers_create(5);
  MirroredArray *values = mirrored_map_values(t.ends);
  MirroredParloop *loop = climb_loop(t.columns, t.sums, t.ends, t.visits);
  test_write_numbers(values, NUMBERS(0, 1, 2, 3, 5, 7));
  ASSERT_REFUSED(mirrored_parloop_run(loop), "argument 1", "\"ends\" holds 7 at row 2, column 1",
                 "4 offsets of 1", "11 rows");
  test_write_numbers(values, NUMBERS(0, 1, -1, 3, 5, 6));
  ASSERT_REFUSED(mirrored_parloop_run(loop), "holds -1 at row 1, column 0");
  test_write_numbers(values, NUMBERS(0, 1, 2, 3, 5, 6));

  MirroredArray *cells = INTEGERS(3, 1, 0, 3, 2);
  MirroredMap *beside = test_extruded_map("beside", t.columns, t.base, cells, NULL, NULL);
  MirroredMap *composed = test_compose(beside, t.ends);
  MirroredParloop *second = climb_loop(t.columns, t.sums, composed, t.visits);
  ASSERT_REFUSED(mirrored_parloop_run(second), "\"beside\" holds 3 at row 1");
  ck_assert_ptr_null(mirrored_map_values(composed));
  test_write_numbers(cells, NUMBERS(0, 0, 2));
  ASSERT_REFUSED(mirrored_parloop_run(second),
                 "column 1 of map \"beside\" has the layers 1 up to 3",
                 "column 0 of map \"ends\", which has only 0 up to 1");
  test_write_numbers(cells, NUMBERS(2, 2, 2));
  ASSERT_OK(mirrored_parloop_run(second));
  ASSERT_DAT(t.sums, 0, 0, 0, 0, 0, 2, 24, 46, 64, 45, 50);
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_VALUES(t.visits, 16);
}

TEST(read_write_refuses_a_row_that_two_cells_of_a_facet_share, HOST_ONLY) {
  Towers t = towers_create(5);
  MirroredParloop *loop = test_new_loop(t.columns, "f", "void f(double *x) {}");
  ASSERT_OK(mirrored_parloop_set_region(loop, MIRRORED_REGION_INTERIOR_FACETS));
  ASSERT_OK(mirrored_parloop_add_dat(loop, t.sums, t.ends, MIRRORED_READ_WRITE));
  ASSERT_REFUSED(mirrored_parloop_run(loop), "holds 3 twice at row 1, in columns 1 and 2");
}

TEST(extruded_maps_have_a_limit, HOST_ONLY) {
  Towers t = towers_create(5);
  MirroredMap *wide = test_extruded_map("wide", t.columns, t.nodes,
                                        test_table(MIRRORED_INT32, 3, 4097, NULL), NULL, NULL);
  ASSERT_REFUSED(RUN(t.columns, "f", "void f(double *x) {}", INDIRECT(READ, t.sums, wide)),
                 "4097 of map \"wide\"", "4096");
}

/* ---- Arguments ---- */

TEST(an_argument_that_does_not_fit_is_refused_and_leaves_no_trace, ANY_DEVICE) {
  Towers t = towers_create(5);
  MirroredParloop *loop = climb_loop(t.columns, t.sums, t.ends, t.visits);
  MirroredArray *place = INTEGERS(1, 1, 0);
  ASSERT_REFUSED(mirrored_parloop_add_component(loop, t.sums, 1, t.ends, MIRRORED_READ),
                 "\"climb\", argument 3", "\"sums\"", "no component 1");
  ASSERT_REFUSED(mirrored_parloop_add_component(loop, t.sums, SIZE_MAX, t.ends, MIRRORED_READ),
                 "no component");
  ASSERT_REFUSED(mirrored_parloop_add_located(loop, t.visits, place, MIRRORED_INC), "MIN or a MAX");
  ASSERT_REFUSED(mirrored_parloop_add_located(loop, t.visits, t.visits, MIRRORED_MIN), "integers");
  ASSERT_REFUSED(mirrored_parloop_add_located(loop, TEST_DOUBLES(1, 2), place, MIRRORED_MIN),
                 "2 values", "1 places");
  ASSERT_REFUSED(mirrored_parloop_add_located(loop, test_array(MIRRORED_COMPLEX64, 1, NULL), place,
                                              MIRRORED_MAX),
                 "complex");
  ASSERT_REFUSED(mirrored_parloop_add_constant(loop, "a; b", place), "\"a; b\"", "identifier");
  ASSERT_REFUSED(mirrored_parloop_add_constant(loop, "Mirrored_x", place), "\"mirrored_\"");
  ASSERT_REFUSED(mirrored_parloop_add_constant(loop, "c", test_view(place, 0, 0)), "no values");
  ASSERT_REFUSED(mirrored_parloop_add_constant(loop, "c", foreign_array()), "different contexts");
  ASSERT_REFUSED(mirrored_parloop_add_index(loop, 2, MIRRORED_INT32), "2 is not a MirroredIndex");
  ASSERT_REFUSED(mirrored_parloop_add_index(loop, MIRRORED_INDEX_LAYER, MIRRORED_INT16), "int16");
  ASSERT_REFUSED(mirrored_parloop_join(loop, 0), "the last 0");
  ASSERT_REFUSED(mirrored_parloop_join(loop, 4), "3 arguments", "the last 4");
  ASSERT_REFUSED(mirrored_parloop_join(loop, 3), "argument 1", "float64", "int32");
  ASSERT_REFUSED(mirrored_parloop_set_region(loop, 4), "4 is not a MirroredRegion");
  ASSERT_REFUSED(mirrored_parloop_set_region(loop, MIRRORED_REGION_TOP), "before adding");
  ASSERT_REFUSED(mirrored_parloop_set_global(loop, 0, place), "argument 0", "no data");
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_DAT(t.sums, 1, 10, 2, 23, 30, 1, 12, 23, 34, 45, 50);
}

TEST(arguments_must_suit_the_set_and_each_other, HOST_ONLY) {
  Towers t = towers_create(5);
  MirroredArray *place = INTEGERS(1, 1, 0);
  MirroredParloop *flat = test_new_loop(t.base, "f", "");
  ASSERT_REFUSED(mirrored_parloop_add_dat(flat, t.sums, t.ends, MIRRORED_READ), "\"ends\"",
                 "has none");
  ASSERT_REFUSED(mirrored_parloop_add_dat(test_new_loop(test_extrude(t.base, 2, false), "f", ""),
                                          t.sums, t.ends, MIRRORED_READ),
                 "other layers");
  ASSERT_REFUSED(mirrored_parloop_add_index(flat, MIRRORED_INDEX_LAYER, MIRRORED_INT32),
                 "no layers");
  ASSERT_REFUSED(mirrored_parloop_set_region(flat, MIRRORED_REGION_TOP), "no regions");
  ASSERT_REFUSED(mirrored_parloop_add_index(test_new_loop(test_set("many", 1UL << 31), "f", ""),
                                            MIRRORED_INDEX_ELEMENT, MIRRORED_INT32),
                 "2147483648 elements", "int32");

  ASSERT_OK(mirrored_parloop_add_located(flat, t.visits, place, MIRRORED_MIN));
  ASSERT_OK(mirrored_parloop_add_global(flat, t.visits, MIRRORED_MIN));
  ASSERT_REFUSED(mirrored_parloop_run(flat), "argument 2", "a value with a place");
  ASSERT_OK(mirrored_parloop_add_constant(flat, "c", t.visits));
  ASSERT_REFUSED(mirrored_parloop_add_constant(flat, "c", place), "argument 3 already");
  ASSERT_REFUSED(mirrored_parloop_join(flat, 2), "argument 3", "cannot be joined");
  for (int i = 4; i < 47; i++) ASSERT_OK(mirrored_parloop_add_unused(flat));
  ASSERT_REFUSED(mirrored_parloop_join(flat, 2), "argument 45", "cannot be joined");
  ASSERT_REFUSED(mirrored_parloop_add_located(flat, t.visits, place, MIRRORED_MIN), "at most 48");
  ASSERT_OK(mirrored_parloop_add_unused(flat));
}
