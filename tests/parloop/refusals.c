#include "scatter.h"

#define ASSERT_REFUSED(call, ...) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, __VA_ARGS__)

static const char pair[] = KERNEL(void pair(double *a, double *b){});

/* The loop still does what it did when it was made. */
static void check_unharmed(const Scatter *s) {
  ASSERT_OK(mirrored_parloop_run(s->loop));
  ASSERT_DAT(s->sums, 1, 12, 120, 200);
  ASSERT_VALUES(s->total, 111);
}

TEST(a_null_is_refused_by_name, HOST_ONLY) {
  Scatter s = scatter_path();
  MirroredParloop *loop = NULL;
  ASSERT_REFUSED(mirrored_parloop_create(NULL, "pair", pair, &loop), "set is NULL");
  ASSERT_REFUSED(mirrored_parloop_create(s.edges, NULL, pair, &loop), "name is NULL");
  ASSERT_REFUSED(mirrored_parloop_create(s.edges, "pair", NULL, &loop), "source is NULL");
  ASSERT_REFUSED(mirrored_parloop_create(s.edges, "pair", pair, NULL), "loop is NULL");
  ASSERT_REFUSED(mirrored_parloop_add_dat(NULL, s.weight, NULL, MIRRORED_READ), "loop is NULL");
  ASSERT_REFUSED(mirrored_parloop_add_dat(s.loop, NULL, NULL, MIRRORED_READ), "dat is NULL");
  ASSERT_REFUSED(mirrored_parloop_add_global(NULL, s.scale, MIRRORED_READ), "loop is NULL");
  ASSERT_REFUSED(mirrored_parloop_add_global(s.loop, NULL, MIRRORED_READ), "global is NULL");
  ASSERT_REFUSED(mirrored_parloop_set_dat(NULL, 1, s.weight), "loop is NULL");
  ASSERT_REFUSED(mirrored_parloop_set_dat(s.loop, 1, NULL), "dat is NULL");
  ASSERT_REFUSED(mirrored_parloop_set_global(NULL, 0, s.scale), "loop is NULL");
  ASSERT_REFUSED(mirrored_parloop_set_global(s.loop, 0, NULL), "global is NULL");
  ASSERT_REFUSED(mirrored_parloop_run(NULL), "loop is NULL");
  ASSERT_REFUSED(mirrored_parloop_retain(NULL), "loop is NULL");
  ASSERT_OK(mirrored_parloop_destroy(NULL));
  check_unharmed(&s);
}

TEST(the_name_must_be_an_identifier, HOST_ONLY) {
  MirroredParloop *loop = NULL;
  ASSERT_REFUSED(mirrored_parloop_create(test_set("cells", 1), "mass matrix", pair, &loop),
                 "parloop \"mass matrix\"", "a C identifier");
  ck_assert_ptr_null(loop);
}

TEST(an_argument_must_fit_the_sets_and_its_access_mode, HOST_ONLY) {
  Scatter s = scatter_path();
  MirroredMap *back = test_map("back", s.nodes, s.nodes, MIRRORED_INT32, 1, NULL);
  MirroredDat *phase = test_dat("phase", s.edges, MIRRORED_COMPLEX64, 1, NULL);
  ASSERT_REFUSED(mirrored_parloop_add_dat(s.loop, s.sums, NULL, MIRRORED_READ),
                 "parloop \"scatter\", argument 4: Dat \"sums\" is on set \"nodes\"", "\"edges\"");
  ASSERT_REFUSED(mirrored_parloop_add_dat(s.loop, s.sums, back, MIRRORED_READ),
                 "map \"back\" is from set \"nodes\"", "\"edges\"");
  ASSERT_REFUSED(mirrored_parloop_add_dat(s.loop, s.weight, s.ends, MIRRORED_READ),
                 "map \"ends\" is to set \"nodes\"", "Dat \"weight\"");
  ASSERT_REFUSED(mirrored_parloop_add_dat(s.loop, s.weight, NULL, (MirroredAccess)6),
                 "6 is not an access mode");
  ASSERT_REFUSED(mirrored_parloop_add_dat(s.loop, phase, NULL, MIRRORED_MIN), "complex64", "MIN");
  ASSERT_REFUSED(mirrored_parloop_add_global(s.loop, mirrored_dat_owned(phase), MIRRORED_MAX),
                 "complex64", "MAX");
  ASSERT_REFUSED(mirrored_parloop_add_global(s.loop, s.total, MIRRORED_WRITE), "not WRITE");
  ASSERT_REFUSED(mirrored_parloop_add_global(s.loop, s.total, MIRRORED_READ_WRITE),
                 "not READ_WRITE");
  check_unharmed(&s);
}

