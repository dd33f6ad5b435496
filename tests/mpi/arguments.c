/* Bad arguments that every rank passes alike. */
#include <limits.h>

#include "ring.h"

#define REFUSED(call, ...) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, call, __VA_ARGS__)

static MirroredStatus distribute(MirroredContext *context, MPI_Comm comm, size_t owned,
                                 size_t ghosts, const int *ranks) {
  MirroredSet *set = NULL;
  MirroredStatus status =
      mirrored_set_create_distributed(context, comm, owned, ghosts, ranks, NULL, &set);
  ASSERT_THAT(!set, "there is a set");
  return status;
}

TEST(a_distributed_set_needs_a_context_a_communicator_and_sizes_that_fit, HOST_ONLY) {
  MirroredContext *context = test_context();
  REFUSED(distribute(NULL, MPI_COMM_WORLD, 1, 0, NULL), "context is NULL");
  REFUSED(distribute(context, MPI_COMM_NULL, 1, 0, NULL), "MPI_COMM_NULL");
  REFUSED(distribute(context, MPI_COMM_WORLD, 1, (size_t)INT_MAX + 1, NULL), "2147483648 ghosts");
  REFUSED(distribute(context, MPI_COMM_WORLD, SIZE_MAX, 0, NULL), "2^63 rows");
  REFUSED(distribute(context, MPI_COMM_WORLD, 1, 1, &my_rank), "NULL");
  REFUSED(mirrored_set_create_distributed(context, MPI_COMM_WORLD, 1, 0, NULL, NULL, NULL),
          "set is NULL");
  REFUSED(mirrored_set_create_from_neighbours(context, MPI_COMM_WORLD, 1, 0, 0, NULL, NULL, NULL,
                                              NULL, NULL, NULL),
          "set is NULL");
}

TEST(an_intercommunicator_is_refused, HOST_ONLY) {
  NEEDS_RANKS(2);
  MPI_Comm part, joined;
  MPI_Comm_split(MPI_COMM_WORLD, my_rank > 0, 0, &part);
  if (__lsan_disable) __lsan_disable(); /* Open MPI loses a string here */
  MPI_Intercomm_create(part, 0, MPI_COMM_WORLD, my_rank > 0 ? 0 : 1, 0, &joined);
  if (__lsan_enable) __lsan_enable();
  REFUSED(distribute(test_context(), joined, 1, 0, NULL), "an intercommunicator");
  MPI_Comm_free(&joined);
  MPI_Comm_free(&part);
}

static MirroredStatus send_to(size_t neighbours, const int *ranks, const size_t *counts) {
  MirroredSet *set = NULL;
  return mirrored_set_create_from_neighbours(test_context(), MPI_COMM_WORLD, 1, 0, neighbours,
                                             ranks, counts, NULL, (size_t[]){0, 0}, NULL, &set);
}

TEST(lists_of_neighbours_must_be_whole_and_name_each_once, HOST_ONLY) {
  const size_t none[] = {0, 0};
  REFUSED(send_to(1, NULL, none), "ranks is NULL");
  REFUSED(send_to(1, (int[]){-1}, none), "neighbour 0 is rank -1");
  REFUSED(send_to(2, (int[]){0, 0}, none), "rank 0 is named twice");
  REFUSED(send_to(1, &my_rank, NULL), "send_counts is NULL");
  REFUSED(send_to(1, &my_rank, (size_t[]){(size_t)INT_MAX + 1}), "under 2^31 rows");
  REFUSED(send_to(1, &my_rank, (size_t[]){1}), "send_rows is NULL");
}

TEST(arrays_to_combine_must_be_distinct_and_of_the_sets_context, HOST_ONLY) {
  MirroredSet *set = ring_set("nodes");
  MirroredArray *x = TEST_DOUBLES(1, 2), *stranger = NULL;
  const MirroredAccess sums[] = {MIRRORED_INC, MIRRORED_INC};
  MirroredContext *other = test_open(NULL);
  TEST_DEFER(other);
  ASSERT_OK(mirrored_array_create(other, MIRRORED_FLOAT64, 0, NULL, &stranger));
  TEST_DEFER(stranger);
  REFUSED(mirrored_set_allreduce(set, 1000, &x, sums), "at most", "1000");
  REFUSED(mirrored_set_allreduce(set, 1, NULL, sums), "is NULL");
  REFUSED(mirrored_set_allreduce(set, 1, &x, NULL), "is NULL");
  REFUSED(mirrored_set_allreduce(set, 2, (MirroredArray *[]){x, NULL}, sums), "array 1 is NULL");
  REFUSED(mirrored_set_allreduce(set, 1, &stranger, sums), "another context");
  REFUSED(mirrored_set_allreduce(set, 2, (MirroredArray *[]){x, test_view(x, 1, 1)}, sums),
          "0 and 1 overlap");
  REFUSED(mirrored_set_allreduce(set, 1, &x, (MirroredAccess[]){MIRRORED_WRITE}), "WRITE");
  ASSERT_OK(mirrored_set_allreduce(set, 0, NULL, NULL));
  ASSERT_VALUES(x, 1, 2);
}

TEST(dats_to_reduce_must_be_alike, HOST_ONLY) {
  MirroredSet *set = ring_set("nodes");
  MirroredDat *x = test_dat("x", set, MIRRORED_FLOAT64, 1, NULL);
  MirroredDat *wide = test_dat("wide", set, MIRRORED_FLOAT64, 2, NULL);
  MirroredDat *elsewhere = test_dat("elsewhere", ring_set("cells"), MIRRORED_FLOAT64, 1, NULL);
  MirroredScalar result;
  REFUSED(mirrored_dat_dot(x, wide, &result), "\"x\" and \"wide\" differ");
  REFUSED(mirrored_dat_dot(x, elsewhere, &result), "\"x\" and \"elsewhere\" differ");
  if (rank_count == 1) return;
  REFUSED(mirrored_dat_reduce(MIRRORED_REDUCE_SUM, my_rank ? x : wide, &result), "ranks");
  REFUSED(mirrored_dat_reduce(my_rank ? MIRRORED_REDUCE_SUM : MIRRORED_REDUCE_MAX, x, &result),
          "ranks");
}

TEST(ghosts_cannot_be_marked_during_an_assembly, HOST_ONLY) {
  MirroredDat *x = test_dat("x", ring_set("nodes"), MIRRORED_FLOAT64, 1, NULL);
  ASSERT_OK(mirrored_dat_assembly_begin(x, MIRRORED_INC));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_dat_mark_ghosts(x, true), "\"x\"", "in an assembly");
  ASSERT_OK(mirrored_dat_assembly_end(x));
  ASSERT_OK(mirrored_dat_mark_ghosts(x, true));
  ASSERT_THAT(mirrored_dat_ghosts_are_fresh(x), "they are stale");
}
