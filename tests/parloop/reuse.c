/* Rebinding, the sharing of plans, and how long things live. */
#include "scatter.h"

TEST(rebinding_compiles_and_plans_nothing, ANY_DEVICE) {
  Scatter s = scatter_path();
  ASSERT_OK(mirrored_parloop_run(s.loop));
  uint64_t builds = test_counter(MIRRORED_KERNEL_BUILDS);
  uint64_t plans = test_counter(MIRRORED_PLAN_BUILDS);
  MirroredArray *base = TEST_DOUBLES(7, 3, 2, 1, 5, 5, 5, 5, 10, 1000);
  test_forget_copies();
  ASSERT_OK(mirrored_parloop_set_dat(s.loop, WEIGHT_ARGUMENT,
                                     test_wrap("other", s.edges, test_view(base, 1, 3))));
  ASSERT_OK(mirrored_parloop_set_dat(s.loop, SUMS_ARGUMENT,
                                     test_wrap("other", s.nodes, test_view(base, 4, 4))));
  ASSERT_OK(mirrored_parloop_set_global(s.loop, SCALE_ARGUMENT, test_view(base, 8, 1)));
  ASSERT_OK(mirrored_parloop_set_global(s.loop, TOTAL_ARGUMENT, test_view(base, 9, 1)));
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_COPIED(72, 0);
  ASSERT_COUNTER(MIRRORED_KERNEL_BUILDS, builds);
  ASSERT_COUNTER(MIRRORED_PLAN_BUILDS, plans);
  ASSERT_VALUES(base, 7, 3, 2, 1, 35, 85, 55, 25, 10, 1006);
  ASSERT_DAT(s.sums, 1, 12, 120, 200);
  ASSERT_VALUES(s.total, 111);
}

/* Until they are bound to one Dat, nothing that the two arguments reach can conflict. */
TEST(rebinding_may_make_two_increments_overlap, ANY_DEVICE) {
  size_t size = test_runs_on(OCLGRIND_ONLY) ? 200 : 50000;
  double *rows = test_allocate(size, sizeof *rows), *sums = test_allocate(size, sizeof *sums);
  for (size_t i = 0; i < size; i++) {
    rows[i] = (double)((i + 1) % size);
    sums[i] = 1 + 11;
  }
  MirroredSet *ring = test_set("ring", size);
  MirroredDat *x = test_dat("x", ring, MIRRORED_FLOAT64, 1, NULL);
  MirroredParloop *loop =
      LOOP(ring, "add", KERNEL(void add(double *own, double *next) { *own += 1, *next += 10; }),
           DIRECT(INC, x),
           INDIRECT(INC, test_dat("y", ring, MIRRORED_FLOAT64, 1, NULL),
                    test_map("next", ring, ring, MIRRORED_INT32, 1, rows)));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_OK(mirrored_parloop_set_dat(loop, 1, x));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_CLOSE(mirrored_dat_owned(x), size, sums, 0);
}

TEST(loops_over_one_map_share_a_plan, ANY_DEVICE) {
  Scatter s = scatter_path();
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_COUNTER(MIRRORED_PLAN_BUILDS, 1);
  MirroredDat *degree = test_dat("degree", s.nodes, MIRRORED_INT32, 1, NULL);
  test_forget_copies();
  ASSERT_OK(RUN(s.edges, "count", KERNEL(void count(int *n) { n[0]++, n[1]++; }),
                INDIRECT(INC, degree, s.ends)));
  ASSERT_COPIED(0, 0);
  ASSERT_COUNTER(MIRRORED_PLAN_BUILDS, 1);
  ASSERT_DAT(degree, 1, 2, 2, 1);
}