TEST(data_of_another_context_is_refused, HOST_ONLY) {
  Scatter s = scatter_path();
  MirroredContext *context = test_open(NULL);
  TEST_DEFER(context);
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create(context, 1, &set));
  TEST_DEFER(set);
  MirroredDat *dat = test_dat("foreign", set, MIRRORED_FLOAT64, 1, NULL);
  MirroredArray *array = mirrored_dat_owned(dat);
  const char *cause = "\"foreign\" and set \"edges\" belong to different contexts";
  ASSERT_REFUSED(mirrored_parloop_add_dat(s.loop, dat, NULL, MIRRORED_READ), cause);
  ASSERT_REFUSED(mirrored_parloop_add_global(s.loop, array, MIRRORED_READ), cause);
  ASSERT_REFUSED(mirrored_parloop_set_dat(s.loop, WEIGHT_ARGUMENT, dat), cause);
  ASSERT_REFUSED(mirrored_parloop_set_global(s.loop, SCALE_ARGUMENT, array), cause);
  check_unharmed(&s);
}

TEST(rebinding_keeps_the_kind_type_width_and_set, HOST_ONLY) {
  Scatter s = scatter_path();
  MirroredDat *wide = test_dat("wide", s.edges, MIRRORED_FLOAT64, 2, NULL);
  MirroredDat *single = test_dat("single", s.edges, MIRRORED_FLOAT32, 1, NULL);
  ASSERT_REFUSED(mirrored_parloop_set_dat(s.loop, 4, s.weight), "argument 4", "only 4 arguments");
  ASSERT_REFUSED(mirrored_parloop_set_dat(s.loop, SCALE_ARGUMENT, s.weight), "Global, not a Dat");
  ASSERT_REFUSED(mirrored_parloop_set_global(s.loop, SUMS_ARGUMENT, s.total), "Dat, not a Global");
  ASSERT_REFUSED(mirrored_parloop_set_dat(s.loop, WEIGHT_ARGUMENT, wide), "\"wide\" has 2 of");
  ASSERT_REFUSED(mirrored_parloop_set_dat(s.loop, WEIGHT_ARGUMENT, single), "float64", "float32");
  ASSERT_REFUSED(mirrored_parloop_set_dat(s.loop, WEIGHT_ARGUMENT, s.sums), "on set \"nodes\"");
  ASSERT_REFUSED(mirrored_parloop_set_dat(s.loop, SUMS_ARGUMENT, s.weight), "to set \"nodes\"");
  ASSERT_REFUSED(mirrored_parloop_set_global(s.loop, TOTAL_ARGUMENT, TEST_DOUBLES(1, 2)),
                 "has 2 of float64");
  check_unharmed(&s);
}

TEST(a_loop_has_at_most_48_arguments_and_distinct_maps, HOST_ONLY) {
  Scatter s = scatter_path();
  MirroredMap *other = test_map("other", s.edges, s.nodes, MIRRORED_INT32, 1, NULL);
  for (size_t operands = 5; operands < 47; operands++)
    ASSERT_OK(mirrored_parloop_add_dat(s.loop, s.sums, s.ends, MIRRORED_INC));
  ASSERT_REFUSED(mirrored_parloop_add_dat(s.loop, s.sums, other, MIRRORED_INC), "at most 48");
  ASSERT_OK(mirrored_parloop_add_dat(s.loop, s.sums, s.ends, MIRRORED_INC));
  ASSERT_REFUSED(mirrored_parloop_add_global(s.loop, s.scale, MIRRORED_READ), "at most 48");
}

