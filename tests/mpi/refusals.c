/* A mistake on one rank, the last, is an error on all of them, and leaves everything usable. */
#include <stdlib.h>
#include <string.h>

#include "ring.h"
#include "support/folders.h"

static bool is_culprit(void) {
  return my_rank == rank_count - 1;
}

static void check_still_works(const Ring *r) {
  ring_count_from(r->x, MIRRORED_HOST, r->me);
  ASSERT_OK(mirrored_parloop_run(r->gather));
  ASSERT_OWNED(r->out, 3 * r->me + 1, 3 * r->me + 4, 3 * r->me + 7, 2 * r->me + r->next + 6);
}

static MirroredStatus create_with_ghost(int rank, int64_t row) {
  MirroredSet *set = NULL;
  MirroredStatus status = mirrored_set_create_distributed(
      test_context(), MPI_COMM_WORLD, RING_ROWS, 1, (int[]){is_culprit() ? rank : 0},
      (int64_t[]){is_culprit() ? row : 0}, &set);
  ASSERT_THAT((status == MIRRORED_OK) == (set != NULL), "the set does not match the status");
  if (set) TEST_DEFER(set);
  return status;
}

TEST(an_owner_out_of_range_is_refused, ANY_DEVICE) {
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, create_with_ghost(rank_count, 0), "rank");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, create_with_ghost(-1, 0), "rank");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, create_with_ghost(0, RING_ROWS), "row");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, create_with_ghost(0, -1), "row");
  MirroredSet *set = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, 1, is_culprit(),
                                               NULL, NULL, &set),
               "");
  ASSERT_OK(create_with_ghost(0, RING_ROWS - 1));
}

/* Every rank is its own neighbour, with two ghosts. */
typedef struct {
  int rank;
  size_t sent, received;
  int64_t send_rows[2], receive_rows[2];
} Lists;

static MirroredStatus create_with_lists(Lists wrong) {
  Lists lists = is_culprit() ? wrong : (Lists){my_rank, 2, 2, {0, 1}, {3, 2}};
  MirroredSet *set = NULL;
  MirroredStatus status = mirrored_set_create_from_neighbours(
      test_context(), MPI_COMM_WORLD, 2, 2, 1, &lists.rank, &lists.sent, lists.send_rows,
      &lists.received, lists.receive_rows, &set);
  if (set) TEST_DEFER(set);
  return status;
}

TEST(lists_that_do_not_fit_are_refused, ANY_DEVICE) {
  const Lists wrong[] = {
      {rank_count, 2, 2, {0, 1}, {3, 2}}, /* no such rank */
      {my_rank, 1, 2, {0, 1}, {3, 2}},    /* fewer rows are sent than expected */
      {my_rank, 1, 1, {0, 1}, {3, 2}},    /* a ghost is left out */
      {my_rank, 2, 2, {0, 2}, {3, 2}},    /* a ghost is sent */
      {my_rank, 2, 2, {0, 1}, {1, 2}},    /* an owned row receives */
      {my_rank, 2, 2, {0, 1}, {2, 2}},    /* a ghost is named twice */
      {my_rank, 2, 2, {0, 1}, {4, 2}},    /* no such row */
  };
  for (size_t i = 0; i < LENGTH(wrong); i++)
    ASSERT_THAT(create_with_lists(wrong[i]) == MIRRORED_ERROR_ARGUMENT, "lists %zu passed", i);
  if (rank_count > 1) /* rank 0 does not know of this neighbour */
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, create_with_lists((Lists){0, 2, 2, {0, 1}, {3, 2}}), "");
  ASSERT_OK(create_with_lists((Lists){my_rank, 2, 2, {1, 1}, {2, 3}}));
}

