/* What each access mode means, in cases small enough to work out by hand. */
#include <math.h>

#include "mesh/objects.h"

static MirroredDat *doubles(MirroredSet *set, const double *numbers) {
  return test_dat("x", set, MIRRORED_FLOAT64, 1, numbers);
}

/* The loops of this file have one kernel, and differ in how they bind it. */
static const char every_mode[] =
    KERNEL(void every_mode(double read[2], double write[2], double both[2], double sum[2],
                           double least[2], double most[2]) {
      for (int i = 0; i < 2; i++) {
        if (read[i] > 0) write[i] += read[i];
        both[i] = 2 * both[i] + read[i];
        sum[i] = read[i];
        if (!(read[i] >= least[i])) least[i] = read[i];
        if (!(read[i] <= most[i])) most[i] = read[i];
        read[i] = 99;
      }
    });

static void make_dats(MirroredSet *set, size_t components, const double *read,
                      MirroredDat *dats[6]) {
  for (size_t i = 0; i < 6; i++)
    dats[i] = test_dat("x", set, MIRRORED_FLOAT64, components, i ? NUMBERS(3, 3, 3, 3) : read);
}

static void run_every_mode(MirroredSet *set, MirroredDat *dats[6], MirroredMap *map) {
  TestArgument arguments[6];
  for (size_t i = 0; i < 6; i++) arguments[i] = (TestArgument){i, dats[i], map, NULL};
  ASSERT_OK(test_run(set, "every_mode", every_mode, 6, arguments));
}

TEST(the_six_modes_act_directly, ANY_DEVICE) {
  MirroredSet *set = test_set("cells", 2);
  MirroredDat *dats[6];
  make_dats(set, 2, NUMBERS(1, -2, 5, 4), dats);
  run_every_mode(set, dats, NULL);
  ASSERT_DAT(dats[MIRRORED_READ], 1, -2, 5, 4);
  ASSERT_DAT(dats[MIRRORED_WRITE], 1, 0, 5, 4);
  ASSERT_DAT(dats[MIRRORED_READ_WRITE], 7, 4, 11, 10);
  ASSERT_DAT(dats[MIRRORED_INC], 4, 1, 8, 7);
  ASSERT_DAT(dats[MIRRORED_MIN], 1, -2, 3, 3);
  ASSERT_DAT(dats[MIRRORED_MAX], 3, 3, 5, 4);
}

TEST(the_six_modes_act_through_a_map_and_leave_other_rows, ANY_DEVICE) {
  MirroredSet *edges = test_set("edges", 2), *nodes = test_set("nodes", 4);
  MirroredDat *dats[6];
  make_dats(nodes, 1, NUMBERS(1, -2, 7, 4), dats);
  run_every_mode(edges, dats,
                 test_map("ends", edges, nodes, MIRRORED_INT32, 2, NUMBERS(0, 3, 3, 1)));
  ASSERT_DAT(dats[MIRRORED_READ], 1, -2, 7, 4);
  ASSERT_DAT(dats[MIRRORED_WRITE], 1, 0, 3, 4);
  ASSERT_DAT(dats[MIRRORED_READ_WRITE], 7, 4, 3, 24);
  ASSERT_DAT(dats[MIRRORED_INC], 4, 1, 3, 11);
  ASSERT_DAT(dats[MIRRORED_MIN], 1, -2, 3, 3);
  ASSERT_DAT(dats[MIRRORED_MAX], 3, 3, 3, 4);
}

static const char combine[] = KERNEL(void combine(const double *x, double *sum, double *least,
                                                  double *most, double *total, double *range) {
  for (int i = 0; i < 2; i++) {
    sum[i] += x[i];
    if (x[i] < least[i] || isnan(x[i])) least[i] = x[i];
    if (x[i] > most[i] || isnan(x[i])) most[i] = x[i];
    total[0] += x[i];
    total[1] += 1;
    if (x[i] < range[0] || isnan(x[i])) range[0] = x[i];
    range[1] = fmin(range[1], -x[i]);
  }
});

typedef struct {
  MirroredDat *sum, *least, *most;
  MirroredArray *total, *range;
} Combined;