TEST(a_map_value_out_of_range_is_refused_with_its_place, ANY_DEVICE) {
  const struct {
    MirroredType type;
    double value;
    const char *text;
  } cases[] = {
      {MIRRORED_INT32, 4, "holds 4 at"},
      {MIRRORED_INT32, -1, "holds -1 at"},
      {MIRRORED_UINT32, 0x1p31, "holds 2147483648 at"},
      {MIRRORED_INT64, 0x1p32, "holds 4294967296 at"},
      {MIRRORED_INT64, -0x1p63, "holds -9223372036854775808 at"},
      {MIRRORED_UINT64, 0x1p63, "holds 9223372036854775808 at"},
  };
  Scatter s = scatter_path();
  for (size_t i = 0; i < LENGTH(cases); i++) {
    s.ends = test_map("ends", s.edges, s.nodes, cases[i].type, 2,
                      NUMBERS(0, 1, 1, 2, 2, cases[i].value));
    ASSERT_REFUSED(mirrored_parloop_run(scatter_loop(&s)),
                   "parloop \"scatter\", argument 2: map \"ends\" holds", cases[i].text,
                   "at row 2, column 1, but set \"nodes\" has 4 rows");
  }
  ASSERT_COPIED(0, 0);
  check_unharmed(&s);
}

TEST(a_map_is_checked_again_after_each_write, ANY_DEVICE) {
  Scatter s = scatter_path();
  MirroredArray *last_row = test_view(mirrored_map_values(s.ends), 2, 1);
  check_unharmed(&s);
  test_store(last_row, MIRRORED_DEVICE, (int32_t[]){1043, 0});
  for (int i = 0; i < 2; i++)
    ASSERT_REFUSED(mirrored_parloop_run(s.loop), "holds 1043 at row 2, column 0");
  test_store(last_row, MIRRORED_HOST, (int32_t[]){0, 0});
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_DAT(s.sums, 302, 24, 140, 200);
}

TEST(read_write_refuses_a_row_named_twice_by_one_element, HOST_ONLY) {
  Scatter s = scatter_over(2, 3, NUMBERS(0, 1, 2, 2), NULL);
  ASSERT_OK(RUN(s.edges, "pair", pair, DIRECT(READ, s.weight), INDIRECT(WRITE, s.sums, s.ends)));
  ASSERT_REFUSED(
      RUN(s.edges, "pair", pair, DIRECT(READ, s.weight), INDIRECT(READ_WRITE, s.sums, s.ends)),
      "argument 1: map \"ends\" holds 2 twice at row 1, in columns 0 and 1", "READ_WRITE");
}

TEST(other_overlaps_than_those_of_one_mode_are_refused, HOST_ONLY) {
  MirroredSet *set = test_set("cells", 2);
  MirroredMap *map = test_map("swap", set, set, MIRRORED_INT32, 1, NUMBERS(1, 0));
  MirroredArray *base = TEST_DOUBLES(1, 2, 3);
  MirroredDat *low = test_wrap("low", set, test_view(base, 0, 2));
  MirroredDat *high = test_wrap("high", set, test_view(base, 1, 2));
  for (MirroredAccess a = MIRRORED_READ; a <= MIRRORED_MAX; a++) {
    for (MirroredAccess b = MIRRORED_READ; b <= MIRRORED_MAX; b++) {
      if (a == b && a != MIRRORED_WRITE && a != MIRRORED_READ_WRITE) continue;
      TestArgument first = {a, low, NULL, NULL};
      ASSERT_REFUSED(RUN(set, "pair", pair, first, {b, high, NULL, NULL}), "argument 1: \"high\"",
                     "overlaps argument 0, \"low\"");
      ASSERT_REFUSED(RUN(set, "pair", pair, first, {b, low, map, NULL}), "overlaps argument 0");
    }
  }
  ASSERT_REFUSED(RUN(set, "pair", pair, DIRECT(INC, low), GLOBAL(READ, base)), "(READ) overlaps");
  ASSERT_REFUSED(RUN(set, "pair", pair, GLOBAL(MIN, base), GLOBAL(MAX, base)), "(MAX) overlaps");
  ASSERT_VALUES(base, 1, 2, 3);
}

TEST(an_overlap_from_rebinding_is_refused_until_it_is_undone, HOST_ONLY) {
  Scatter s = scatter_path();
  check_unharmed(&s);
  ASSERT_OK(mirrored_parloop_set_global(s.loop, SCALE_ARGUMENT, s.total));
  for (int i = 0; i < 2; i++) ASSERT_REFUSED(mirrored_parloop_run(s.loop), "overlaps argument 0");
  ASSERT_OK(mirrored_parloop_set_global(s.loop, TOTAL_ARGUMENT, s.scale));
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_VALUES(s.scale, 112);
}

