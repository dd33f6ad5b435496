/* Reductions over all ranks. */
#include <math.h>
#include <time.h>

#include "partition.h"
#include "ring.h"

static double reduced(MirroredReduction op, MirroredDat *dat) {
  MirroredScalar result;
  ASSERT_OK(mirrored_dat_reduce(op, dat, &result));
  return result.real;
}

static void check_near(double found, double expected) {
  ASSERT_THAT(fabs(found - expected) <= 1e-14 * expected, "%.17g is not %.17g", found, expected);
}

static void check_same_on_all_ranks(double value) {
  double all[MAX_RANKS];
  PMPI_Allgather(&value, 1, MPI_DOUBLE, all, 1, MPI_DOUBLE, MPI_COMM_WORLD);
  for (int rank = 0; rank < rank_count; rank++) ASSERT_EQUAL(all[rank], value);
}

/* Global row i holds -(i + 1). Of several ranks, the first is empty. */
TEST(reductions_count_each_owned_row_once, ANY_DEVICE) {
  uint64_t random = 1;
  Partition p = partition_create("nodes", &random, 8, rank_count > 1, false);
  double n = (double)p.first[rank_count], squares = n * (n + 1) * (2 * n + 1) / 6, mine[16];
  for (size_t i = 0; i < p.owned[my_rank]; i++) mine[i] = -(double)(p.first[my_rank] + i + 1);
  MirroredDat *x = test_dat("x", p.set, MIRRORED_FLOAT64, 1, mine);
  ASSERT_OK(mirrored_dat_update_ghosts(x));
  forget_traffic();
  ASSERT_EQUAL(reduced(MIRRORED_REDUCE_SUM, x), -n * (n + 1) / 2);
  ASSERT_THAT(test_runs_on(DEBUG_ONLY) || traffic.collectives <= 1, "a sum took %zu collectives",
              traffic.collectives);
  ASSERT_EQUAL(reduced(MIRRORED_REDUCE_MIN, x), -n);
  ASSERT_EQUAL(reduced(MIRRORED_REDUCE_MAX, x), -1);
  ASSERT_EQUAL(reduced(MIRRORED_REDUCE_NORM_1, x), n * (n + 1) / 2);
  ASSERT_EQUAL(reduced(MIRRORED_REDUCE_NORM_INFINITY, x), n);
  check_near(reduced(MIRRORED_REDUCE_NORM_2, x), sqrt(squares));
  MirroredScalar dot;
  ASSERT_OK(mirrored_dat_dot(x, x, &dot));
  ASSERT_EQUAL(dot.real, squares);
  ASSERT_TRAFFIC(0, 0);
  ASSERT_EQUAL(mirrored_dat_ghosts_are_fresh(x), true);
}

TEST(a_norm_neither_overflows_nor_underflows, ANY_DEVICE) {
  MirroredDat *x = test_dat("x", ring_set("nodes"), MIRRORED_FLOAT64, 1, NULL);
  ASSERT_EQUAL(reduced(MIRRORED_REDUCE_NORM_2, x), 0);
  for (int turn = 0; turn < 2; turn++) {
    double scale = turn ? 1e300 : 1e-300;
    test_write_numbers(mirrored_dat_owned(x), NUMBERS(3 * scale, 0, -4 * scale, 0));
    double norm = reduced(MIRRORED_REDUCE_NORM_2, x);
    check_near(norm, 5 * scale * sqrt(rank_count));
    check_same_on_all_ranks(norm);
  }
}

TEST(a_nan_on_one_rank_reaches_all, ANY_DEVICE) {
  MirroredDat *x = test_dat("x", ring_set("nodes"), MIRRORED_FLOAT64, 1, NULL);
  for (int rank = 0; rank < rank_count; rank++) {
    test_write_numbers(mirrored_dat_owned(x), NUMBERS(1, rank == my_rank ? NAN : 2, 3, 4));
    for (MirroredReduction op = MIRRORED_REDUCE_SUM; op <= MIRRORED_REDUCE_NORM_INFINITY; op++)
      ASSERT_THAT(isnan(reduced(op, x)), "reduction %d lost the NaN of rank %d", op, rank);
  }
}