TEST_LOOP(ranks_must_agree_on_the_type_and_the_components, ANY_DEVICE, 2) {
  NEEDS_RANKS(2);
  Ring r = ring_create();
  MirroredType type = is_culprit() && _i == 0 ? MIRRORED_INT64 : MIRRORED_FLOAT64;
  MirroredDat *odd = test_dat("odd", r.nodes, type, is_culprit() && _i == 1 ? 3 : 2, NULL);
  ASSERT_OK(mirrored_dat_mark_ghosts(odd, false));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_dat_update_ghosts(odd), "odd");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_dat_combine_ghosts_begin(odd, MIRRORED_INC),
               "odd");
  MirroredScalar sum;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_dat_reduce(MIRRORED_REDUCE_SUM, odd, &sum), "odd");
  MirroredParloop *loop = scatter_loop(r.cells, MIRRORED_INC, odd, r.ends, r.weights);
  MirroredStatus status = mirrored_parloop_run(loop);
  ASSERT_THAT(status == MIRRORED_ERROR_ARGUMENT || (_i == 0 && status == MIRRORED_ERROR_COMPILE),
              "the loop gave status %d", status);
  check_still_works(&r);
}

TEST(ranks_must_agree_on_the_size_of_a_global, HOST_ONLY | DEBUG_ONLY) {
  NEEDS_RANKS(2);
  Ring r = ring_create();
  MirroredArray *totals[] = {test_array(MIRRORED_FLOAT64, is_culprit() ? 2 : 1, NULL),
                             TEST_DOUBLES(0), TEST_DOUBLES(0)};
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_parloop_run(totals_loop(r.nodes, r.x, totals)),
               "totals");
  check_still_works(&r);
}

static MirroredStatus double_through(const Ring *r, MirroredMap *map, bool is_broken) {
  static const char source[] = KERNEL(void twice(double *x) {
    for (int i = 0; i < 4; i++) x[i] *= 2;
  });
  return RUN(r->cells, "twice", is_broken ? "void twice(double *x) { *x = unknown; }" : source,
             INDIRECT(READ_WRITE, r->x, map));
}

static MirroredMap *map_that_ends_with(const Ring *r, double last) {
  return test_map("odd", r->cells, r->nodes, MIRRORED_INT32, 2,
                  NUMBERS(0, 1, 0, 1, 0, 1, 2, is_culprit() ? last : 3));
}

TEST(read_write_may_not_reach_a_ghost, ANY_DEVICE) {
  Ring r = ring_create();
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, double_through(&r, map_that_ends_with(&r, 4), false),
               "ghost");
  ASSERT_OK(mirrored_dat_update_ghosts(r.x));
  forget_traffic();
  ASSERT_OK(double_through(&r, map_that_ends_with(&r, 3), false));
  ASSERT_EQUAL(exchanges_since_check(), 0);
  ASSERT_EQUAL(mirrored_dat_ghosts_are_fresh(r.x), false);
  ASSERT_OWNED(r.x, 8 * (r.me + 1), 8 * (r.me + 2), 2 * (r.me + 3), 2 * (r.me + 4));
}

TEST(a_kernel_that_does_not_compile_fails_everywhere, ANY_DEVICE) {
  Ring r = ring_create();
  ASSERT_FAILS(MIRRORED_ERROR_COMPILE, double_through(&r, map_that_ends_with(&r, 3), is_culprit()),
               "twice");
  ASSERT_OWNED(r.x, r.me + 1, r.me + 2, r.me + 3, r.me + 4);
  check_still_works(&r);
}

TEST(a_map_value_out_of_range_fails_everywhere_until_it_is_mended, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredMap *map = map_that_ends_with(&r, 5);
  MirroredParloop *loop = gather_loop(r.cells, r.out, r.x, r.ends, r.x, map);
  for (int turn = 0; turn < 2; turn++) {
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_parloop_run(loop), "odd");
    ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_parloop_run(loop), "odd");
    test_write_numbers(mirrored_map_values(map), NUMBERS(0, 0, 0, 0, 0, 0, 4, 4));
    ASSERT_OK(mirrored_parloop_run(loop));
    ASSERT_OWNED(r.out, 3 * r.me + 5, 3 * r.me + 8, 3 * r.me + 11, r.me + 2 * r.next + 6);
    test_write_numbers(mirrored_map_values(map), NUMBERS(0, 0, 0, 0, 0, 0, 0, -is_culprit()));
  }
}