/* Three rows that start as 10, 10, 10, and Globals that start as {100, 0} and {2, 0}. */
static Combined run_combine(size_t elements, const double *rows, const double *x) {
  MirroredSet *edges = test_set("edges", elements), *nodes = test_set("nodes", 3);
  MirroredMap *map = test_map("ends", edges, nodes, MIRRORED_INT32, 2, rows);
  const double tens[] = {10, 10, 10};
  Combined made = {doubles(nodes, tens), doubles(nodes, tens), doubles(nodes, tens),
                   TEST_DOUBLES(100, 0), TEST_DOUBLES(2, 0)};
  ASSERT_OK(RUN(edges, "combine", combine,
                DIRECT(READ, test_dat("x", edges, MIRRORED_FLOAT64, 2, x)),
                INDIRECT(INC, made.sum, map), INDIRECT(MIN, made.least, map),
                INDIRECT(MAX, made.most, map), GLOBAL(INC, made.total), GLOBAL(MIN, made.range)));
  return made;
}

TEST(a_row_named_twice_by_one_element_gets_both_values, ANY_DEVICE) {
  Combined made = run_combine(2, NUMBERS(1, 1, 2, 2), NUMBERS(4, 20, 30, 5));
  ASSERT_DAT(made.sum, 10, 34, 45);
  ASSERT_DAT(made.least, 10, 4, 5);
  ASSERT_DAT(made.most, 10, 20, 30);
}

TEST(a_global_gains_the_sum_once_and_keeps_a_better_bound, ANY_DEVICE) {
  Combined made = run_combine(3, NUMBERS(0, 1, 1, 2, 2, 0), NUMBERS(4, 5, 6, 7, 8, 9));
  ASSERT_VALUES(made.total, 139, 6);
  ASSERT_VALUES(made.range, 2, -9);
}

TEST(a_nan_reaches_its_own_rows_and_the_globals, ANY_DEVICE) {
  Combined made = run_combine(3, NUMBERS(0, 1, 1, 2, 1, 0), NUMBERS(1, 1, NAN, INFINITY, 20, 30));
  ASSERT_DAT(made.sum, 41, NAN, INFINITY);
  ASSERT_DAT(made.least, 1, NAN, 10);
  ASSERT_DAT(made.most, 30, NAN, INFINITY);
  ASSERT_VALUES(made.range, NAN, -INFINITY);
}

TEST(an_empty_set_changes_nothing, ANY_DEVICE) {
  Combined made = run_combine(0, NULL, NULL);
  ASSERT_DAT(made.sum, 10, 10, 10);
  ASSERT_DAT(made.least, 10, 10, 10);
  ASSERT_VALUES(made.total, 100, 0);
  ASSERT_VALUES(made.range, 2, 0);
  ASSERT_COPIED(0, 0);
}

TEST(a_large_global_is_read_whole, ANY_DEVICE) {
  enum { ENTRIES = 1 << 20 }; /* more than a stack or constant memory would hold */
  double *squares = test_allocate(ENTRIES, sizeof *squares);
  for (size_t i = 0; i < ENTRIES; i++) squares[i] = (double)(i * i);
  MirroredSet *set = test_set("cells", 3);
  MirroredDat *x = doubles(set, NUMBERS(3, ENTRIES - 1, 1000));
  ASSERT_OK(RUN(set, "look_up",
                KERNEL(void look_up(double *x, const double *table, const double *scale) {
                  *x = scale[0] * table[(int)*x] + scale[1];
                }),
                DIRECT(READ_WRITE, x), GLOBAL(READ, test_array(MIRRORED_FLOAT64, ENTRIES, squares)),
                GLOBAL(READ, TEST_DOUBLES(2, 1))));
  ASSERT_DAT(x, 19, 2.0 * (ENTRIES - 1) * (ENTRIES - 1) + 1, 2000001);
}