TEST(integer_and_complex_results_keep_their_kind, HOST_ONLY | DEBUG_ONLY) {
  MirroredSet *nodes = ring_set("nodes");
  const int64_t large = INT64_C(1) << 60;
  MirroredDat *counts = test_dat("counts", nodes, MIRRORED_INT64, 1, NULL);
  test_store(mirrored_dat_owned(counts), MIRRORED_HOST, (int64_t[]){large, 1, 0, 0});
  MirroredScalar result;
  ASSERT_OK(mirrored_dat_reduce(MIRRORED_REDUCE_SUM, counts, &result));
  ASSERT_EQUAL(result.kind, MIRRORED_SCALAR_INTEGER);
  ASSERT_EQUAL(result.integer - rank_count * large, rank_count);

  MirroredDat *x = test_dat("x", nodes, MIRRORED_COMPLEX128, 1, NUMBERS(1, 2, 0, 0, 0, 0, 0, 0));
  MirroredDat *y = test_dat("y", nodes, MIRRORED_COMPLEX128, 1, NUMBERS(3, 4, 0, 0, 0, 0, 0, 0));
  ASSERT_OK(mirrored_dat_dot(x, y, &result));
  ASSERT_EQUAL(result.real, 11 * rank_count);
  ASSERT_EQUAL(result.imaginary, -2 * rank_count);
}

TEST(arrays_of_several_types_combine_in_one_collective, ANY_DEVICE) {
  MirroredSet *nodes = ring_set("nodes");
  MirroredArray *arrays[] = {test_table(MIRRORED_INT8, 1, 3, NUMBERS(-my_rank, my_rank, 5)),
                             TEST_DOUBLES(0, 0),
                             test_table(MIRRORED_FLOAT32, 1, 1, NUMBERS(my_rank - 9.5))};
  const MirroredAccess accesses[] = {MIRRORED_MIN, MIRRORED_INC, MIRRORED_MAX};
  test_store(arrays[1], MIRRORED_DEVICE, NUMBERS(1, my_rank));
  forget_traffic();
  ASSERT_OK(mirrored_set_allreduce(nodes, 3, arrays, accesses));
  ASSERT_EQUAL(traffic.collectives, rank_count > 1);
  ASSERT_COPIED(0, rank_count > 1 ? 16 : 0);
  ASSERT_VALUES(arrays[0], 1 - rank_count, 0, 5);
  ASSERT_VALUES(arrays[1], rank_count, rank_count * (rank_count - 1) / 2.0);
  ASSERT_VALUES(arrays[2], rank_count - 10.5);
}

TEST_LOOP(long_arrays_combine, HOST_ONLY | DEBUG_ONLY, 2) {
  enum { COUNT = 5000 };
  test_use_options(_i ? "deterministic=on" : NULL);
  double *numbers = test_allocate(COUNT, sizeof *numbers);
  for (int i = 0; i < COUNT; i++) numbers[i] = i + my_rank;
  MirroredArray *array = test_array(MIRRORED_FLOAT64, COUNT, numbers);
  ASSERT_OK(mirrored_set_allreduce(ring_set("nodes"), 1, &array, (MirroredAccess[]){MIRRORED_INC}));
  for (int i = 0; i < COUNT; i++) numbers[i] = rank_count * (i + (rank_count - 1) / 2.0);
  ASSERT_CLOSE(array, COUNT, numbers, 0);
}

TEST_LOOP(arrays_that_one_rank_gets_wrong_are_refused_on_all, HOST_ONLY, 6) {
  NEEDS_RANKS(2);
  test_use_options(_i & 1 ? "deterministic=on" : NULL);
  const size_t count = (size_t[]){2, 30, 500}[_i / 2]; /* the first message holds only 2 */
  const bool is_odd = my_rank == 1;
  MirroredSet *nodes = ring_set("nodes");
  MirroredArray *x = test_array(MIRRORED_FLOAT64, count, NULL), *one = TEST_DOUBLES(1);
  const MirroredAccess sum = MIRRORED_INC, other = is_odd ? MIRRORED_MAX : MIRRORED_INC;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_set_allreduce(nodes, 1, is_odd ? NULL : &x, &sum),
               "is NULL");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_set_allreduce(nodes, 1, is_odd ? &one : &x, &sum),
               "the ranks differ");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_set_allreduce(nodes, 1, &x, &other),
               "the ranks differ");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_set_allreduce(nodes, !is_odd, &x, &sum),
               "the ranks differ");
  ASSERT_OK(mirrored_set_allreduce(nodes, 1, &one, &sum));
  ASSERT_VALUES(one, rank_count);
}

