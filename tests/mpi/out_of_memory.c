/* Setting an assembly up, once for every allocation of one rank, with that allocation failing. A
 * collective call then gives MEMORY on every rank, and works when it is repeated. */
#include "array/faults.h"
#include "ranks.h"

static size_t refusals;

static bool must_repeat(MirroredStatus status) {
  faults_leave();
  int least = (int)status, most = (int)status;
  MPI_Allreduce(MPI_IN_PLACE, &least, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
  MPI_Allreduce(MPI_IN_PLACE, &most, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  ASSERT_THAT(least == most && (status == MIRRORED_OK || status == MIRRORED_ERROR_MEMORY),
              "the statuses are from %d to %d: %s", least, most, mirrored_last_error());
  refusals += status != MIRRORED_OK;
  return status != MIRRORED_OK;
}

#define STEP(call)   \
  do faults_enter(); \
  while (must_repeat(call))

/* A ring, in which each rank's one cell joins its node to the next rank's. Odd ranks mask theirs.
 */
static void tell_story(MirroredSet *set, MirroredMap *ends, MirroredArray *masked) {
  const size_t one = 1;
  MirroredSparsity *sparsity = NULL;
  MirroredMatrix *a = NULL;
  MirroredParloop *loop = NULL;
  ASSERT_OK(mirrored_sparsity_create(1, &set, &one, 1, &set, &one, &sparsity));
  ASSERT_OK(mirrored_sparsity_add(sparsity, set, MIRRORED_REGION_ALL, 0, ends, 0, ends));
  STEP(mirrored_matrix_create_from_sparsity(sparsity, MIRRORED_FLOAT64, &a));
  ASSERT_OK(mirrored_parloop_create(
      set, "count", "void count(double *a) { for (int k = 0; k < 4; k++) a[k] = k + 1; }", &loop));
  ASSERT_OK(mirrored_parloop_add_matrix(loop, a, ends, ends, MIRRORED_INC));
  STEP(mirrored_parloop_mask_matrix(loop, 0, my_rank % 2 ? masked : NULL, NULL));
  ASSERT_OK(mirrored_parloop_run(loop));
  double values[3];
  ASSERT_OK(mirrored_array_read(mirrored_matrix_values(a), sizeof values, values));
  ASSERT_EQUAL(values[0] + values[1] + values[2], my_rank % 2 ? 0 : 10);
  ASSERT_OK(mirrored_parloop_destroy(loop));
  ASSERT_OK(mirrored_matrix_destroy(a));
  ASSERT_OK(mirrored_sparsity_destroy(sparsity));
}

TEST(every_rank_learns_that_one_has_no_memory_for_a_sparsity, HOST_ONLY) {
  NEEDS_RANKS(3);
  test_use_options("pool=off");
  MirroredSet *set = NULL;
  ASSERT_OK(mirrored_set_create_distributed(test_context(), MPI_COMM_WORLD, 1, 1,
                                            (int[]){(my_rank + 1) % rank_count}, (int64_t[]){0},
                                            &set));
  TEST_DEFER(set);
  MirroredMap *ends = test_map("ends", set, set, MIRRORED_INT32, 2, NUMBERS(0, 1));
  MirroredArray *masked = test_array(MIRRORED_INT32, 1, (int32_t[]){0});
  tell_story(set, ends, masked);
  const size_t kept = faults_outstanding();
  size_t nth = 0;
  for (int has_struck = true; has_struck;) {
    faults_plan(my_rank == 1 ? ++nth : 0, false);
    tell_story(set, ends, masked);
    ASSERT_THAT(faults_outstanding() <= kept, "%zu blocks are left, not %zu", faults_outstanding(),
                kept);
    has_struck = faults_struck();
    MPI_Bcast(&has_struck, 1, MPI_INT, 1, MPI_COMM_WORLD);
  }
  ASSERT_THAT(refusals > 50, "only %zu calls were refused", refusals);
}

void test_start_mpi(void) {
  MPI_Init(NULL, NULL);
}

void test_before_each(void) {}

void test_the_end_of_mpi(void) {
  MPI_Finalize();
}