TEST(a_first_run_that_lacks_memory_on_one_rank_fails_everywhere, DEBUG_ONLY | ANY_CUDA) {
  test_use_options(is_culprit() ? "memory=64K" : NULL);
  MirroredSet *cells = ring_set("cells"), *nodes = NULL;
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, 10000, 1, (int[]){0},
                                            (int64_t[]){0}, &nodes));
  TEST_DEFER(nodes);
  MirroredDat *x = field("x", nodes), *out = field("out", cells);
  write_rows(test_view(mirrored_dat_owned(x), 0, 1), MIRRORED_HOST, NUMBERS(7));
  MirroredParloop *loop =
      gather_loop(cells, out, x, ring_map(cells, nodes), x, ring_map(cells, nodes));
  ASSERT_FAILS(MIRRORED_ERROR_MEMORY, mirrored_parloop_run(loop), "gather");
  ASSERT_OK(mirrored_context_set_offloading(test_context(), false));
  ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_OWNED(out, 14, 0, 0, 0);
}

TEST(a_direct_loop_runs_in_blocks_on_the_rank_that_lacks_memory, DEBUG_ONLY) {
  enum { SIZE = 1001 };
  test_use_options(is_culprit() ? "memory=4K" : NULL);
  MirroredSet *nodes = NULL;
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, SIZE, 1, (int[]){0},
                                            (int64_t[]){0}, &nodes));
  TEST_DEFER(nodes);
  MirroredDat *x = field("x", nodes);
  MirroredArray *sum = TEST_DOUBLES(5);
  MirroredParloop *loop = NULL;
  ASSERT_OK(mirrored_parloop_create(
      nodes, "count", "void count(double *x, double *sum) { *sum += *x += 1; }", &loop));
  TEST_DEFER(loop);
  ASSERT_OK(mirrored_parloop_add_dat(loop, x, NULL, MIRRORED_READ_WRITE));
  ASSERT_OK(mirrored_parloop_add_global(loop, sum, MIRRORED_INC));
  for (int run = 0; run < 2; run++) ASSERT_OK(mirrored_parloop_run(loop));
  ASSERT_VALUES(sum, 5 + 3 * SIZE * rank_count);
  MirroredScalar total;
  ASSERT_OK(mirrored_dat_reduce(MIRRORED_REDUCE_SUM, x, &total));
  ASSERT_THAT(total.real == 2 * SIZE * rank_count, "the sum is %g", total.real);
  ASSERT_AVAILABLE(mirrored_dat_owned(x), is_culprit() ? MIRRORED_ON_HOST : MIRRORED_ON_DEVICE);
}

TEST(ranks_with_warm_and_cold_caches_finish_alike, HOST_ONLY) {
  const char *shared = getenv("MIRRORED_CACHE_DIR");
  ASSERT_THAT(shared, "the harness sets a cache");
  size_t size = strlen(shared) + 1;
  shared = memcpy(test_allocate(size, 1), shared, size);
  MirroredSet *warming = test_set("warming", 1);
  ASSERT_OK(mirrored_parloop_run(shift_loop(warming, field("x", warming))));
  if (is_culprit()) setenv("MIRRORED_CACHE_DIR", test_folder(), 1);
  MirroredContext *context = test_open(NULL);
  TEST_DEFER(context);
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create_distributed(context, MPI_COMM_WORLD, 1, 0, NULL, NULL, &set));
  TEST_DEFER(set);
  MirroredDat *x = field("x", set);
  ASSERT_OK(mirrored_parloop_run(shift_loop(set, x)));
  setenv("MIRRORED_CACHE_DIR", shared, 1);
  ASSERT_OWNED(x, 1);
  ASSERT_EQUAL(mirrored_context_counter(context, MIRRORED_KERNEL_BUILDS), is_culprit());
}

/* ---- Mistakes that every rank makes ---- */