TEST(overlapping_arguments_of_one_mode_all_count, ANY_DEVICE) {
  enum { SIZE = 300 };
  double next[SIZE], ones[SIZE], sums[SIZE + 1];
  for (size_t i = 0; i < SIZE; i++) {
    next[i] = (double)((i + 150) % SIZE);
    ones[i] = 1;
    sums[i + 1] = 111;
  }
  MirroredSet *ring = test_set("ring", SIZE);
  MirroredMap *across = test_map("across", ring, ring, MIRRORED_INT32, 1, next);
  MirroredArray *storage = test_array(MIRRORED_FLOAT64, SIZE + 1, NULL);
  MirroredDat *low = test_wrap("low", ring, test_view(storage, 0, SIZE));
  MirroredDat *high = test_wrap("high", ring, test_view(storage, 1, SIZE));
  MirroredDat *x = doubles(ring, ones);
  ASSERT_OK(RUN(ring, "spread",
                KERNEL(void spread(const double *x, const double *same, double *own, double *far,
                                   double *shifted, double *one) {
                  *own += *x, *far += 10 * *same, *shifted += 100, *one += 1000;
                }),
                DIRECT(READ, x), INDIRECT(READ, x, across), DIRECT(INC, low),
                INDIRECT(INC, low, across), DIRECT(INC, high),
                GLOBAL(INC, test_view(storage, 7, 1))));
  sums[0] = 11;
  sums[7] += 1000 * SIZE;
  sums[SIZE] = 100;
  ASSERT_CLOSE(storage, SIZE + 1, sums, 0);
}

TEST(one_dat_may_be_read_and_written_directly, ANY_DEVICE) {
  MirroredSet *set = test_set("cells", 2);
  MirroredDat *x = test_dat("x", set, MIRRORED_FLOAT64, 2, NUMBERS(1, 2, 3, 4));
  ASSERT_OK(RUN(set, "swap", KERNEL(void swap(double *restrict out, const double *restrict in) {
                  out[0] = in[1];
                  out[1] = in[0];
                }),
                DIRECT(WRITE, x), DIRECT(READ, x)));
  ASSERT_COPIED(32, 0);
  ASSERT_DAT(x, 2, 1, 4, 3);
}

TEST(overlapping_globals_all_count_and_an_empty_one_is_ordinary, ANY_DEVICE) {
  enum { SIZE = 40 }; /* so that several groups would finish them */
  double expected[SIZE + 1];
  for (size_t i = 0; i <= SIZE; i++) expected[i] = (i < SIZE ? 3 : 0) + (i > 0 ? 30 : 0);
  MirroredArray *base = test_array(MIRRORED_FLOAT64, SIZE + 1, NULL);
  ASSERT_OK(RUN(test_set("cells", 3), "count",
                "void count(double *low, double *high, const double *none) {\n"
                "  for (int i = 0; i < 40; i++) low[i] += 1, high[i] += 10;\n"
                "}",
                GLOBAL(INC, test_view(base, 0, SIZE)), GLOBAL(INC, test_view(base, 1, SIZE)),
                GLOBAL(READ, test_array(MIRRORED_FLOAT64, 0, NULL))));
  ASSERT_CLOSE(base, SIZE + 1, expected, 0);
}

TEST(a_loop_may_have_no_arguments, ANY_DEVICE) {
  ASSERT_OK(test_run(test_set("cells", 3), "idle", "void idle(void) {}", 0, NULL));
}

/* Such arrays stay in memory, where Clang would let the lanes of a vector share one copy. */
TEST(each_element_has_its_own_arrays_when_their_indices_vary, FAST_DEVICES) {
  enum { SIZE = 203, BINS = 3 };
  double bins[SIZE], own[SIZE], totals[BINS] = {0}, picked[SIZE];
  for (size_t i = 0; i < SIZE; i++) {
    own[i] = (double)i;
    bins[i] = (double)(i * i % 7 % BINS);
    totals[i * i % 7 % BINS] += picked[i] = (double)i * (1 + bins[i]);
  }
  MirroredSet *set = test_set("cells", SIZE);
  const char *source = KERNEL(void pick(const double *bin, double *x, double *totals) {
    const double multiples[] = {*x, 2 * *x, 3 * *x};
    totals[(int)*bin] += *x = multiples[(int)*bin];
  });
  MirroredMap *maps[] = {NULL, test_map("same", set, set, MIRRORED_INT32, 1, own)};
  for (size_t i = 0; i < LENGTH(maps); i++) {
    MirroredDat *x = doubles(set, own);
    MirroredArray *found = test_array(MIRRORED_FLOAT64, BINS, NULL);
    ASSERT_OK(RUN(set, "pick", source, INDIRECT(READ, doubles(set, bins), maps[i]),
                  DIRECT(READ_WRITE, x), GLOBAL(INC, found)));
    ASSERT_CLOSE(mirrored_dat_owned(x), SIZE, picked, 0);
    ASSERT_CLOSE(found, BINS, totals, 0);
  }
}