TEST(a_loop_may_read_its_own_map_but_not_write_it, HOST_ONLY) {
  static const char source[] = KERNEL(void note(int *row, double *x) { *x = *row; });
  MirroredSet *set = test_set("cells", 2);
  MirroredMap *map = test_map("swap", set, set, MIRRORED_INT32, 1, NUMBERS(1, 0));
  MirroredDat *rows = test_wrap("rows", set, mirrored_map_values(map));
  MirroredDat *x = test_dat("x", set, MIRRORED_FLOAT64, 1, NULL);
  ASSERT_REFUSED(RUN(set, "note", source, DIRECT(INC, rows), INDIRECT(WRITE, x, map)),
                 "argument 0: \"rows\" (INC) overlaps the values of map \"swap\"");
  ASSERT_OK(RUN(set, "note", source, DIRECT(READ, rows), INDIRECT(WRITE, x, map)));
  ASSERT_DAT(x, 0, 1);
}

TEST(a_loop_over_an_empty_set_is_still_checked, HOST_ONLY) {
  Scatter s = scatter_over(0, 2, NULL, NULL);
  ASSERT_REFUSED(
      RUN(s.edges, "pair", pair, INDIRECT(READ, s.sums, s.ends), INDIRECT(INC, s.sums, s.ends)),
      "overlaps argument 0");
}

static void check_busy(const Scatter *s, MirroredArray *array, MirroredAccess access,
                       const char *name) {
  MirroredPointer pointer;
  ASSERT_OK(mirrored_array_acquire(array, MIRRORED_HOST, access, &pointer));
  test_forget_copies();
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_parloop_run(s->loop), "parloop \"scatter\"", name);
  ASSERT_OK(mirrored_pointer_release(&pointer));
}

TEST_LOOP(a_pointer_that_conflicts_makes_a_run_busy, ANY_DEVICE, 2) {
  Scatter s = scatter_path();
  if (_i) check_unharmed(&s);
  check_busy(&s, mirrored_dat_owned(s.weight), MIRRORED_READ_WRITE, "\"weight\"");
  check_busy(&s, test_view(mirrored_dat_owned(s.sums), 3, 1), MIRRORED_READ, "\"sums\"");
  check_busy(&s, s.total, MIRRORED_READ, "");
  ASSERT_COPIED(0, 0);
  check_busy(&s, mirrored_map_values(s.ends), MIRRORED_READ_WRITE, "\"ends\"");

  MirroredPointer reading;
  ASSERT_OK(
      mirrored_array_acquire(mirrored_dat_owned(s.weight), MIRRORED_HOST, MIRRORED_READ, &reading));
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_OK(mirrored_pointer_release(&reading));
  ASSERT_VALUES(s.total, _i ? 222 : 111);
}

TEST(the_arguments_of_one_element_have_a_limit, ANY_DEVICE) {
  MirroredSet *set = test_set("cells", 0);
  MirroredDat *wide = test_dat("wide", set, MIRRORED_FLOAT64, 5000000, NULL);
  ASSERT_REFUSED(RUN(set, "pair", pair, DIRECT(READ, wide), DIRECT(READ, wide)), "argument 1",
                 "1 by 5000000 values", "64 MiB");
  MirroredArray *large = test_array(MIRRORED_FLOAT64, 70000, NULL);
  ASSERT_REFUSED(RUN(set, "pair", pair, GLOBAL(INC, large), DIRECT(READ, wide)), "argument 0",
                 "512 KiB");

  MirroredParloop *loop =
      LOOP(set, "one", "void one(double *a) {}", DIRECT(READ, wide), GLOBAL(INC, large));
  ASSERT_OK(mirrored_parloop_join(loop, 2));
  ASSERT_REFUSED(mirrored_parloop_run(loop), "argument 0", "those joined to it", "512 KiB");

  /* Behind a macro, a parameter cannot be given a place in a buffer. */
  ASSERT_REFUSED(
      RUN(set, "look", "#define HEAD void look(const double *table)\nHEAD {}", GLOBAL(READ, large)),
      "512 KiB", "if its parameter is const");
}
