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