TEST(a_loop_made_again_finds_its_plan_and_its_program, ANY_DEVICE) {
  Scatter s = scatter_path();
  uint64_t builds = 0;
  for (int i = 0; i < 3; i++) {
    ASSERT_OK(RUN(s.edges, "scatter", SCATTER_SOURCE, GLOBAL(READ, s.scale), DIRECT(READ, s.weight),
                  INDIRECT(INC, s.sums, s.ends), GLOBAL(INC, s.total)));
    if (i == 0) builds = test_counter(MIRRORED_KERNEL_BUILDS);
  }
  ASSERT_COUNTER(MIRRORED_KERNEL_BUILDS, builds);
  ASSERT_COUNTER(MIRRORED_PLAN_BUILDS, 1);
  ASSERT_DAT(s.sums, 3, 36, 360, 600);
}

TEST_LOOP(a_write_to_a_map_on_either_side_makes_one_new_plan, ANY_DEVICE, 2) {
  Scatter s = scatter_path();
  MirroredParloop *second = scatter_loop(&s);
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_OK(mirrored_parloop_run(second));
  test_store(test_view(mirrored_map_values(s.ends), 2, 1), _i ? MIRRORED_DEVICE : MIRRORED_HOST,
             (int32_t[]){0, 1});
  ASSERT_OK(mirrored_parloop_run(s.loop));
  ASSERT_OK(mirrored_parloop_run(second));
  ASSERT_COUNTER(MIRRORED_PLAN_BUILDS, 2);
  ASSERT_DAT(s.sums, 204, 448, 280, 400);
}

TEST(a_new_map_is_not_taken_for_one_that_was_destroyed, ANY_DEVICE) {
  Scatter s = scatter_path();
  MirroredArray *values[] = {test_table(MIRRORED_INT32, 3, 2, NUMBERS(0, 0, 0, 0, 0, 0)),
                             test_table(MIRRORED_INT32, 3, 2, NUMBERS(1, 2, 1, 2, 1, 2))};
  for (size_t i = 0; i < 2; i++) {
    MirroredMap *map = NULL;
    ASSERT_OK(mirrored_map_create(s.edges, s.nodes, values[i], &map));
    ASSERT_OK(RUN(s.edges, "scatter", SCATTER_SOURCE, GLOBAL(READ, s.scale), DIRECT(READ, s.weight),
                  INDIRECT(INC, s.sums, map), GLOBAL(INC, s.total)));
    ASSERT_OK(mirrored_map_destroy(map));
  }
  ASSERT_DAT(s.sums, 333, 111, 222, 0);
}

TEST(a_loop_follows_a_borrowed_map_past_the_end_of_the_borrow, ANY_DEVICE) {
  Scatter s = scatter_path();
  int32_t rows[] = {3, 2, 2, 1, 1, 0};
  MirroredArray *values = NULL;
  ASSERT_OK(
      mirrored_array_wrap_host(test_context(), MIRRORED_INT32, 2, (size_t[]){3, 2}, rows, &values));
  ASSERT_OK(mirrored_map_create(s.edges, s.nodes, values, &s.ends));
  TEST_DEFER(s.ends);
  MirroredParloop *loop = scatter_loop(&s);
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_OK(mirrored_array_destroy(values));
  for (size_t i = 0; i < LENGTH(rows); i++) ((volatile int32_t *)rows)[i] = 0;
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_DAT(s.sums, 400, 240, 24, 2);
}