TEST(only_arrays_larger_than_any_before_take_a_second_collective, HOST_ONLY) {
  NEEDS_RANKS(2);
  MirroredSet *nodes = ring_set("nodes");
  const size_t counts[] = {14, 30, 30, 1, 30, 126, 126, 127, 127};
  const size_t collectives[] = {1, 2, 1, 1, 1, 2, 1, 2, 2};
  for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
    MirroredArray *x = test_array(MIRRORED_FLOAT64, counts[i], NULL);
    ASSERT_OK(mirrored_array_fill(mirrored_scalar_real(1), x));
    forget_traffic();
    ASSERT_OK(mirrored_set_allreduce(nodes, 1, &x, &(MirroredAccess){MIRRORED_INC}));
    ASSERT_EQUAL(traffic.collectives, collectives[i]);
    ASSERT_VALUES(test_view(x, counts[i] - 1, 1), rank_count);
  }
}

TEST(a_pointer_held_on_one_rank_makes_a_reduction_busy_on_all, ANY_DEVICE) {
  NEEDS_RANKS(2);
  MirroredSet *nodes = ring_set("nodes");
  MirroredDat *x = test_dat("x", nodes, MIRRORED_FLOAT64, 1, NUMBERS(1, 2, 3, 4));
  MirroredArray *owned = mirrored_dat_owned(x);
  MirroredPointer pointer;
  if (my_rank == 1) ASSERT_OK(mirrored_array_acquire(owned, MIRRORED_HOST, MIRRORED_INC, &pointer));
  MirroredScalar result;
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_dat_reduce(MIRRORED_REDUCE_SUM, x, &result), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY,
               mirrored_set_allreduce(nodes, 1, &owned, (MirroredAccess[]){MIRRORED_INC}), "\"x\"");
  if (my_rank == 1) ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_EQUAL(reduced(MIRRORED_REDUCE_SUM, x), 10 * rank_count);
}

/* Their sum depends on the order. */
static const double parts[MAX_RANKS] = {1e16, 1, -1e16, 1};

TEST(deterministic_sums_go_in_the_order_of_the_ranks, ANY_DEVICE) {
  test_use_options("deterministic=on");
  MirroredSet *nodes = ring_set("nodes");
  double expected = 0;
  for (int rank = 0; rank < rank_count; rank++) expected += parts[rank];
  MirroredDat *x = test_dat("x", nodes, MIRRORED_FLOAT64, 1, NUMBERS(parts[my_rank], 0, 0, 0));
  ASSERT_EQUAL(reduced(MIRRORED_REDUCE_SUM, x), expected);
  MirroredArray *part = TEST_DOUBLES(parts[my_rank]);
  ASSERT_OK(mirrored_set_allreduce(nodes, 1, &part, (MirroredAccess[]){MIRRORED_INC}));
  ASSERT_VALUES(part, expected);
}

/* Every rank mirrors the one row of rank 0, and each turn another rank sends first. */
TEST(deterministic_ghosts_are_added_in_one_order_however_they_arrive, ANY_DEVICE) {
  test_use_options("deterministic=on");
  MirroredSet *star = NULL;
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, 1, 1, (int[]){0},
                                            (int64_t[]){0}, &star));
  TEST_DEFER(star);
  MirroredDat *x = field("x", star);
  double expected = 0;
  for (int rank = 0; rank < rank_count; rank++) expected += parts[rank];
  for (int turn = 0; turn < 4; turn++) {
    write_rows(mirrored_dat_local(x), MIRRORED_ACTIVE, NUMBERS(0, parts[my_rank]));
    nanosleep(&(struct timespec){0, 1000000L * ((my_rank + turn) % rank_count)}, NULL);
    ASSERT_OK(mirrored_dat_combine_ghosts_begin(x, MIRRORED_INC));
    ASSERT_OK(mirrored_dat_combine_ghosts_end(x));
    ASSERT_OWNED(x, my_rank == 0 ? expected : 0);
  }
}
