/* Communicators, and the start and end of MPI. */
#include "ring.h"

/* The halves differ in what they do, and the application's communicator is gone by then. */
TEST(a_set_lives_on_a_duplicate_of_any_communicator, ANY_DEVICE) {
  MPI_Comm half;
  PMPI_Comm_split(MPI_COMM_WORLD, my_rank % 2, -my_rank, &half);
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create_distributed(test_context(), half, 1, 1, (int[]){0}, (int64_t[]){0},
                                            &set));
  TEST_DEFER(set);
  PMPI_Comm_free(&half);
  int highest = my_rank + 2 < rank_count ? my_rank + 2 : my_rank;
  MirroredDat *x = field("x", set);
  for (int turn = 0; turn <= my_rank % 2; turn++) {
    write_rows(mirrored_dat_owned(x), MIRRORED_HOST, NUMBERS(my_rank + 10 * turn));
    ASSERT_OK(mirrored_dat_update_ghosts(x));
    ASSERT_ROWS(mirrored_dat_local(x), my_rank + 10 * turn, highest + 10 * turn);
  }
}

/* Stale ghosts otherwise become known zeros, which would be filled in. */
TEST_LOOP(a_tensor_s_ghosts_are_written_only_by_an_exchange_that_it_allows, ANY_DEVICE, 2) {
  MirroredArray *source = TEST_DOUBLES(my_rank, 1, 2, 3, -1), *array = NULL;
  struct DLManagedTensorVersioned *tensor = NULL;
  ASSERT_OK(mirrored_array_to_dlpack(source, MIRRORED_HOST,
                                     _i ? MIRRORED_READ_WRITE : MIRRORED_READ, NULL, &tensor));
  ASSERT_OK(mirrored_array_from_dlpack(test_context(), tensor, 0, NULL, &array));
  TEST_DEFER(array);
  MirroredDat *x = test_wrap("x", ring_set("nodes"), array);
  ASSERT_VALUES(array, my_rank, 1, 2, 3, -1);
  if (!_i) ASSERT_FAILS(MIRRORED_ERROR_ARGUMENT, mirrored_dat_update_ghosts(x), "it is read-only");
  if (_i) ASSERT_OK(mirrored_dat_update_ghosts(x));
  ASSERT_VALUES(array, my_rank, 1, 2, 3, _i ? (my_rank + 1) % rank_count : -1);
}

void test_start_mpi(void) {
  MPI_Init(NULL, NULL);
}

void test_before_each(void) {
  spy_forget();
}

/* The objects are destroyed afterwards. */
void test_the_end_of_mpi(void) {
  Ring r = ring_create();
  ASSERT_OK(mirrored_parloop_run(r.gather));
  ASSERT_OK(mirrored_parloop_run(scatter_loop(r.cells, MIRRORED_INC, r.x, r.ends, r.weights)));
  MPI_Finalize();
  ASSERT_EQUAL(spy_requests(), 0);
  ASSERT_OWNED(r.x, 2 * r.me + 2 * r.previous + 10, 4 * r.me + 6, 4 * r.me + 10, 4 * r.me + 14);
  ASSERT_FAILS(MIRRORED_ERROR_UNAVAILABLE, mirrored_dat_update_ghosts(r.x), "MPI");
  MirroredSet *set = NULL;
  ASSERT_FAILS(
      MIRRORED_ERROR_UNAVAILABLE,
      mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, 1, 0, NULL, NULL, &set),
      "MPI");
}