TEST(an_open_exchange_makes_others_busy, ANY_DEVICE) {
  Ring r = ring_create();
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_dat_combine_ghosts_end(r.x), "\"x\"");
  ASSERT_OK(mirrored_dat_update_ghosts_begin(r.x));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_dat_update_ghosts_begin(r.x), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_dat_update_ghosts(r.x), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_dat_combine_ghosts_begin(r.x, MIRRORED_INC), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_dat_assembly_begin(r.x, MIRRORED_INC), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_parloop_run(r.gather), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_dat_combine_ghosts_end(r.x), "\"x\"");
  ASSERT_OK(mirrored_parloop_run(shift_loop(r.nodes, r.x)));
  ASSERT_OK(mirrored_dat_update_ghosts_end(r.x));
  ASSERT_ROWS(ring_ghost(r.x), r.next + 1);
  check_still_works(&r);
}

TEST(an_exchange_obeys_held_pointers, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredPointer pointer;
  MirroredArray *owned = mirrored_dat_owned(r.x);
  ASSERT_OK(mirrored_array_acquire(owned, MIRRORED_HOST, MIRRORED_READ_WRITE, &pointer));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_dat_update_ghosts(r.x), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_parloop_run(r.gather), "\"x\"");
  ASSERT_OK(mirrored_pointer_release(&pointer));

  ASSERT_OK(mirrored_array_acquire(ring_ghost(r.x), MIRRORED_HOST, MIRRORED_READ, &pointer));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_dat_update_ghosts(r.x), "\"x\"");
  ASSERT_OK(mirrored_pointer_release(&pointer));

  ASSERT_OK(mirrored_array_acquire(owned, MIRRORED_HOST, MIRRORED_READ, &pointer));
  ASSERT_OK(mirrored_dat_update_ghosts(r.x));
  ASSERT_OK(mirrored_pointer_release(&pointer));
  ASSERT_ROWS(ring_ghost(r.x), r.next + 1);
  check_still_works(&r);
}

TEST(an_assembly_admits_only_its_own_access, ANY_DEVICE) {
  Ring r = ring_create();
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_dat_assembly_end(r.x), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_dat_assembly_begin(r.x, MIRRORED_WRITE), "INC");
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_dat_combine_ghosts_begin(r.x, MIRRORED_READ),
               "INC");
  MirroredParloop *lower = scatter_loop(r.cells, MIRRORED_MIN, r.x, r.ends, r.weights);
  ASSERT_OK(mirrored_dat_assembly_begin(r.x, MIRRORED_INC));
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_parloop_run(lower), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_parloop_run(r.gather), "\"x\"");
  ASSERT_FAILS(MIRRORED_ERROR_BUSY, mirrored_dat_update_ghosts(r.x), "\"x\"");
  ASSERT_OK(mirrored_dat_assembly_end(r.x));
  check_still_works(&r);
}

TEST(a_dat_may_be_destroyed_while_its_exchange_is_open, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredDat *y = NULL;
  ASSERT_OK(mirrored_dat_create(r.nodes, MIRRORED_FLOAT64, 2, &y));
  ring_count_from(y, MIRRORED_HOST, -50);
  ASSERT_OK(mirrored_dat_update_ghosts_begin(y));
  ASSERT_OK(mirrored_dat_destroy(y));
  check_still_works(&r);
}

TEST(serial_tools_refuse_a_distributed_set, ANY_DEVICE) {
  Ring r = ring_create();
  MirroredMap *map = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT,
               mirrored_map_create(test_set("serial", RING_ROWS), r.nodes,
                                   mirrored_map_values(r.ends), &map),
               "serial", "nodes");
  MirroredArray *numbering = NULL;
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_map_find_numbering(r.ends, &numbering), "nodes");
  numbering = test_table(MIRRORED_INT64, RING_ROWS, 1, NUMBERS(0, 1, 2, 3));
  ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_dat_renumber(r.x, numbering), "nodes");
}

TEST(opencl_cannot_hand_its_buffers_to_mpi, DRIVER_ONLY) {
  MirroredContext *context = NULL;
  MirroredSet *set = NULL;
  MirroredStatus status = mirrored_context_create(test_resource("mpi_device=on"), &context);
  if (context) {
    TEST_DEFER(context);
    status = mirrored_set_create_distributed(context, MPI_COMM_WORLD, 1, 0, NULL, NULL, &set);
  }
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, status, "mpi_device");
}