TEST(an_argument_may_be_added_after_a_failed_run, ANY_DEVICE) {
  Scatter s = scatter_path();
  MirroredParloop *loop = LOOP(s.edges, "scatter", SCATTER_SOURCE, GLOBAL(READ, s.scale),
                               DIRECT(READ, s.weight), INDIRECT(INC, s.sums, s.ends));
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, mirrored_parloop_run(loop), "too few arguments");
  ASSERT_OK(mirrored_parloop_add_global(loop, s.total, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_DAT(s.sums, 1, 12, 120, 200);
}

TEST(a_retained_loop_outlives_one_destroy_and_its_source, ANY_DEVICE) {
  Scatter s = scatter_path();
  char name[] = "scatter", source[] = SCATTER_SOURCE;
  MirroredParloop *loop = LOOP(s.edges, name, source, GLOBAL(READ, s.scale), DIRECT(READ, s.weight),
                               INDIRECT(INC, s.sums, s.ends), GLOBAL(INC, s.total));
  name[0] = source[0] = '?';
  ASSERT_OK(mirrored_parloop_retain(loop));
  ASSERT_OK(mirrored_parloop_destroy(loop));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_VALUES(s.total, 111);
}

typedef struct {
  void *handle;
  MirroredStatus (*destroy)(void *);
} Owned;

enum { OWNED = 10 };

/* The loop of scatter_path() on a context of its own. The loop is owned[0]. */
static MirroredArray *make_unowned_path(Owned owned[OWNED]) {
  const int32_t rows[] = {0, 1, 1, 2, 2, 3};
  const double numbers[] = {1, 10, 100};
  MirroredContext *context = test_open(NULL);
  MirroredArray *values = NULL, *result = NULL;
  Scatter s = {0};
  ASSERT_OK(mirrored_set_create(context, 3, &s.edges));
  ASSERT_OK(mirrored_set_create(context, 4, &s.nodes));
  ASSERT_OK(
      mirrored_array_create_from(context, MIRRORED_INT32, 2, (size_t[]){3, 2}, rows, &values));
  ASSERT_OK(mirrored_array_create_from(context, MIRRORED_FLOAT64, 0, NULL, numbers, &s.scale));
  ASSERT_OK(mirrored_array_create(context, MIRRORED_FLOAT64, 0, NULL, &s.total));
  ASSERT_OK(mirrored_map_create(s.edges, s.nodes, values, &s.ends));
  ASSERT_OK(mirrored_dat_create(s.edges, MIRRORED_FLOAT64, 1, &s.weight));
  ASSERT_OK(mirrored_dat_create(s.nodes, MIRRORED_FLOAT64, 1, &s.sums));
  ASSERT_OK(mirrored_array_write(mirrored_dat_owned(s.weight), sizeof numbers, numbers));
  ASSERT_OK(mirrored_array_view(mirrored_dat_owned(s.sums), 0, 4, &result));
  ASSERT_OK(mirrored_parloop_create(s.edges, "scatter", SCATTER_SOURCE, &s.loop));
  ASSERT_OK(mirrored_parloop_add_global(s.loop, s.scale, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_dat(s.loop, s.weight, NULL, MIRRORED_READ));
  ASSERT_OK(mirrored_parloop_add_dat(s.loop, s.sums, s.ends, MIRRORED_INC));
  ASSERT_OK(mirrored_parloop_add_global(s.loop, s.total, MIRRORED_INC));
  const Owned all[OWNED] = {{s.loop, test_destroy_parloop}, {context, test_destroy_context},
                            {s.edges, test_destroy_set},    {s.nodes, test_destroy_set},
                            {values, test_destroy_array},   {s.ends, test_destroy_map},
                            {s.scale, test_destroy_array},  {s.total, test_destroy_array},
                            {s.weight, test_destroy_dat},   {s.sums, test_destroy_dat}};
  for (size_t i = 0; i < OWNED; i++) owned[i] = all[i];
  return result;
}

/* The loop runs before each destroy for as long as it lives, and is never waited for. */
TEST_LOOP(objects_can_be_destroyed_in_any_order, ANY_DEVICE, 4) {
  Owned owned[OWNED];
  MirroredArray *sums = make_unowned_path(owned);
  TEST_DEFER(sums);
  const size_t *shuffled = test_permutation(OWNED, (uint64_t)_i);
  double runs = 0;
  bool has_loop = true;
  for (size_t i = 0; i < OWNED; i++) {
    if (has_loop) ASSERT_OK(mirrored_parloop_run(owned[0].handle));
    runs += has_loop;
    size_t next = _i == 0 ? i : _i == 1 ? OWNED - 1 - i : shuffled[i];
    ASSERT_OK(owned[next].destroy(owned[next].handle));
    has_loop &= next != 0;
  }
  ASSERT_VALUES(sums, runs, 12 * runs, 120 * runs, 200 * runs);
}
